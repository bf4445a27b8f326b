package dev.sluice.runner.internal.engine.service;

import dev.sluice.port.Service;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.job.WorkerAway;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Outage.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls one service: one call at a time, and none during a rate limit or after a refused login. Notes failures. */
public final class ServiceCaller<S> {
    private static final Duration SHORTEST_LIMIT = Duration.ofMinutes(1);
    private static final Duration LONGEST_CALL = Duration.ofMinutes(5);
    private static final Duration LONGEST_GUESS = Duration.ofMinutes(15);

    /** Makes callers, giving projects that share a service instance the same lock. */
    public static final class Factory {
        private final IdentityHashMap<Service, Lock> locks = new IdentityHashMap<>();
        private final Outages outages;
        private final InstantSource clock;

        public Factory(Outages outages, InstantSource clock) {
            this.outages = outages;
            this.clock = clock;
        }

        public <S extends Service> ServiceCaller<S> toService(String project, String role, S service) {
            return new ServiceCaller<>(
                    this,
                    project,
                    role,
                    service,
                    service.quota(),
                    locks.computeIfAbsent(service, any -> new ReentrantLock(true)));
        }

        public ServiceCaller<Branches> toRepository(String project, Branches branches) {
            return new ServiceCaller<>(this, project, "repository", branches, Optional.empty(), null);
        }
    }

    public final String subject;

    private final String project;
    private final String role;
    private final S service;
    private final String quotaSubject;
    private final @Nullable Lock lock;
    private final Outages outages;
    private final InstantSource clock;

    private volatile @Nullable Instant callBegan;

    private ServiceCaller(
            Factory factory, String project, String role, S service, Optional<String> quota, @Nullable Lock lock) {
        this.subject = subject(project, role);
        this.project = project;
        this.role = role;
        this.service = service;
        this.quotaSubject = "quota of " + quota.orElse(subject);
        this.lock = lock;
        this.outages = factory.outages;
        this.clock = factory.clock;
    }

    public static String subject(String project, String role) {
        return role + " of " + project;
    }

    /** A failure in words for a person. */
    public static String describe(Throwable failure) {
        return failure instanceof ServiceException || failure instanceof SluiceException
                ? String.valueOf(failure.getMessage())
                : failure.toString();
    }

    /** The outage that forbids a call now. */
    public Optional<Outage> block() {
        return outages.blocking(quotaSubject).or(() -> outages.blocking(subject));
    }

    /**
     * Calls the service.
     *
     * @throws ServiceException if the call can never succeed
     * @throws RetryLater if it may succeed later
     */
    public <T> T call(Function<S, T> call) {
        if (lock != null) {
            lock.lock();
        }
        try {
            Optional<Outage> block = block();
            if (block.isPresent()) {
                throw RetryLater.during(block.get());
            }
            return attempt(call);
        } finally {
            if (lock != null) {
                lock.unlock();
            }
        }
    }

    public void run(Consumer<S> call) {
        call(target -> {
            call.accept(target);
            return true;
        });
    }

    /** Makes a call that something waits for, so that even a rejection is noted and throws {@link RetryLater}. */
    public <T> T insist(Function<S, T> call) {
        try {
            return call(call);
        } catch (ServiceException rejection) {
            throw failed(rejection);
        }
    }

    /** Whether a trial call works. Its failure isn't noted, as it is no part of any work. */
    public boolean passes(Consumer<S> trial) {
        try {
            trial.accept(service);
            return true;
        } catch (RuntimeException | Error e) {
            return false;
        }
    }

    /** Notes an outage if a call seems to hang, since it blocks all other calls and would never fail by itself. */
    public void noteIfHanging() {
        Instant began = callBegan;
        if (began != null
                && clock.instant().isAfter(began.plus(LONGEST_CALL))
                && outages.find(subject).isEmpty()) {
            note(Kind.DOWN, "is failing: a call to it doesn't return", began);
        }
    }

    /** Notes a failure that didn't come through {@link #call}, or a rejection that must be tried again all the same. */
    public RetryLater failed(Throwable failure) {
        if (failure instanceof WorkerAway) {
            return RetryLater.because(String.valueOf(failure.getMessage()));
        }
        Instant now = clock.instant();
        ServiceException.Kind kind =
                failure instanceof ServiceException known ? known.kind() : ServiceException.Kind.UNAVAILABLE;
        String message = describe(failure);
        Outage outage = switch (kind) {
            case RATE_LIMITED -> {
                Duration wait = ((ServiceException) failure).retryAfter().orElseGet(() -> guessLimit(now));
                yield note(Kind.RATE_LIMITED, "is rate-limited: " + message, now.plus(wait));
            }
            case UNAUTHORIZED -> {
                String refusal = service instanceof Branches ? "can't be used: " : "refuses Sluice: ";
                yield note(Kind.UNAUTHORIZED, refusal + message, now.plus(Outages.PROBE));
            }
            default -> note(Kind.DOWN, "is failing: " + message, now);
        };
        return RetryLater.after(outage, kind == ServiceException.Kind.TIMED_OUT);
    }

    private Outage note(Kind kind, String what, Instant until) {
        return outages.note(
                kind == Kind.RATE_LIMITED ? quotaSubject : subject, project, kind, "the " + role + " " + what, until);
    }

    private <T> T attempt(Function<S, T> call) {
        callBegan = clock.instant();
        try {
            return call.apply(service);
        } catch (ServiceException e) {
            throw e.kind() == ServiceException.Kind.REJECTED ? e : failed(e);
        } catch (RuntimeException e) {
            throw failed(e);
        } finally {
            callBegan = null;
        }
    }

    /** The wait for a rate limit that names none: as long as the limit has lasted so far, so that waits double. */
    private Duration guessLimit(Instant now) {
        Duration lasted = outages.find(quotaSubject)
                .map(outage -> Duration.between(outage.since(), now))
                .orElse(Duration.ZERO);
        return Collections.min(List.of(Collections.max(List.of(lasted, SHORTEST_LIMIT)), LONGEST_GUESS));
    }
}
