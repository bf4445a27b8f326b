package dev.sluice.fsm.xstate;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A chart and the inputs to give it, as data from which Sluice and XState each build a machine.
 *
 * @param counters the facts at the start
 * @param rows in declared order
 */
record Statechart(
        long seed, String initial, List<Integer> counters, List<State> states, List<Row> rows, List<Input> inputs) {
    /** Every counter stays below this. */
    static final int MODULUS = 5;

    /**
     * One state of the tree.
     *
     * @param children the initial child first
     * @param timers those that its entry starts
     * @param asks whether its entry asks a request, which has the state's name
     */
    record State(
            String name,
            @Nullable String parent,
            List<String> children,
            List<Action> entry,
            List<Action> exit,
            List<Delay> timers,
            boolean asks) {}

    /** A row without a target stays. */
    record Row(
            String name,
            List<String> sources,
            On on,
            List<Range> guards,
            @Nullable String target,
            Action action) {}

    enum Kind {
        CONSTANTS,
        CLASS,
        EVENTLESS,
        DELAY,
        TIMER,
        REPLY
    }

    /**
     * A row's trigger.
     *
     * @param name of the class, the timer or the request
     * @param events the constants, or every event of the class
     * @param millis of a delay
     */
    record On(Kind kind, String name, List<String> events, int millis) {
        static On constants(List<String> events) {
            return new On(Kind.CONSTANTS, "", events, 0);
        }

        static On named(Kind kind, String name) {
            return new On(kind, name, List.of(), 0);
        }
    }

    /** A named timer, whose delay may grow with the first counter. */
    record Delay(String name, int millis, boolean plusCounter) {}

    /** A guard on one counter. Both ends are included. */
    record Range(int counter, int min, int max) {
        boolean holds(List<Integer> counters) {
            return min <= counters.get(counter) && counters.get(counter) <= max;
        }
    }

    /** Updates, then an effect that records the counters that it saw. */
    record Action(String name, List<Update> updates) {
        List<Integer> apply(List<Integer> counters) {
            List<Integer> changed = counters;
            for (Update update : updates) {
                changed = update.apply(changed);
            }
            return changed;
        }

        String effect(List<Integer> counters) {
            return name + " saw " + counters;
        }
    }

    /** Few pairs of these commute, so the counters show the order in which they were applied. */
    record Update(int counter, int from, int times, int plus) {
        List<Integer> apply(List<Integer> counters) {
            List<Integer> changed = new ArrayList<>(counters);
            changed.set(counter, (counters.get(from) * times + plus) % MODULUS);
            return changed;
        }
    }

    sealed interface Input {}

    record Send(String event) implements Input {}

    /** Moves the clock on by this many milliseconds. */
    record Advance(int advance) implements Input {}

    /** Replies to the asking that came this many before the latest, whether or not it is still open. */
    record Answer(int answer) implements Input {}

    State state(String name) {
        for (State state : states) {
            if (state.name().equals(name)) {
                return state;
            }
        }
        throw new IllegalArgumentException("no state is named " + name);
    }

    /** The state, then its parent, and so on outwards. */
    List<String> lineage(String name) {
        List<String> lineage = new ArrayList<>();
        for (String at = name; at != null; at = state(at).parent()) {
            lineage.add(at);
        }
        return lineage;
    }

    @Override
    public String toString() {
        return Stream.of(List.of("starts in " + initial + " with " + counters), states, rows, List.of(inputs))
                .flatMap(List::stream)
                .map(Object::toString)
                .collect(Collectors.joining("\n"));
    }
}
