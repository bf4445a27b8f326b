package dev.sluice.fsm.check;

import dev.sluice.fsm.Machine;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Declares properties, then searches breadth first through every situation that an environment can bring about. Each
 * counterexample is therefore a shortest one. A checker is an immutable value.
 *
 * <p>One property is always checked: that no guard, update or effect throws.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 * @param <W> the world
 */
public final class Checker<S extends Enum<S>, F, E, X, W> {
    private static final int DEFAULT_BOUND = 1_000_000;

    private final Machine<S, F, E, X> machine;
    private final F facts;
    private final Environment<S, F, E, X, W> environment;
    private final Map<String, Supplier<Property<S, F, E, X, W>>> properties;
    private final int bound;

    private Checker(
            Machine<S, F, E, X> machine,
            F facts,
            Environment<S, F, E, X, W> environment,
            Map<String, Supplier<Property<S, F, E, X, W>>> properties,
            int bound) {
        this.machine = machine;
        this.facts = facts;
        this.environment = environment;
        this.properties = properties;
        this.bound = bound;
    }

    /** Starts from the machine's initial state, these facts and the environment's initial world. */
    public static <S extends Enum<S>, F, E, X, W> Checker<S, F, E, X, W> of(
            Machine<S, F, E, X> machine, F facts, Environment<S, F, E, X, W> environment) {
        return new Checker<>(machine, facts, environment, Map.of(), DEFAULT_BOUND);
    }

    /** The condition holds in every situation. */
    public Checker<S, F, E, X, W> always(String name, Predicate<Situation<S, F, W>> condition) {
        return with(name, () -> new Properties.Always<>(condition));
    }

    /** The condition holds for every step, which shows the event and the effects too. */
    public Checker<S, F, E, X, W> everyStep(String name, Predicate<Step<S, F, E, X, W>> condition) {
        return with(name, () -> new Properties.EveryStep<>(condition));
    }

    /** The condition holds in at least one situation. */
    public Checker<S, F, E, X, W> sometimes(String name, Predicate<Situation<S, F, W>> condition) {
        return with(name, () -> new Properties.Sometimes<>(condition));
    }

    /** Each of these values is the {@code view} of at least one step. */
    public <T> Checker<S, F, E, X, W> covers(String name, Collection<T> values, Function<Step<S, F, E, X, W>, T> view) {
        List<T> wanted = List.copyOf(values);
        return with(name, () -> new Properties.Covers<>(wanted, view));
    }

    /** Every row is taken at least once. */
    public Checker<S, F, E, X, W> everyRowFires() {
        return with(
                "every row fires",
                () -> (name, graph) -> Result.unlessMissing(name, graph.unfiredRows(), graph.complete()));
    }

    /** Outside the machine's final states, something can always change. */
    public Checker<S, F, E, X, W> noDeadEnds() {
        return with(
                "no dead ends",
                () -> new Properties.RestsOnly<>(
                        step -> true, situation -> machine.finalStates().contains(situation.state())));
    }

    /** No cycle made only of steps {@code among} these holds a {@code costly} one. */
    public Checker<S, F, E, X, W> noCycle(
            String name, Predicate<Step<S, F, E, X, W>> among, Predicate<Step<S, F, E, X, W>> costly) {
        return with(name, () -> new Properties.NoCycle<>(among, costly));
    }

    /**
     * From every situation, if only {@code calm} steps follow, they come to an end in a situation that meets the {@code
     * goal}. A step that changes nothing and has no effect doesn't count.
     */
    public Checker<S, F, E, X, W> settles(
            String name, Predicate<Step<S, F, E, X, W>> calm, Predicate<Situation<S, F, W>> goal) {
        return with(name, () -> new Properties.Settles<>(calm, goal));
    }

    /** Cuts the search off once it has reached this many situations; a million by default. */
    public Checker<S, F, E, X, W> maxStates(int max) {
        if (max < 1) {
            throw new IllegalArgumentException("maxStates must be at least 1");
        }
        return new Checker<>(machine, facts, environment, properties, max);
    }

    public Report run() {
        Map<String, Property<S, F, E, X, W>> watching = new LinkedHashMap<>();
        properties.forEach((name, property) -> watching.put(name, property.get()));
        return new Search<>(machine, facts, environment, watching, bound).run();
    }

    private Checker<S, F, E, X, W> with(String name, Supplier<Property<S, F, E, X, W>> property) {
        Map<String, Supplier<Property<S, F, E, X, W>>> more = new LinkedHashMap<>(properties);
        if (more.put(name, property) != null || name.equals(Search.NO_STEP_THROWS)) {
            throw new IllegalArgumentException("two properties are named '" + name + "'");
        }
        return new Checker<>(machine, facts, environment, more, bound);
    }
}
