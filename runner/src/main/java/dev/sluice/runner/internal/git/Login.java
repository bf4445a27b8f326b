package dev.sluice.runner.internal.git;

import dev.sluice.port.GitCredentials;
import dev.sluice.port.ServiceException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The login for one repository. It may expire, so it is asked for whenever git is about to go there. */
final class Login {
    /** A name this long with no password is a token. */
    static final int SHORTEST_TOKEN = 20;

    /** The cause of each failure to log in, by which it is told from a fault of a branch or a file. */
    private static final class Trouble extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final Supplier<Optional<GitCredentials>> source;
    private volatile Optional<GitCredentials> presented = Optional.empty();
    private final AtomicReference<Optional<GitCredentials>> accepted = new AtomicReference<>(Optional.empty());

    Login(Supplier<Optional<GitCredentials>> source) {
        this.source = source;
    }

    /** Empty if git is to use the operator's own. A failure is never {@code REJECTED}, since no ticket is to blame. */
    Optional<GitCredentials> ask() {
        try {
            Optional<GitCredentials> given = source.get();
            presented = given;
            return given;
        } catch (ServiceException e) {
            String message = "the forge gives git no login: " + e.getMessage();
            throw switch (e.kind()) {
                case RATE_LIMITED ->
                    e.retryAfter()
                            .map(wait -> ServiceException.rateLimited(message, wait))
                            .orElseGet(() -> new ServiceException(e.kind(), message));
                case UNAUTHORIZED, REJECTED -> failure(ServiceException.Kind.UNAUTHORIZED, message);
                default -> failure(ServiceException.Kind.UNAVAILABLE, message);
            };
        }
    }

    void noteAccepted() {
        accepted.set(presented);
    }

    /** Notes a refusal, and says whether it is the first of a login that has replaced a working one. */
    boolean noteRefused() {
        Optional<GitCredentials> former = accepted.getAndSet(Optional.empty());
        return former.isPresent() && !former.equals(presented);
    }

    /** A server may quote the login in its refusal. */
    String redact(String text) {
        return presented
                .map(known -> known.password().length() < known.user().length()
                                && known.user().length() >= SHORTEST_TOKEN
                        ? known.user()
                        : known.password())
                .filter(secret -> !secret.isEmpty())
                .map(secret -> text.replace(secret, "***"))
                .orElse(text);
    }

    static ServiceException failure(ServiceException.Kind kind, String message) {
        return new ServiceException(kind, message, new Trouble());
    }

    static boolean isAtFault(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null && (cause instanceof Trouble || isAtFault(cause));
    }
}
