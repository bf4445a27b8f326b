package dev.sluice.fsm.check;

import dev.sluice.fsm.Decision;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One action and what came of it.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 * @param <W> the world
 */
public final class Step<S, F, E, X, W> {
    /** Where the action came from. */
    public enum Kind {
        /** The machine was started. */
        START,
        /** It is one of {@link Environment#actions}. */
        ENVIRONMENT,
        /** A timer fired. */
        TIMER,
        /** A request given to {@link Checker#answering} was answered while it was open. */
        REPLY,
        /** An asking was answered after it had ended. */
        LATE_REPLY,
        /** An asking's reply was lost. The machine isn't told. */
        NO_REPLY
    }

    private final SearchPoint<S, F, E, W> from;
    private final Action<E, W> action;
    private final @Nullable Decision<S, F, X> decision;
    private final List<Decision.Taken<S, F, X>> hops;
    private final SearchPoint<S, F, E, W> to;
    private final TimerOrder.Passage passage;

    Step(
            SearchPoint<S, F, E, W> from,
            Action<E, W> action,
            @Nullable Decision<S, F, X> decision,
            List<Decision.Taken<S, F, X>> hops,
            SearchPoint<S, F, E, W> to,
            TimerOrder.Passage passage) {
        this.from = from;
        this.action = action;
        this.decision = decision;
        this.hops = hops;
        this.to = to;
        this.passage = passage;
    }

    public Situation<S, F, W> before() {
        return from.situation();
    }

    public Action<E, W> action() {
        return action;
    }

    public Kind kind() {
        return action.kind();
    }

    /** The name of the timer that fired, if one did. */
    public Optional<String> timer() {
        return Optional.ofNullable(action.timer());
    }

    /**
     * Whether, before this step, {@link Checker#answering} had a reply to an open request under way. A timer that fires
     * then stands for a slow service.
     */
    public boolean replyUnderWay() {
        return from.underWay().stream().anyMatch(asked -> !asked.late());
    }

    /** Empty if the action didn't reach the machine. */
    public Optional<Decision<S, F, X>> decision() {
        return Optional.ofNullable(decision);
    }

    /** The first of {@link #rows}, if any was taken. */
    public Optional<String> row() {
        return hops.isEmpty() ? Optional.empty() : Optional.of(hops.get(0).row());
    }

    /** The names of the rows that were taken, eventless ones included. The start and a timer's lapse aren't rows. */
    public List<String> rows() {
        return hops.stream().map(Decision.Taken::row).toList();
    }

    public List<X> effects() {
        return decision == null ? List.of() : decision.effects();
    }

    public Situation<S, F, W> after() {
        return to.situation();
    }

    /** One decision for each of {@link #rows}. */
    List<Decision.Taken<S, F, X>> hops() {
        return hops;
    }

    SearchPoint<S, F, E, W> position() {
        return to;
    }

    TimerOrder.Passage passage() {
        return passage;
    }

    boolean changesNothing() {
        return to.equals(from);
    }

    /** A cheaper test than {@link #changesNothing}. Most events are refused, and it spares them a key. */
    boolean isIgnored() {
        return !(decision instanceof Decision.Taken)
                && kind() == Kind.ENVIRONMENT
                && after().world() == before().world();
    }
}
