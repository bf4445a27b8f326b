package dev.sluice.port;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What boards, forges and chats share. One {@code Sluice} makes one call at a time to each instance, from varying
 * threads. The exceptions must answer from memory at any time: {@link #quota()}, {@link #webhook()}, {@link #secrets()}
 * and {@link Chat#id()}. A call that fails should throw {@link ServiceException}; any other exception counts as an
 * outage. Calls must time out rather than hang, and never sleep or retry: Sluice does both. Any write may be repeated.
 */
public interface Service {
    /**
     * Names the rate limit that this instance draws on. Instances with the same name share one wait. The name is stored,
     * so it must not reveal a secret.
     */
    default Optional<String> quota() {
        return Optional.empty();
    }

    /** Checks a board's or a forge's webhook deliveries, if it is set up for any. A chat's is never used. */
    default Optional<Webhook> webhook() {
        return Optional.empty();
    }

    /**
     * The tokens and other secrets that this instance holds. Sluice keeps them out of all that it pushes, posts, stores and
     * shows. It asks often and from any thread, so answer from memory.
     */
    default Set<String> secrets() {
        return Set.of();
    }

    /**
     * Whether strangers may be able to read what Sluice writes here. If so, security findings and command output are left
     * out. Answer false only for a service that is known to be private.
     */
    default boolean isPublic() {
        return true;
    }

    /**
     * Proves with a cheap call that the credentials work, or throws. It posts nothing.
     *
     * @return warnings for the operator, such as an automation that will fight Sluice, each saying how to mend it
     */
    default List<String> diagnose() {
        return List.of();
    }
}
