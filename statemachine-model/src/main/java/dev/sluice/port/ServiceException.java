package dev.sluice.port;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call to a service failed. The message reaches logs, the journal and chat, so it must hold no secret. */
public final class ServiceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What Sluice should make of the failure. More kinds may be added. */
    public enum Kind {
        /** The call had no effect and may work later. It is retried with a growing delay. */
        UNAVAILABLE,
        /** No clear reply came, so a write may have been applied, or may yet be. It is retried. */
        TIMED_OUT,
        /** Every call to the service waits, as do those to services with the same {@link Service#quota()}. */
        RATE_LIMITED,
        /** The credentials are wrong. A person is told once, and the service is probed every five minutes. */
        UNAUTHORIZED,
        /**
         * This call can never succeed. A write is given up, and the ticket's machine or a person is told. A poll is
         * tried again all the same.
         */
        REJECTED
    }

    private final Kind kind;
    private final @Nullable Duration retryAfter;

    private ServiceException(Kind kind, String message, @Nullable Duration retryAfter, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
        this.retryAfter = retryAfter;
    }

    public ServiceException(Kind kind, String message) {
        this(kind, message, null, null);
    }

    public ServiceException(Kind kind, String message, Throwable cause) {
        this(kind, message, null, cause);
    }

    /** A call that can never succeed. */
    public static ServiceException rejected(String message) {
        return new ServiceException(Kind.REJECTED, message);
    }

    /** A rate limit whose end is known. Without an end, use the constructor, and Sluice picks a growing wait. */
    public static ServiceException rateLimited(String message, Duration retryAfter) {
        return new ServiceException(Kind.RATE_LIMITED, message, retryAfter, null);
    }

    public Kind kind() {
        return kind;
    }

    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}
