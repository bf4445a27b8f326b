package dev.sluice.fsm.spring;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Snapshot;
import dev.sluice.fsm.internal.RunningMachine;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.springframework.statemachine.StateMachine;

/**
 * One running instance of a machine, held in a Spring {@link StateMachine} that has a state for each leaf and a transition
 * for each of its rows.
 *
 * <p>Left to itself, Spring picks any of several transitions whose guards hold, reports an event that every guard denied
 * as accepted, and swallows exceptions. So {@link #send} asks {@link Machine#step} once, and drives Spring along the rows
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

    /** The message header in which Spring's listeners find the event. A timer's row and an eventless one have none. */
    public static final String EVENT = "event";

    private final Machine<S, F, E, X> machine;
    private final SpringHolder<S, F, X> holder;
    private final RunningMachine<S, F, E, X> running;

    private SpringMachine(Machine<S, F, E, X> machine, Snapshot<S, F> position, InstantSource clock) {
        this.machine = machine;
        this.holder = new SpringHolder<>(machine, position);
        this.running = new RunningMachine<>(machine, clock, holder, this);
        holder.onRestart(this::replaced);
    }

    /** Enters the machine's initial state. The effects of that wait for the first {@link #onEffect listener}. */
    public static <S extends Enum<S>, F, E, X> SpringMachine<S, F, E, X> start(Machine<S, F, E, X> machine, F facts) {
        return start(machine, facts, InstantSource.system());
    }

    /** Enters the initial state, with a clock other than the system's. */
    public static <S extends Enum<S>, F, E, X> SpringMachine<S, F, E, X> start(
            Machine<S, F, E, X> machine, F facts, InstantSource clock) {
        var instance = new SpringMachine<>(machine, new Snapshot<>(machine.initial(), facts), clock);
        instance.running.start(facts);
        return instance;
    }

    /** Starts an instance where an earlier one left off. */
    public static <S extends Enum<S>, F, E, X> SpringMachine<S, F, E, X> restore(
            Machine<S, F, E, X> machine, S state, F facts) {
        return restore(machine, Objects.requireNonNull(state, "state").name(), facts);
    }

    /** Starts where an earlier instance left off, with a clock other than the system's. */
    public static <S extends Enum<S>, F, E, X> SpringMachine<S, F, E, X> restore(
            Machine<S, F, E, X> machine, S state, F facts, InstantSource clock) {
        return restore(machine, state.name(), facts, clock);
    }

    /**
     * Starts an instance from a state's stored name.
     *
     * @throws IllegalArgumentException if the machine has no such state, where Spring would start again from the top
     */
    public static <S extends Enum<S>, F, E, X> SpringMachine<S, F, E, X> restore(
            Machine<S, F, E, X> machine, String state, F facts) {
        return restore(machine, state, facts, InstantSource.system());
    }

    /** Starts from a state's stored name, with a clock other than the system's. */
    public static <S extends Enum<S>, F, E, X> SpringMachine<S, F, E, X> restore(
            Machine<S, F, E, X> machine, String state, F facts, InstantSource clock) {
        return new SpringMachine<>(machine, machine.snapshot(state, facts), clock);
    }

    /** Adds a listener that is given each effect, in order, once the state has changed. It may send events. */
    public synchronized SpringMachine<S, F, E, X> onEffect(Consumer<? super X> listener) {
        running.onEffect(listener);
        return this;
    }

    /**
     * Has the scheduler {@link #wake} the machine at each deadline until it is closed. Without one, timers fire only when
     * it is woken or sent an event. A wake that throws is reported, and a timer that failed is tried again.
     */
    public synchronized SpringMachine<S, F, E, X> wakeOn(
            ScheduledExecutorService scheduler, Consumer<? super RuntimeException> onFailure) {
        running.wakeOn(scheduler, onFailure);
        running.setWakeUp();
        return this;
    }

    /**
     * Fires the timers that are due, then decides on the event and carries the decision out. An exception from a guard,
     * an update or an effect's recipe leaves the event untaken and reaches the caller. So does the first from a listener,
     * but only after the state has changed and every effect has been delivered.
     *
     * @throws IllegalStateException if Spring didn't follow a row, because it is stopped or an interceptor vetoed it
     */
    public synchronized Decision<S, F, X> send(E event) {
        requireIdle();
        return running.send(event);
    }

    /** Fires the timers that are due, earliest first, and returns those decisions. */
    public synchronized List<Decision.Taken<S, F, X>> wake() {
        requireIdle();
        return running.wake();
    }

    /** When the next timer is due. */
    public Optional<Instant> wakeAt() {
        return machine.wakeAt(facts());
    }

    public synchronized S state() {
        return holder.state();
    }

    public synchronized F facts() {
        return holder.facts();
    }

    public synchronized Snapshot<S, F> snapshot() {
        return holder.position();
    }

    /** Whether it is in this state, or in one nested in it. */
    public boolean isIn(S state) {
        return machine.nesting().isIn(state(), state);
    }

    /** The Spring machine, for listeners and persisters. Its events are the rows' names; it follows only {@link #send}. */
    public StateMachine<S, String> stateMachine() {
        return holder.spring;
    }

    /** Stops the Spring machine, and its waking. */
    @Override
    public synchronized void close() {
        running.stopWaking();
        holder.spring.stopReactively().block();
    }

    private synchronized void replaced() {
        running.replaced();
    }

    private void requireIdle() {
        if (holder.isDriving()) {
            throw new IllegalStateException("a Spring listener can't send an event during a transition; use onEffect");
        }
    }
}
