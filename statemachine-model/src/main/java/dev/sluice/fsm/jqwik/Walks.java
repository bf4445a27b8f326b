package dev.sluice.fsm.jqwik;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.check.Action;
import dev.sluice.fsm.check.Checker;
import dev.sluice.fsm.check.Environment;
import dev.sluice.fsm.check.Player;
import dev.sluice.fsm.check.Step;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Arbitraries of {@link Walk}s from a machine's start. Its timers fire now and then, as they do in a {@link Checker}.
 * A walk shrinks by losing and simplifying its choices and being run again, so a shrunk walk is one that the machine really takes.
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
    private static final int EVENTS_FOR_EACH_WAIT = 2;

    /** An event to make from the facts; or, if there is none, which of the timers and replies to play. */
    private record Choice<F, E>(@Nullable Function<F, E> event, int index) {}

    private final Machine<S, F, E, X> machine;
    private final F facts;
    private final Player<S, F, E, X, ?> player;
    private final int maxLength;
    private final boolean keepRefused;

    private Walks(
            Machine<S, F, E, X> machine, F facts, Player<S, F, E, X, ?> player, int maxLength, boolean keepRefused) {
        this.machine = machine;
        this.facts = facts;
        this.player = player;
        this.maxLength = maxLength;
        this.keepRefused = keepRefused;
    }

    /** Walks that begin with these facts. */
    public static <S extends Enum<S>, F, E, X> Walks<S, F, E, X> of(Machine<S, F, E, X> machine, F facts) {
        return new Walks<>(machine, facts, Player.of(machine, facts), DEFAULT_LENGTH, false);
    }

    /** Offers the machine at most this many events, timers and replies in a walk; 100 by default. */
    public Walks<S, F, E, X> maxLength(int events) {
        if (events < 1) {
            throw new IllegalArgumentException("maxLength must be at least 1");
        }
        return new Walks<>(machine, facts, player, events, keepRefused);
    }

    /** Keeps the events that the machine refuses. By default a walk holds only those that took a row. */
    public Walks<S, F, E, X> withRefusals() {
        return new Walks<>(machine, facts, player, maxLength, true);
    }

    /** Has the request answered in time, late or never, as {@link Checker#answering} does. */
    public <R extends E> Walks<S, F, E, X> answering(
            Request<?, R, ?> request, Request.Recipe<F, List<? extends R>> replies) {
        return new Walks<>(machine, facts, player.answering(request, replies), maxLength, keepRefused);
    }

    /** Has the request answered in time or late, as {@link Checker#alwaysAnswering} does. */
    public <R extends E> Walks<S, F, E, X> alwaysAnswering(
            Request<?, R, ?> request, Request.Recipe<F, List<? extends R>> replies) {
        return new Walks<>(machine, facts, player.alwaysAnswering(request, replies), maxLength, keepRefused);
    }

    /** Lets rows read a time that never changes, as {@link Checker#ignoringTime} does. */
    public Walks<S, F, E, X> ignoringTime() {
        return new Walks<>(machine, facts, player.ignoringTime(), maxLength, keepRefused);
    }

    /** Walks made of these events. */
    public Arbitrary<Walk<S, F, E, X>> over(Arbitrary<? extends E> events) {
        return overFacts(events.<Function<F, E>>map(event -> current -> event));
    }

    /** Walks whose events are each made from the facts of the moment, as a reply that quotes a request's number is. */
    public Arbitrary<Walk<S, F, E, X>> overFacts(Arbitrary<Function<F, E>> events) {
        Arbitrary<Choice<F, E>> choice = events.map(event -> new Choice<>(event, 0));
        if (!machine.timers().isEmpty() || !machine.requests().isEmpty()) {
            choice = Arbitraries.frequencyOf(
                    Tuple.of(EVENTS_FOR_EACH_WAIT, choice),
                    Tuple.of(1, anyAction().map(index -> new Choice<F, E>(null, index))));
        }
        return walks(choice, (choices, steps) -> offer(player, choices, steps));
    }

    /**
     * Walks through a model checker's environment. Some are wild, and others mostly take the first action listed that
     * changes anything, which gets them deep into a machine. They shrink towards that.
     */
    public <W> Arbitrary<Walk<S, F, E, X>> through(Environment<S, F, E, X, W> environment) {
        Player<S, F, E, X, W> against = player.against(environment);
        Arbitrary<Integer> anyAction = anyAction();
        return Arbitraries.of(1, 4, 12, 40)
                .flatMap(steadiness -> walks(
                        Arbitraries.frequencyOf(
                                Tuple.of(steadiness, Arbitraries.just(ORDINARY)), Tuple.of(1, anyAction)),
                        (choices, steps) -> follow(against, choices, steps)));
    }

    private static Arbitrary<Integer> anyAction() {
        return Arbitraries.integers()
                .between(1, CHOICES)
                .withDistribution(RandomDistribution.uniform())
                .withoutEdgeCases();
    }

    private <W> void offer(Player<S, F, E, X, W> playing, List<Choice<F, E>> choices, Recording<S, F, E, X> steps) {
        Step<S, F, E, X, W> last = steps.start(playing::start);
        for (Choice<F, E> choice : choices) {
            Function<F, E> maker = choice.event();
            List<Action<E, W>> actions = maker == null || playing.mustFire(last)
                    ? playing.actions(last)
                    : List.of(Action.sending(
                            "environment",
                            "sends",
                            maker.apply(last.after().facts()),
                            last.after().world()));
            if (!actions.isEmpty()) {
                Action<E, W> action = actions.get(Math.floorMod(choice.index() - 1, actions.size()));
                steps.offering(action);
                last = playing.play(last, action);
                steps.keep(last);
            }
        }
    }

    private <W> void follow(Player<S, F, E, X, W> playing, List<Integer> choices, Recording<S, F, E, X> steps) {
        Step<S, F, E, X, W> last = steps.start(playing::start);
        for (int choice : choices) {
            List<Action<E, W>> actions = playing.actions(last);
            if (actions.isEmpty()) {
                return;
            }
            int index = choice == ORDINARY ? 0 : (choice - 1) % actions.size();
            Step<S, F, E, X, W> step;
            do {
                steps.offering(actions.get(index));
                step = playing.play(last, actions.get(index));
            } while (choice == ORDINARY && changesNothing(step) && ++index < actions.size());
            steps.keep(step);
            last = step;
        }
    }

    /** A reply always changes something, since it is no longer under way. */
    private static boolean changesNothing(Step<?, ?, ?, ?, ?> step) {
        return (step.kind() == Step.Kind.ENVIRONMENT || step.kind() == Step.Kind.TIMER)
                && step.after().equals(step.before());
    }

    private <C> Arbitrary<Walk<S, F, E, X>> walks(Arbitrary<C> choice, BiConsumer<List<C>, Recording<S, F, E, X>> run) {
        return choice.list()
                .ofMaxSize(maxLength)
                .withSizeDistribution(RandomDistribution.uniform())
                .map(choices ->
                        new Walk<>(machine, facts, Recording.of(keepRefused, steps -> run.accept(choices, steps))));
    }
}
