package dev.sluice.fsm.internal;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Snapshot;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The loop of one running machine: it fires due timers, steps and delivers effects. Callers hold the lock that it is given. */
public final class RunningMachine<S extends Enum<S>, F, E, X> {
    /** Keeps the position. */
    public interface Holder<S extends Enum<S>, F, X> {
        Snapshot<S, F> position();

        /** Moves to where the decision leads, or throws and stays. The event is null if none caused it. */
        void adopt(Decision.Taken<S, F, X> taken, @Nullable Object event);
    }

    private static final int MOST_TIMERS_AT_ONCE = 1000;

    private final Machine<S, F, E, X> machine;
    private final InstantSource clock;
    private final Holder<S, F, X> holder;
    private final Object lock;
    private final List<Consumer<? super X>> handlers = new CopyOnWriteArrayList<>();
    private final Deque<X> undelivered = new ArrayDeque<>();
    private @Nullable WakeUp wakeUp;
    private boolean delivering;

    /** Whether the latest attempt to settle and fire the due timers threw. */
    private boolean behind;

    /** Whether the position came from outside, where another version of the machine may have left it unsettled. */
    private boolean foreign = true;

    public RunningMachine(Machine<S, F, E, X> machine, InstantSource clock, Holder<S, F, X> holder, Object lock) {
        this.machine = Objects.requireNonNull(machine);
        this.clock = Objects.requireNonNull(clock);
        this.holder = holder;
        this.lock = lock;
    }

    /** Effects that no caller was shown, such as those of the start, wait for the first handler. */
    public void onEffect(Consumer<? super X> handler) {
        handlers.add(Objects.requireNonNull(handler));
        throwFirst(deliver());
    }

    public boolean hasHandler() {
        return !handlers.isEmpty();
    }

    public void wakeOn(ScheduledExecutorService scheduler, Consumer<? super RuntimeException> onFailure) {
        stopWaking();
        wakeUp = new WakeUp(scheduler, clock, this::ring, onFailure);
    }

    public void stopWaking() {
        if (wakeUp != null) {
            wakeUp.clear();
            wakeUp = null;
        }
    }

    public void start(F facts) {
        Decision.Taken<S, F, X> started = machine.start(facts, clock.instant());
        holder.adopt(started, null);
        foreign = false;
        undelivered.addAll(started.effects());
        finishing(() -> started);
    }

    /** Takes note that the holder was given another position, so that effects which still wait are not that one's. */
    public void replaced() {
        if (!hasHandler()) {
            undelivered.clear();
        }
        foreign = true;
        if (wakeUp != null) {
            wakeUp.setAtOnce();
        }
    }

    public Decision<S, F, X> send(E event) {
        Objects.requireNonNull(event, "event");
        return finishing(() -> {
            Instant now = clock.instant();
            catchUp(now, true);
            Snapshot<S, F> position = holder.position();
            Decision<S, F, X> decision = machine.step(position.state(), position.facts(), event, now);
            if (decision instanceof Decision.Taken<S, F, X> taken) {
                holder.adopt(taken, event);
                if (hasHandler()) {
                    undelivered.addAll(taken.effects());
                }
            }
            return decision;
        });
    }

    public List<Decision.Taken<S, F, X>> wake() {
        return finishing(() -> catchUp(clock.instant(), hasHandler()));
    }

    public void setWakeUp() {
        if (wakeUp == null) {
            return;
        }
        if (behind) {
            wakeUp.setForRetry();
        } else {
            machine.wakeAt(holder.position().facts()).ifPresent(wakeUp::set);
        }
    }

    private void ring() {
        synchronized (lock) {
            if (wakeUp != null) {
                finishing(() -> catchUp(clock.instant(), true));
            }
        }
    }

    /** Settles a foreign position and fires the due timers. Their effects are queued if {@code queue} is set. */
    private List<Decision.Taken<S, F, X>> catchUp(Instant now, boolean queue) {
        behind = true;
        List<Decision.Taken<S, F, X>> decisions = new ArrayList<>();
        Snapshot<S, F> position = holder.position();
        Optional<Decision.Taken<S, F, X>> next = foreign
                        && machine.settle(position.state(), position.facts(), now)
                                instanceof Decision.Taken<S, F, X> settled
                ? Optional.of(settled)
                : machine.wake(position.state(), position.facts(), now);
        while (next.isPresent()) {
            Decision.Taken<S, F, X> taken = next.get();
            decisions.add(taken);
            if (decisions.size() > MOST_TIMERS_AT_ONCE) {
                throw new IllegalStateException("machine '" + machine + "' never settles: " + MOST_TIMERS_AT_ONCE
                        + " timers were due at once, and it still takes '" + taken.row() + "'");
            }
            next = machine.wake(taken.state(), taken.facts(), now);
        }
        // None is adopted until all are known, so that an endless loop emits nothing.
        for (Decision.Taken<S, F, X> taken : decisions) {
            holder.adopt(taken, null);
            if (queue) {
                undelivered.addAll(taken.effects());
            }
        }
        foreign = false;
        behind = false;
        return List.copyOf(decisions);
    }

    /** Whatever fails, the effects of what was adopted are delivered, and the wake-up is set. */
    private <T> T finishing(Supplier<T> work) {
        List<Throwable> failures = new ArrayList<>();
        T result = null;
        try {
            result = work.get();
        } catch (Throwable e) {
            failures.add(e);
        }
        try {
            setWakeUp();
        } catch (Throwable e) {
            failures.add(e);
        }
        failures.addAll(deliver());
        throwFirst(failures);
        return Objects.requireNonNull(result);
    }

    /** The effects of an event that a handler sends wait for those that are already due. */
    private List<Throwable> deliver() {
        List<Throwable> failures = new ArrayList<>();
        if (delivering || !hasHandler()) {
            return failures;
        }
        delivering = true;
        try {
            while (!undelivered.isEmpty()) {
                tellHandlers(undelivered.remove(), failures);
            }
        } finally {
            delivering = false;
        }
        return failures;
    }

    private void tellHandlers(X effect, List<Throwable> failures) {
        for (Consumer<? super X> handler : handlers) {
            try {
                handler.accept(effect);
            } catch (Throwable e) {
                failures.add(e);
            }
        }
    }

    /** Throws it as it is, even if it is checked, as one from a handler in another JVM language may be. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void throwFirst(List<Throwable> failures) throws T {
        if (!failures.isEmpty()) {
            failures.stream().distinct().skip(1).forEach(failures.get(0)::addSuppressed);
            throw (T) failures.get(0);
        }
    }
}
