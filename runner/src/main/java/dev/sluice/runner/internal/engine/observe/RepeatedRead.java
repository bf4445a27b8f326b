package dev.sluice.runner.internal.engine.observe;

import dev.sluice.runner.internal.engine.service.OffLoop;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.engine.state.EngineState;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** One kind of read that the engine makes again and again, with its own growing delay after a failure. */
final class RepeatedRead<S> {
    private final ServiceCaller<S> caller;
    private final EngineState state;
    private final OffLoop offLoop;
    private boolean underWay;
    private int failures;
    private Instant retryAt = Instant.EPOCH;
    private Optional<String> outage = Optional.empty();

    RepeatedRead(ServiceCaller<S> caller, EngineState state, OffLoop offLoop) {
        this.caller = caller;
        this.state = state;
        this.offLoop = offLoop;
    }

    boolean isUnderWay() {
        return underWay;
    }

    boolean canStart() {
        return !underWay
                && RetryLater.isDue(retryAt, state.now())
                && caller.block().isEmpty();
    }

    /** Whether the last read failed. Every failed call names an outage. */
    boolean isFailing() {
        return outage.isPresent();
    }

    /** Whether the read will be tried soon and hasn't failed often, so that a sweep should wait for it. */
    boolean isWorthAwaiting() {
        return failures <= RetryLater.ATTEMPTS_WORTH_AWAITING && RetryLater.endsSoon(caller.block(), state.now());
    }

    /** The subject of the outage that the last read ran into. */
    Optional<String> outage() {
        return outage;
    }

    Instant retryAt() {
        return retryAt;
    }

    void retryNow() {
        retryAt = Instant.EPOCH;
    }

    /** Forgets the last failure, because a read has worked or none is needed any more. */
    void clearFailure() {
        if (isFailing()) {
            state.changed();
        }
        failures = 0;
        outage = Optional.empty();
    }

    <T> void start(Function<S, T> read, Consumer<T> then, Runnable failed) {
        underWay = true;
        offLoop.start(
                () -> {
                    T found = caller.call(
                            service -> Objects.requireNonNull(read.apply(service), "it answered with null"));
                    return () -> {
                        underWay = false;
                        clearFailure();
                        then.accept(found);
                    };
                },
                failure -> {
                    RetryLater retry = failure instanceof RetryLater known ? known : caller.failed(failure);
                    return () -> {
                        underWay = false;
                        failures = retry.attempts(failures);
                        outage = retry.outage();
                        retryAt = state.now().plus(RetryLater.delay(failures));
                        state.changed();
                        failed.run();
                    };
                });
    }
}
