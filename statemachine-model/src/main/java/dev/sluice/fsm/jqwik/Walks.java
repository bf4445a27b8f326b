package dev.sluice.fsm.jqwik;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Action;
import dev.sluice.fsm.check.Environment;
import dev.sluice.fsm.check.Situation;
import dev.sluice.fsm.check.Step;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/**
 * Arbitraries of {@link Walk}s from a machine's initial state. A walk shrinks by losing and simplifying its choices and
 * being run again, so a shrunk walk is one that the machine really takes.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 */
public final class Walks<S extends Enum<S>, F, E, X> {
    private static final int DEFAULT_LENGTH = 100;
    private static final int CHOICES = 1000;
    private static final int ORDINARY = 0;

    private final Machine<S, F, E, X> machine;
    private final F facts;
    private final int maxLength;
    private final boolean keepRefused;

    private Walks(Machine<S, F, E, X> machine, F facts, int maxLength, boolean keepRefused) {
        this.machine = machine;
        this.facts = facts;
        this.maxLength = maxLength;
        this.keepRefused = keepRefused;
    }

    /** Walks that begin with these facts. */
    public static <S extends Enum<S>, F, E, X> Walks<S, F, E, X> of(Machine<S, F, E, X> machine, F facts) {
        return new Walks<>(machine, facts, DEFAULT_LENGTH, false);
    }

    /** Offers the machine at most this many events in a walk; 100 by default. */
    public Walks<S, F, E, X> maxLength(int events) {
        if (events < 1) {
            throw new IllegalArgumentException("maxLength must be at least 1");
        }
        return new Walks<>(machine, facts, events, keepRefused);
    }

    /** Keeps the events that the machine refuses. By default a walk holds only those that took a row. */
    public Walks<S, F, E, X> withRefusals() {
        return new Walks<>(machine, facts, maxLength, true);
    }

    /** Walks made of these events. */
    public Arbitrary<Walk<S, F, E, X>> over(Arbitrary<? extends E> events) {
        return overFacts(events.<Function<F, E>>map(event -> current -> event));
    }

    /** Walks whose events are each made from the facts of the moment, as a reply that quotes a request's number is. */
    public Arbitrary<Walk<S, F, E, X>> overFacts(Arbitrary<Function<F, E>> events) {
        return walks(events, (makers, steps) -> {
            S state = machine.initial();
            F current = facts;
            for (Function<F, E> maker : makers) {
                E event = maker.apply(current);
                steps.offering(event);
                Decision<S, F, X> decision = machine.step(state, current, event);
                steps.decided(decision);
                state = decision.state();
                current = decision.facts();
            }
        });
    }

    /**
     * Walks through a model checker's environment. Some are wild, and others mostly take the first action listed that
     * changes anything, which gets them deep into a machine. They shrink towards that.
     */
    public <W> Arbitrary<Walk<S, F, E, X>> through(Environment<S, F, E, X, W> environment) {
        Arbitrary<Integer> anyAction = Arbitraries.integers()
                .between(1, CHOICES)
                .withDistribution(RandomDistribution.uniform())
                .withoutEdgeCases();
        return Arbitraries.of(1, 4, 12, 40)
                .flatMap(steadiness -> walks(
                        Arbitraries.frequencyOf(
                                Tuple.of(steadiness, Arbitraries.just(ORDINARY)), Tuple.of(1, anyAction)),
                        (choices, steps) -> follow(environment, choices, steps)));
    }

    private <W> void follow(
            Environment<S, F, E, X, W> environment, List<Integer> choices, Recording<S, F, E, X> steps) {
        Situation<S, F, W> now = new Situation<>(machine.initial(), facts, environment.initialWorld());
        for (int choice : choices) {
            List<Action<E, W>> actions = environment.actions(now);
            if (actions.isEmpty()) {
                return;
            }
            int index = choice == ORDINARY ? 0 : (choice - 1) % actions.size();
            Step<S, F, E, X, W> step;
            do {
                actions.get(index).event().ifPresent(steps::offering);
                step = Step.play(machine, environment, now, actions.get(index));
            } while (choice == ORDINARY && step.after().equals(now) && ++index < actions.size());
            step.decision().ifPresent(steps::decided);
            now = step.after();
        }
    }

    private <C> Arbitrary<Walk<S, F, E, X>> walks(Arbitrary<C> choice, BiConsumer<List<C>, Recording<S, F, E, X>> run) {
        return choice.list()
                .ofMaxSize(maxLength)
                .withSizeDistribution(RandomDistribution.uniform())
                .map(choices ->
                        new Walk<>(machine, facts, Recording.of(keepRefused, steps -> run.accept(choices, steps))));
    }
}
