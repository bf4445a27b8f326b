package dev.sluice.fsm.check;

import dev.sluice.fsm.Decision;
import java.util.List;

/**
 * Everything that can happen to a machine. Each method must be pure, and the world immutable.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 * @param <W> the world: what is true outside the machine, such as the requests under way
 */
public interface Environment<S, F, E, X, W> {
    /** An environment with no memory, in which any of these events can arrive at any time. */
    static <S, F, E, X> Environment<S, F, E, X, ?> of(List<? extends E> events) {
        List<Action<E, String>> actions = events.stream()
                .map(event -> Action.<E, String>sending("environment", event.toString(), event, ""))
                .toList();
        return new Environment<S, F, E, X, String>() {
            @Override
            public String initialWorld() {
                return "";
            }

            @Override
            public List<Action<E, String>> actions(Situation<S, F, String> now) {
                return actions;
            }
        };
    }

    W initialWorld();

    /** What can happen next, the most ordinary first. */
    List<Action<E, W>> actions(Situation<S, F, W> now);

    /** The world once it has been handed the effects of a row that was taken. By default it ignores them. */
    default W react(W world, Decision.Taken<S, F, X> taken) {
        return world;
    }

    /**
     * Situations with equal keys are searched once. Leave out whatever grows for ever or decides nothing, such as serial
     * numbers and text. Leaving out something that a guard or a property reads hides behaviour from the search.
     */
    default Object key(Situation<S, F, W> situation) {
        return situation;
    }

    /** The effect as a trace shows it. */
    default String describe(X effect) {
        return String.valueOf(effect);
    }
}
