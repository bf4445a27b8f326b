package dev.sluice.port;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks one service's webhook deliveries. A delivery only makes Sluice read the service: its content is not trusted. */
public interface Webhook {
    /** The name under which the host passes deliveries to {@code Sluice.receiveWebhook}. */
    String name();

    /**
     * Checks a delivery, without calling the service. May be called from several threads at once.
     *
     * @param headers the request's headers, with names in lower case
     * @param body the request's bytes, as they arrived
     * @return empty if the delivery isn't authentic; otherwise the cards that it concerns and a poll may not list, such
     *     as a deleted one. That set is usually empty, and a forge's is ignored.
     */
    Optional<Set<String>> verify(Map<String, String> headers, byte[] body);

    /** Whether an authentic delivery may hold news for this service. One that doesn't is accepted, and wakes nothing. */
    default boolean isRelevant(Map<String, String> headers, byte[] body) {
        return true;
    }
}
