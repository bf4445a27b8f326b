package dev.sluice.fsm.spring;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.statemachine.StateContext;
import org.springframework.statemachine.StateMachine;
import org.springframework.statemachine.state.State;
import org.springframework.statemachine.support.DefaultExtendedState;
import org.springframework.statemachine.support.DefaultStateMachineContext;
import reactor.core.publisher.Mono;

/**
 * One running instance of a machine, held in a Spring {@link StateMachine} that has a transition for each row.
 *
 * <p>Left to itself, Spring picks any of several transitions whose guards hold, reports an event that every guard denied
 * as accepted, and swallows exceptions. So {@link #send} asks {@link Machine#step} once, and drives Spring along the row
 * that it chose. Methods block, and are safe to call from several threads.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 */
public final class SpringMachine<S extends Enum<S>, F, E, X> implements AutoCloseable {
    /** The key of the facts in Spring's extended state. */
    public static final String FACTS = "facts";

    /** The message header in which Spring's listeners find the event. */
    public static final String EVENT = "event";

    private final Machine<S, F, E, X> machine;
    private final StateMachine<S, String> spring;
    private final List<Consumer<? super X>> listeners = new CopyOnWriteArrayList<>();
    private final Deque<X> undelivered = new ArrayDeque<>();
    private boolean delivering;

    /** The decision that Spring is being driven along. */
    private volatile Decision.@Nullable Taken<S, F, X> chosen;

    private volatile boolean applied;

    private SpringMachine(Machine<S, F, E, X> machine) {
        this.machine = machine;
        this.spring = Transitions.build(machine, this::isChosen, this::apply);
    }

    /** Starts an instance in the machine's initial state. */
    public static <S extends Enum<S>, F, E, X> SpringMachine<S, F, E, X> start(Machine<S, F, E, X> machine, F facts) {
        return restore(machine, machine.initial(), facts);
    }

    /** Starts an instance where an earlier one left off. */
    public static <S extends Enum<S>, F, E, X> SpringMachine<S, F, E, X> restore(
            Machine<S, F, E, X> machine, S state, F facts) {
        Objects.requireNonNull(state, "state");
        Objects.requireNonNull(facts, "facts");
        SpringMachine<S, F, E, X> instance = new SpringMachine<>(machine);
        instance.reset(state, facts);
        return instance;
    }

    /**
     * Starts an instance from a state's stored name.
     *
     * @throws IllegalArgumentException if the machine has no such state, where Spring would start again from the top
     */
    public static <S extends Enum<S>, F, E, X> SpringMachine<S, F, E, X> restore(
            Machine<S, F, E, X> machine, String state, F facts) {
        S known = machine.states().stream()
                .filter(candidate -> candidate.name().equals(state))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "machine '" + machine + "' has no state '" + state + "', only " + machine.states()));
        return restore(machine, known, facts);
    }

    /** Adds a listener that is given each effect, in order, once the state has changed. It may send events. */
    public SpringMachine<S, F, E, X> onEffect(Consumer<? super X> listener) {
        listeners.add(listener);
        return this;
    }

    /**
     * Decides on the event and carries the decision out. An exception from a guard, an update or an effect's recipe
     * changes nothing and reaches the caller. So does the first from a listener, but only after the state has changed and
     * every effect has been delivered.
     *
     * @throws IllegalStateException if Spring didn't follow the row, because it is stopped or an interceptor vetoed it
     */
    public synchronized Decision<S, F, X> send(E event) {
        if (chosen != null) {
            throw new IllegalStateException("a Spring listener can't send an event during a transition; use onEffect");
        }
        F before = facts();
        Decision<S, F, X> decision = machine.step(state(), before, event);
        if (decision instanceof Decision.Taken<S, F, X> taken) {
            drive(taken, event, before);
            undelivered.addAll(taken.effects());
            deliver();
        }
        return decision;
    }

    public synchronized S state() {
        State<S, String> state = spring.getState();
        if (state == null) {
            throw new IllegalStateException("the Spring machine of '" + machine + "' has no state");
        }
        return state.getId();
    }

    @SuppressWarnings("unchecked") // Only facts of this machine are stored under the key.
    public synchronized F facts() {
        Object facts = spring.getExtendedState().getVariables().get(FACTS);
        if (facts == null) {
            throw new IllegalStateException(
                    "the Spring machine of '" + machine + "' has no facts: it was restored without them");
        }
        return (F) facts;
    }

    /** The Spring machine, for listeners and persisters. Its events are the rows' names; it follows only {@link #send}. */
    public StateMachine<S, String> stateMachine() {
        return spring;
    }

    /** Stops the Spring machine. */
    @Override
    public synchronized void close() {
        spring.stopReactively().block();
    }

    private void reset(S state, F facts) {
        DefaultExtendedState variables = new DefaultExtendedState(new HashMap<>(Map.of(FACTS, facts)));
        spring.getStateMachineAccessor()
                .doWithAllRegions(region -> region.resetStateMachineReactively(
                                new DefaultStateMachineContext<>(state, null, null, variables, null, machine.name()))
                        .block());
        spring.startReactively().block();
    }

    private void drive(Decision.Taken<S, F, X> taken, E event, F before) {
        Message<String> message =
                MessageBuilder.withPayload(taken.row()).setHeader(EVENT, event).build();
        chosen = taken;
        applied = false;
        boolean followed = false;
        try {
            spring.sendEvent(Mono.just(message)).blockLast();
            followed = applied && state() == taken.to();
        } finally {
            chosen = null;
            if (!followed) {
                spring.getExtendedState().getVariables().put(FACTS, before);
            }
        }
        if (!followed) {
            throw new IllegalStateException(
                    "Spring didn't follow row '" + taken.row() + "': it is stopped, or an interceptor vetoed it");
        }
    }

    private boolean isChosen(StateContext<S, String> context) {
        Decision.Taken<S, F, X> taken = chosen;
        return taken != null && !applied && taken.row().equals(context.getEvent());
    }

    private void apply(StateContext<S, String> context) {
        context.getExtendedState()
                .getVariables()
                .put(FACTS, Objects.requireNonNull(chosen).facts());
        applied = true;
    }

    /** The effects of an event that a listener sends wait for those that are already due. */
    private void deliver() {
        if (delivering) {
            return;
        }
        List<RuntimeException> failures = new ArrayList<>();
        delivering = true;
        try {
            while (!undelivered.isEmpty()) {
                tellListeners(undelivered.remove(), failures);
            }
        } finally {
            delivering = false;
        }
        if (!failures.isEmpty()) {
            failures.stream().distinct().skip(1).forEach(failures.get(0)::addSuppressed);
            throw failures.get(0);
        }
    }

    private void tellListeners(X effect, List<RuntimeException> failures) {
        for (Consumer<? super X> listener : listeners) {
            try {
                listener.accept(effect);
            } catch (RuntimeException e) {
                failures.add(e);
            }
        }
    }
}
