package dev.sluice.docs;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Group;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Place;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Seeded nested machines with groups. Each effect's value is its name, and row number n takes the event n. */
final class RandomMachine {
    enum State {
        A,
        B,
        C,
        D,
        E,
        F,
        G,
        H,
        I
    }

    record Reply(long number) {}

    private final Random random;
    private final List<State> states = new ArrayList<>(List.of(State.values()));
    private final Map<State, List<State>> children = new EnumMap<>(State.class);
    private final MachineBuilder<State, Waits, Object, String> builder;
    private int rows;

    private RandomMachine(int seed) {
        random = new Random(seed * 7919L);
        Collections.shuffle(states, random);
        for (int i = 1; i < states.size(); i++) {
            if (random.nextInt(4) > 0) {
                children.computeIfAbsent(states.get(random.nextInt(Math.min(i, 4))), parent -> new ArrayList<>())
                        .add(states.get(i));
            }
        }
        State initial = pick(states);
        builder = Machine.<State, Waits, Object, String>builder("random " + seed, initial)
                .waitsIn(waits -> waits, (old, waits) -> waits);
        children.forEach((parent, nested) -> builder.nest(
                parent, nested.get(0), nested.subList(1, nested.size()).toArray(State[]::new)));
        reachEveryLeaf(initial);
    }

    static Machine<State, Waits, Object, String> of(int seed) {
        return new RandomMachine(seed).finish();
    }

    private void reachEveryLeaf(State initial) {
        List<State> reached = new ArrayList<>(List.of(initial));
        for (State state : states) {
            if (!children.containsKey(state)) {
                trigger(builder.row("r" + rows).from(pick(reached))).to(state);
                reached.add(state);
            }
        }
    }

    private Machine<State, Waits, Object, String> finish() {
        List<Group<State>> groups =
                List.of(Group.of("g1", pick(states), pick(states)), Group.of("g2", pick(states), pick(states)));
        List<Place<State>> places = new ArrayList<>(groups);
        states.forEach(state -> places.add(new Place.State<>(state)));
        for (Place<State> place : places) {
            if (random.nextInt(3) == 0) {
                builder.onEntry(place).emit(Emit.of("into " + place));
            }
            if (random.nextInt(3) == 0) {
                builder.onExit(place).emit(Emit.of("out of " + place));
            }
        }
        for (int i = 0; i < 6; i++) {
            var row = builder.row("r" + rows);
            var when = trigger(random.nextInt(4) == 0 ? row.from(pick(groups)) : row.from(pick(states)));
            (random.nextInt(5) == 0 ? when.stay() : when.to(pick(states))).emit(Emit.of("do " + rows));
        }
        Request<Waits, Reply, String> job = Request.<Waits, String>of("job", (waits, number) -> "ask job")
                .cancelledBy((waits, number) -> "cancel job")
                .answeredBy(Reply.class, Reply::number);
        State owner = pick(states);
        return builder.onEntry(owner)
                .ask(job)
                .row("done")
                .from(owner)
                .onReply(job)
                .to(pick(states))
                .build();
    }

    /** An eventless row's guard never holds, so that the machine always settles. */
    private MachineBuilder<State, Waits, Object, String>.When<?> trigger(
            MachineBuilder<State, Waits, Object, String>.On row) {
        int number = rows++;
        return switch (random.nextInt(8)) {
            case 0 -> row.after(Duration.ofSeconds(number + 1L));
            case 1 -> row.eventless().when(Guard.onFacts("never " + number, waits -> false));
            default -> row.on(number);
        };
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
