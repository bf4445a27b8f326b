package dev.sluice.runner.internal.proxy;

import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a destination.
 *
 * @param addresses the only addresses to connect to, in turn: the upstream's if there is one, else the destination's
 */
record Route(
        Destination destination,
        List<InetSocketAddress> addresses,
        @Nullable Upstream upstream) {
    ProxyException unreachable(String reason) {
        return ProxyException.unreachable(
                destination, upstream == null ? reason : "through the proxy in " + upstream.variable() + ", " + reason);
    }
}
