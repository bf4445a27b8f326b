package dev.sluice.fsm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The flat table, which finds the rows for a state and a trigger, and takes one at a time. */
final class FlatTable<S extends Enum<S>, F, E, X> {
    private final Chart<S, F, E, X> chart;
    private final Map<S, List<FlatRow<S, F, E, X>>> rows;
    private final List<Deed<F, X>> start;

    private final Map<S, Choice<S, F, E, X>> eventless;
    private final Map<String, Map<S, Choice<S, F, E, X>>> byTimer = new ConcurrentHashMap<>();

    /** For each constant that a row names. */
    private final Map<Object, Map<S, Choice<S, F, E, X>>> byConstant = new HashMap<>();

    /** For each class of the other events met so far. */
    private final Map<Class<?>, Map<S, Choice<S, F, E, X>>> byClass = new ConcurrentHashMap<>();

    FlatTable(Chart<S, F, E, X> chart) {
        Expansion<S, F, E, X> expansion = new Expansion<>(chart);
        this.chart = chart;
        this.rows = new EnumMap<>(chart.initial.getDeclaringClass());
        chart.leaves().forEach(leaf -> rows.put(leaf, expansion.rows(leaf)));
        this.start = expansion.start();
        this.eventless = choices(trigger -> trigger instanceof Trigger.Eventless);
        for (Row<S, F, E, X> row : chart.rows) {
            if (row.trigger() instanceof Trigger.Constants constants) {
                constants.values().forEach(value -> byConstant.computeIfAbsent(value, this::choicesOn));
            }
        }
    }

    /** A leaf's rows, in the order in which they are tried. */
    List<FlatRow<S, F, E, X>> rows(S leaf) {
        return in(rows, leaf);
    }

    /** These leaves, and those that the allowed rows lead to from them, whatever their guards. */
    Set<S> reachable(List<S> from, Predicate<FlatRow<S, F, E, X>> allowed) {
        Set<S> reached = new TreeSet<>(from);
        Deque<S> frontier = new ArrayDeque<>(reached);
        while (!frontier.isEmpty()) {
            rows(frontier.remove()).stream()
                    .filter(allowed)
                    .map(FlatRow::to)
                    .filter(reached::add)
                    .forEach(frontier::add);
        }
        return reached;
    }

    boolean hasEventless(S leaf) {
        return !in(eventless, leaf).isEmpty();
    }

    List<Deed<F, X>> startDeeds() {
        return start;
    }

    Decision.Taken<S, F, X> start(F facts, Moment moment) {
        S leaf = chart.nesting.landing(chart.initial);
        return new Taking<>(chart, moment.tick(), moment).take("(start)", leaf, leaf, start, facts);
    }

    Decision<S, F, X> onEvent(S state, F facts, Object event, Moment moment) {
        Map<S, Choice<S, F, E, X>> choices = byConstant.isEmpty() ? null : byConstant.get(event);
        if (choices == null) {
            choices = byClass.get(event.getClass());
        }
        if (choices == null) {
            choices = byClass.computeIfAbsent(event.getClass(), type -> choicesOn(event));
        }
        Choice<S, F, E, X> choice = in(choices, state);
        return choice.isEmpty() && !chart.requests.isEmpty()
                ? new Decision.Refused<>(state, facts, staleElsewhere(facts, event))
                : choice.decide(chart, state, facts, event, moment);
    }

    Decision<S, F, X> withoutEvent(S state, F facts, Moment moment) {
        return in(eventless, state).decide(chart, state, facts, moment.tick(), moment);
    }

    /** A timer that no row takes ends all the same, or it would be due for ever. */
    Decision.Taken<S, F, X> onTimer(S state, F facts, String timer, Moment moment) {
        Choice<S, F, E, X> choice = in(byTimer.computeIfAbsent(timer, this::choicesAfter), state);
        if (choice.decide(chart, state, facts, moment.tick(), moment) instanceof Decision.Taken<S, F, X> taken) {
            return taken;
        }
        F lapsed = chart.withWaits(facts, chart.waits(facts).without(timer));
        return new Decision.Taken<>("(" + timer + " lapsed)", state, state, lapsed, List.of());
    }

    IllegalArgumentException notALeaf(S state) {
        return new IllegalArgumentException("machine '" + chart.name + "' is never in " + state
                + " itself, but in one of " + chart.nesting.leaves(new Place.State<>(state)));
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

    private Map<S, Choice<S, F, E, X>> choicesOn(Object event) {
        boolean numbered = chart.isNumberedReply(event.getClass());
        return choices(trigger -> {
            if (trigger instanceof Trigger.Constants constants) {
                return !numbered && constants.values().contains(event);
            }
            boolean fits =
                    trigger.eventType() != Tick.class && trigger.eventType().isInstance(event);
            return fits && !(numbered && trigger instanceof Trigger.Type);
        });
    }

    private Map<S, Choice<S, F, E, X>> choicesAfter(String timer) {
        return choices(trigger ->
                trigger instanceof Trigger.After after && after.timer().name().equals(timer));
    }

    private Map<S, Choice<S, F, E, X>> choices(Predicate<Trigger> wanted) {
        Map<S, Choice<S, F, E, X>> choices = new EnumMap<>(chart.initial.getDeclaringClass());
        rows.forEach((leaf, all) -> choices.put(
                leaf,
                new Choice<>(all.stream()
                        .filter(flat -> wanted.test(flat.row().trigger()))
                        .toList())));
        return choices;
    }

    private <T> T in(Map<S, T> byLeaf, S state) {
        T found = byLeaf.get(state);
        if (found == null) {
            throw notALeaf(state);
        }
        return found;
    }
}
