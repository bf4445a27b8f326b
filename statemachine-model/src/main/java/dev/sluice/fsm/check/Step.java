package dev.sluice.fsm.check;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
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
    private final Situation<S, F, W> before;
    private final Action<E, W> action;
    private final @Nullable Decision<S, F, X> decision;
    private final Situation<S, F, W> after;

    private Step(
            Situation<S, F, W> before,
            Action<E, W> action,
            @Nullable Decision<S, F, X> decision,
            Situation<S, F, W> after) {
        this.before = before;
        this.action = action;
        this.decision = decision;
        this.after = after;
    }

    /** Plays one action: gives its event to the machine, and the machine's effects to the environment. */
    public static <S extends Enum<S>, F, E, X, W> Step<S, F, E, X, W> play(
            Machine<S, F, E, X> machine,
            Environment<S, F, E, X, W> environment,
            Situation<S, F, W> before,
            Action<E, W> action) {
        E event = action.event().orElse(null);
        Decision<S, F, X> decision = event == null ? null : machine.step(before.state(), before.facts(), event);
        Situation<S, F, W> after = decision instanceof Decision.Taken<S, F, X> taken
                ? new Situation<>(taken.state(), taken.facts(), environment.react(action.world(), taken))
                : new Situation<>(before.state(), before.facts(), action.world());
        return new Step<>(before, action, decision, after);
    }

    public Situation<S, F, W> before() {
        return before;
    }

    public Action<E, W> action() {
        return action;
    }

    /** Empty if the action sent no event. */
    public Optional<Decision<S, F, X>> decision() {
        return Optional.ofNullable(decision);
    }

    /** The name of the row that was taken, if one was. */
    public Optional<String> row() {
        return decision instanceof Decision.Taken<S, F, X> taken ? Optional.of(taken.row()) : Optional.empty();
    }

    public List<X> effects() {
        return decision == null ? List.of() : decision.effects();
    }

    public Situation<S, F, W> after() {
        return after;
    }
}
