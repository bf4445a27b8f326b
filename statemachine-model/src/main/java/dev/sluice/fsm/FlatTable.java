package dev.sluice.fsm;

import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The flat table, which chooses and takes one row at a time. */
final class FlatTable<S extends Enum<S>, F, E, X> {
    private final Chart<S, F, E, X> chart;
    private final Map<S, List<FlatRow<S, F, E, X>>> rows;
    private final Map<S, List<FlatRow<S, F, E, X>>> eventless;
    private final List<Deed<F, X>> start;

    /** For each constant that a row names, the rows that take it. */
    private final Map<Object, Map<S, List<FlatRow<S, F, E, X>>>> byConstant = new HashMap<>();

    /** For each class of the other events met so far, the rows that take one. */
    private final Map<Class<?>, Map<S, List<FlatRow<S, F, E, X>>>> byClass = new ConcurrentHashMap<>();

    FlatTable(Chart<S, F, E, X> chart) {
        Expansion<S, F, E, X> expansion = new Expansion<>(chart);
        this.chart = chart;
        this.rows = new EnumMap<>(chart.initial.getDeclaringClass());
        chart.leaves().forEach(leaf -> rows.put(leaf, expansion.rows(leaf)));
        this.eventless = select(trigger -> trigger instanceof Trigger.Eventless);
        this.start = expansion.start();
        for (Row<S, F, E, X> row : chart.rows) {
            if (row.trigger() instanceof Trigger.Constants constants) {
                constants.values().forEach(value -> byConstant.put(value, select(trigger -> takes(trigger, value))));
            }
        }
    }

    /** A leaf's rows, in the order in which they are tried. */
    List<FlatRow<S, F, E, X>> rows(S leaf) {
        return in(rows, leaf);
    }

    List<FlatRow<S, F, E, X>> eventless(S leaf) {
        return in(eventless, leaf);
    }

    List<Deed<F, X>> startDeeds() {
        return start;
    }

    Decision.Taken<S, F, X> start(F facts, @Nullable Instant now) {
        S leaf = chart.nesting.landing(chart.initial);
        Taking<F, X> taking = new Taking<>(chart, new Tick(now), now);
        return new Decision.Taken<>("(start)", leaf, leaf, taking.run(start, facts), taking.effects());
    }

    Decision<S, F, X> onEvent(S state, F facts, Object event, @Nullable Instant now) {
        Map<S, List<FlatRow<S, F, E, X>>> fitting = byConstant.isEmpty() ? null : byConstant.get(event);
        if (fitting == null) {
            fitting = byClass.get(event.getClass());
        }
        if (fitting == null) {
            fitting = select(trigger -> takes(trigger, event));
            byClass.put(event.getClass(), fitting);
        }
        List<FlatRow<S, F, E, X>> candidates = in(fitting, state);
        return candidates.isEmpty() && !chart.requests.isEmpty()
                ? new Decision.Refused<>(state, facts, staleElsewhere(facts, event))
                : choose(candidates, state, facts, event, now);
    }

    Decision<S, F, X> withoutEvent(S state, F facts, @Nullable Instant now) {
        return choose(eventless(state), state, facts, new Tick(now), now);
    }

    /** A timer that no row takes ends all the same, or it would be due for ever. */
    Decision.Taken<S, F, X> onTimer(S state, F facts, String timer, Instant now) {
        List<FlatRow<S, F, E, X>> candidates = rows(state).stream()
                .filter(flat -> flat.row().trigger() instanceof Trigger.After after
                        && after.timer().name().equals(timer))
                .toList();
        if (choose(candidates, state, facts, new Tick(now), now) instanceof Decision.Taken<S, F, X> taken) {
            return taken;
        }
        F lapsed = chart.withWaits(facts, chart.waits(facts).without(timer));
        return new Decision.Taken<>("(" + timer + " lapsed)", state, state, lapsed, List.of());
    }

    private Decision<S, F, X> choose(
            List<FlatRow<S, F, E, X>> candidates, S state, F facts, Object event, @Nullable Instant now) {
        Decision.Blocked[] blocked = new Decision.Blocked[candidates.size()];
        for (int i = 0; i < blocked.length; i++) {
            FlatRow<S, F, E, X> flat = candidates.get(i);
            Decision.Blocked obstacle = flat.obstacle(facts, event);
            if (obstacle == null) {
                return flat.take(chart, facts, event, now);
            }
            blocked[i] = obstacle;
        }
        return new Decision.Refused<>(state, facts, List.of(blocked));
    }

    /** Explains a reply that comes after its request's owner was left, by the rows that would have taken it. */
    private List<Decision.Blocked> staleElsewhere(F facts, Object event) {
        List<Decision.Blocked> blocked = new ArrayList<>();
        if (!chart.awaits(facts, event)) {
            for (Row<S, F, E, X> row : chart.rows) {
                if (row.trigger() instanceof Trigger.Reply reply
                        && reply.eventType().isInstance(event)) {
                    blocked.add(new Decision.Blocked(row.name(), reply.request().awaiting()));
                }
            }
        }
        return blocked.stream().distinct().toList();
    }

    private static boolean takes(Trigger trigger, Object event) {
        return trigger instanceof Trigger.Constants constants
                ? constants.values().contains(event)
                : trigger.eventType() != Tick.class && trigger.eventType().isInstance(event);
    }

    private Map<S, List<FlatRow<S, F, E, X>>> select(Predicate<Trigger> wanted) {
        Map<S, List<FlatRow<S, F, E, X>>> selected = new EnumMap<>(chart.initial.getDeclaringClass());
        rows.forEach((leaf, all) -> selected.put(
                leaf,
                all.stream().filter(flat -> wanted.test(flat.row().trigger())).toList()));
        return selected;
    }

    private List<FlatRow<S, F, E, X>> in(Map<S, List<FlatRow<S, F, E, X>>> byLeaf, S state) {
        List<FlatRow<S, F, E, X>> found = byLeaf.get(state);
        if (found == null) {
            throw notALeaf(state);
        }
        return found;
    }

    IllegalArgumentException notALeaf(S state) {
        return new IllegalArgumentException("machine '" + chart.name + "' is never in " + state
                + " itself, but in one of " + chart.nesting.leaves(new Place.State<>(state)));
    }
}
