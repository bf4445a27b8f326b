package dev.sluice.fsm.check;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Everything that can happen to a machine, besides its timers and the replies given to {@link Checker#answering}. Each
 * method must be pure, and the world immutable.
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

    /**
     * The world once it has been handed the effects of a decision, or of a start that did anything. By default it ignores
     * them.
     */
    default W react(W world, Decision.Taken<S, F, X> taken) {
        return world;
    }

    /**
     * Situations with equal keys are searched once. Leave out whatever grows for ever or decides nothing, such as serial
     * numbers and text. Leaving out something that a guard or a property reads hides behaviour from the search, which
     * {@link Checker#checkKey} looks for. Leave out the facts' waits too: the checker adds what matters of them.
     */
    default Object key(Situation<S, F, W> situation) {
        return situation;
    }

    /**
     * What the key holds of a reply that {@link Checker#answering} has under way. Its request's number is taken out
     * already, so this is for a reply that carries something else that grows for ever.
     */
    default Object replyKey(Situation<S, F, W> situation, E reply) {
        return reply;
    }

    /**
     * The world's clock, if it has one. A timer then fires exactly when this has reached its deadline, so some action must
     * move it. By default there is none: a timer may fire at any moment, and a row that reads the time throws.
     */
    default Instant now(W world) {
        return Tick.NO_TIME;
    }

    /** What the key holds of the time that a timer has left, by the world's clock. By default, all of it. */
    default Object timeKey(Duration left) {
        return left;
    }

    /** The effect as a trace shows it. */
    default String describe(X effect) {
        return String.valueOf(effect);
    }
}
