package dev.sluice.fsm.run;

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
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One running machine. Give it a handler, then {@link #start} or {@link #restore} it. Methods are safe to call from
 * several threads; the saver and the handlers run under the instance's lock, so hand slow work to another thread.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 */
public final class Instance<S extends Enum<S>, F, E, X> implements AutoCloseable {
    private final Machine<S, F, E, X> machine;
    private final RunningMachine<S, F, E, X> running;
    private BiConsumer<? super Snapshot<S, F>, ? super List<X>> saver = (snapshot, effects) -> {};
    private @Nullable Snapshot<S, F> position;
    private boolean saving;
    private boolean closed;

    private Instance(Machine<S, F, E, X> machine, InstantSource clock) {
        this.machine = machine;
        this.running = new RunningMachine<>(machine, clock, new Memory(), this);
    }

    /** An instance that reads the time from this clock, such as {@code Clock.systemUTC()}. */
    public static <S extends Enum<S>, F, E, X> Instance<S, F, E, X> of(
            Machine<S, F, E, X> machine, InstantSource clock) {
        return new Instance<>(machine, clock);
    }

    /** Adds a handler that is given each effect, in order, once the position is saved. It may send events. */
    public synchronized Instance<S, F, E, X> onEffect(Consumer<? super X> handler) {
        running.onEffect(handler);
        return this;
    }

    /**
     * Has each new position saved, with the effects that follow from it, before it counts. If the saver throws, the
     * instance stays where it was and delivers none of them.
     */
    public synchronized Instance<S, F, E, X> saveWith(BiConsumer<? super Snapshot<S, F>, ? super List<X>> save) {
        this.saver = Objects.requireNonNull(save);
        return this;
    }

    /**
     * Has the scheduler {@link #wake} the instance at each deadline until it is closed. Without one, timers fire only
     * when it is woken or sent an event. A wake that throws is reported, and a timer that failed is tried again.
     */
    public synchronized Instance<S, F, E, X> wakeOn(
            ScheduledExecutorService scheduler, Consumer<? super RuntimeException> onFailure) {
        requireIdle();
        running.wakeOn(scheduler, onFailure);
        if (position != null) {
            running.setWakeUp();
        }
        return this;
    }

    /** Enters the initial state with these facts. If that throws, the instance is closed. */
    public synchronized Instance<S, F, E, X> start(F facts) {
        requireNew();
        return begin(() -> running.start(facts));
    }

    /**
     * Goes on where an earlier instance left off, without entering the state again. Overdue timers fire now. If
     * that throws, the instance is closed.
     *
     * @throws IllegalArgumentException if the machine can't be in that position
     */
    public synchronized Instance<S, F, E, X> restore(Snapshot<S, F> snapshot) {
        requireNew();
        position = machine.snapshot(snapshot.state().name(), snapshot.facts());
        return begin(running::wake);
    }

    /**
     * Fires the timers that are due, then decides on the event. An exception from a guard, an update, a recipe or the
     * saver leaves the event untaken and reaches the caller. So does the first from a handler, but only after the event
     * was taken and every effect delivered.
     */
    public synchronized Decision<S, F, X> send(E event) {
        requireRunning();
        return running.send(event);
    }

    /** Fires the timers that are due, earliest first, and returns those decisions. */
    public synchronized List<Decision.Taken<S, F, X>> wake() {
        requireRunning();
        return running.wake();
    }

    /** When the next timer is due. */
    public Optional<Instant> wakeAt() {
        return machine.wakeAt(facts());
    }

    public synchronized Snapshot<S, F> snapshot() {
        if (position == null) {
            throw misuse("hasn't been started or restored");
        }
        return position;
    }

    public S state() {
        return snapshot().state();
    }

    public F facts() {
        return snapshot().facts();
    }

    /** Whether it is in this state, or in one nested in it. */
    public boolean isIn(S state) {
        return machine.nesting().isIn(state(), state);
    }

    /** Stops taking events and firing timers. It leaves no state and cancels nothing, so its snapshot can be restored. */
    @Override
    public synchronized void close() {
        closed = true;
        running.stopWaking();
    }

    /** A caller whose chain of calls threw has no instance to close, and one that woke later would save over its successor. */
    private Instance<S, F, E, X> begin(Runnable work) {
        boolean begun = false;
        try {
            work.run();
            begun = true;
            return this;
        } finally {
            if (!begun) {
                close();
            }
        }
    }

    private void requireNew() {
        requireIdle();
        if (position != null) {
            throw misuse("is running already");
        }
        if (!running.hasHandler()) {
            throw misuse("needs onEffect first, or its effects would be lost");
        }
    }

    private void requireRunning() {
        requireIdle();
        snapshot();
    }

    private void requireIdle() {
        if (closed) {
            throw misuse("is closed");
        }
        if (saving) {
            throw misuse("is being saved; send events from onEffect");
        }
    }

    private IllegalStateException misuse(String problem) {
        return new IllegalStateException("the instance of '" + machine + "' " + problem);
    }

    private final class Memory implements RunningMachine.Holder<S, F, X> {
        @Override
        public Snapshot<S, F> position() {
            return snapshot();
        }

        @Override
        public void adopt(Decision.Taken<S, F, X> taken, @Nullable Object event) {
            Snapshot<S, F> next = new Snapshot<>(taken.state(), taken.facts());
            saving = true;
            try {
                saver.accept(next, taken.effects());
            } finally {
                saving = false;
            }
            position = next;
        }
    }
}
