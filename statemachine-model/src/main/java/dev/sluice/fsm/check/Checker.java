package dev.sluice.fsm.check;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Request;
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
 * <p>The search starts the machine, and fires its timers: any may fire at any moment, unless another is sure to be due
 * before it.
 *
 * <p>Some properties need no declaring. "no step throws" is always checked, and a machine that never settles breaks it.
 * "every request is answered" is checked for requests that aren't given to {@link #answering}, and {@link #checkKey "the
 * key hides nothing"} whenever the key is less than the whole situation.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 * @param <W> the world
 */
public final class Checker<S extends Enum<S>, F, E, X, W> {
    private static final int DEFAULT_BOUND = 1_000_000;
    private static final int DEFAULT_SAMPLES = 5_000;

    private final Player<S, F, E, X, W> player;
    private final Map<String, Supplier<Property<S, F, E, X, W>>> properties;
    private final int bound;
    private final int samples;

    private Checker(
            Player<S, F, E, X, W> player,
            Map<String, Supplier<Property<S, F, E, X, W>>> properties,
            int bound,
            int samples) {
        this.player = player;
        this.properties = properties;
        this.bound = bound;
        this.samples = samples;
    }

    /** Starts the machine with these facts, in the environment's initial world. */
    public static <S extends Enum<S>, F, E, X, W> Checker<S, F, E, X, W> of(
            Machine<S, F, E, X> machine, F facts, Environment<S, F, E, X, W> environment) {
        return new Checker<>(Player.of(machine, facts).against(environment), Map.of(), DEFAULT_BOUND, DEFAULT_SAMPLES);
    }

    /**
     * Has each asking of the request answered once, in time or after it has ended, or never. Of the askings that have
     * ended, the latest two stay under way.
     *
     * @param replies all that the answer may be, given the facts that the request's effect was made from, and its number. It must be pure,
     *     and the replies must compare by value.
     * @throws IllegalArgumentException if the machine asks no such request, or it has been given already
     */
    public <R extends E> Checker<S, F, E, X, W> answering(
            Request<?, R, ?> request, Request.Recipe<F, List<? extends R>> replies) {
        return new Checker<>(player.answering(request, replies), properties, bound, samples);
    }

    /** As {@link #answering}, for a service that may be late but never fails to answer. */
    public <R extends E> Checker<S, F, E, X, W> alwaysAnswering(
            Request<?, R, ?> request, Request.Recipe<F, List<? extends R>> replies) {
        return new Checker<>(player.alwaysAnswering(request, replies), properties, bound, samples);
    }

    /**
     * Lets rows read the time in an environment that has no clock. They are always told the same one, so this is sound only
     * if they merely record it.
     */
    public Checker<S, F, E, X, W> ignoringTime() {
        return new Checker<>(player.ignoringTime(), properties, bound, samples);
    }

    /** The condition holds in every situation. */
    public Checker<S, F, E, X, W> always(String name, Predicate<Situation<S, F, W>> condition) {
        return with(name, () -> new Properties.Always<>(condition));
    }

    /** The condition holds for every step, which shows the event and the effects too. A start that does anything is one. */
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
                () -> (name, search) ->
                        Result.unlessMissing(name, search.findings().unfiredRows(), search.proves()));
    }

    /** Outside the machine's final states, something can always change. */
    public Checker<S, F, E, X, W> noDeadEnds() {
        return with(
                "no dead ends",
                () -> new Properties.RestsOnly<>(
                        step -> true,
                        situation -> player.machine().finalStates().contains(situation.state())));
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
        return new Checker<>(player, properties, max, samples);
    }

    /** How many situations the test of the key looks at; 5,000 by default. */
    public Checker<S, F, E, X, W> keySamples(int situations) {
        if (situations < 1) {
            throw new IllegalArgumentException("keySamples must be at least 1");
        }
        return new Checker<>(player, properties, bound, situations);
    }

    /** Searches, and then tests the key if it left anything out. */
    public Report run() {
        return inquiry().searchAndTestKey();
    }

    /**
     * Tests only that the key hides nothing, without the search. Situations that share a key must allow steps that take
     * the same rows, have as many effects and reach the same keys, and the properties must say the same of them. It
     * compares a sample, the same one each time, so a pass is no proof. The report also has any property that the sample
     * broke.
     */
    public Report checkKey() {
        return inquiry().testKey();
    }

    private Inquiry<S, F, E, X, W> inquiry() {
        Map<String, Property<S, F, E, X, W>> watching = new LinkedHashMap<>();
        properties.forEach((name, property) -> watching.put(name, property.get()));
        return new Inquiry<>(player, watching, bound, samples);
    }

    private Checker<S, F, E, X, W> with(String name, Supplier<Property<S, F, E, X, W>> property) {
        Map<String, Supplier<Property<S, F, E, X, W>>> more = new LinkedHashMap<>(properties);
        if (more.put(name, property) != null || Inquiry.BUILT_IN.contains(name)) {
            throw new IllegalArgumentException("two properties are named '" + name + "'");
        }
        return new Checker<>(player, more, bound, samples);
    }
}
