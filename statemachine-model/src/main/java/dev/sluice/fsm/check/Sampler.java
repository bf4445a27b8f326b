package dev.sluice.fsm.check;

import dev.sluice.fsm.check.Sample.Exit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Chooses situations without trusting the key, and always the same ones: the nearest, then those of random walks, then
 * those that come of going round and round a cycle of keys, which is how a hidden counter grows.
 */
final class Sampler<S extends Enum<S>, F, E, X, W> {
    private static final int WALK_LENGTH = 100;
    private static final int LONGEST_LAP = 30;
    private static final int MOST_STEADINESS = 8;

    /** How a situation was come to. The start has no trail. */
    private record Trail<S extends Enum<S>, F, E, X, W>(
            @Nullable Trail<S, F, E, X, W> previous, Object keyLeft, Exit<S, F, E, X, W> exit) {}

    /** The actions that lead round a cycle of keys, and how far round they have been followed. */
    private record Lap<S extends Enum<S>, F, E, X, W>(
            List<Integer> actions, int done, Playthrough<S, F, E, X, W> route) {}

    private final Playthrough<S, F, E, X, W> start;
    private final Function<Playthrough<S, F, E, X, W>, Sample<S, F, E, X, W>> sampling;
    private final Random random = new Random(1);
    private final Deque<Lap<S, F, E, X, W>> laps = new ArrayDeque<>();
    private final Set<Object> stepsInLaps = new HashSet<>();
    private int taken;

    Sampler(Playthrough<S, F, E, X, W> start, Function<Playthrough<S, F, E, X, W>, Sample<S, F, E, X, W>> sampling) {
        this.start = start;
        this.sampling = sampling;
    }

    /** Takes at most this many samples, and returns whether they were all the situations that there are. */
    boolean run(int samples) {
        int third = (samples - 1) / 3 + 1;
        if (nearest(third)) {
            return true;
        }
        walk(samples - third);
        goRound(samples);
        walk(samples);
        return false;
    }

    int taken() {
        return taken;
    }

    private boolean nearest(int until) {
        Set<SearchPoint<S, F, E, W>> seen = new HashSet<>(Set.of(start.position()));
        Deque<Trail<S, F, E, X, W>> frontier = new ArrayDeque<>();
        Trail<S, F, E, X, W> trail = null;
        do {
            Sample<S, F, E, X, W> sample = take(trail);
            for (Exit<S, F, E, X, W> exit : sample.exits()) {
                if (seen.size() <= until && seen.add(exit.route().position())) {
                    frontier.add(new Trail<>(trail, sample.key(), exit));
                }
            }
            trail = frontier.poll();
        } while (trail != null && taken < until);
        return trail == null;
    }

    /** Steadier walks prefer the actions that are listed first, which are the ordinary ones and lead deep. */
    private void walk(int until) {
        while (taken < until) {
            int steadiness = 1 + random.nextInt(MOST_STEADINESS);
            Trail<S, F, E, X, W> trail = null;
            for (int i = 0; i < WALK_LENGTH && taken < until; i++) {
                Sample<S, F, E, X, W> sample = take(trail);
                List<Exit<S, F, E, X, W>> exits = sample.exits().stream()
                        .filter(exit -> !exit.step().changesNothing())
                        .toList();
                if (exits.isEmpty()) {
                    break;
                }
                int choice = (int) (exits.size() * StrictMath.pow(random.nextDouble(), steadiness));
                trail = new Trail<>(trail, sample.key(), exits.get(choice));
            }
        }
    }

    /** The laps take turns, a step each. */
    private void goRound(int until) {
        while (taken < until && !laps.isEmpty()) {
            Lap<S, F, E, X, W> lap = laps.remove();
            int action = lap.actions().get(lap.done() % lap.actions().size());
            taken++;
            sampling.apply(lap.route()).exits().stream()
                    .filter(exit -> exit.action() == action && !exit.step().changesNothing())
                    .forEach(exit -> laps.add(new Lap<>(lap.actions(), lap.done() + 1, exit.route())));
        }
    }

    private Sample<S, F, E, X, W> take(@Nullable Trail<S, F, E, X, W> trail) {
        taken++;
        if (trail == null) {
            return sampling.apply(start);
        }
        keepAnyLap(trail);
        return sampling.apply(trail.exit().route());
    }

    /** A lap ends with the key that it began with, but in another situation. Only one with a new kind of step is kept. */
    private void keepAnyLap(Trail<S, F, E, X, W> end) {
        List<Exit<S, F, E, X, W>> lap = new ArrayList<>();
        for (Trail<S, F, E, X, W> at = end; at != null && lap.size() < LONGEST_LAP; at = at.previous()) {
            lap.add(0, at.exit());
            if (at.keyLeft().equals(end.exit().key())) {
                if (!at.exit().step().before().equals(end.exit().step().after())
                        && stepsInLaps.addAll(lap.stream().map(this::kindOfStep).toList())) {
                    laps.add(new Lap<>(
                            lap.stream().map(Exit::action).toList(),
                            0,
                            end.exit().route()));
                }
                return;
            }
        }
    }

    private Object kindOfStep(Exit<S, F, E, X, W> exit) {
        return List.of(exit.action(), exit.step().rows());
    }
}
