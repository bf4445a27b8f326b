package dev.sluice.runner.internal.proxy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides whether a job may reach a destination, and by which addresses. It connects to nothing. */
record Router(List<AllowedHost> allowed, UpstreamSettings settings, Network network) {
    // These resolve only inside a cloud, which is where an upstream proxy may be.
    private static final Set<String> METADATA_NAMES = Set.of(
            "metadata", "metadata.google.internal", "metadata.goog", "instance-data", "instance-data.ec2.internal");

    Route route(Destination destination, boolean tunnel) throws ProxyException {
        String host = destination.host();
        if (Hosts.address(host).isEmpty() && !Hosts.isName(host)) {
            throw ProxyException.refused(
                    destination,
                    "which is neither a name nor an address in its usual spelling, such as sandbox.hosts takes");
        }
        if (METADATA_NAMES.contains(host) && !allowsName(destination)) {
            throw ProxyException.notAllowed(destination, AddressKind.METADATA.description());
        }
        List<InetAddress> found = resolve(host);
        List<InetAddress> permitted = permitted(destination, found);
        // An upstream looks the name up again, and might pick an address that was refused.
        boolean mixed = permitted.size() < found.size();
        Optional<Upstream> upstream =
                isLoopback(permitted) ? Optional.empty() : settings.upstreamFor(destination, permitted, tunnel);
        if (upstream.isPresent()) {
            Destination proxy = upstream.get().address();
            Route route = new Route(destination, sockets(resolve(proxy.host()), proxy.port()), upstream.get());
            if (route.addresses().isEmpty()) {
                throw route.unreachable("the proxy's name doesn't resolve");
            }
            if (!leadsToItsUpstream(route, permitted)) {
                if (mixed) {
                    throw ProxyException.notAllowed(destination, "a name with an address that isn't public");
                }
                return route;
            }
        }
        if (permitted.isEmpty()) {
            throw ProxyException.unreachable(destination, "the name doesn't resolve");
        }
        return new Route(destination, sockets(permitted, destination.port()), null);
    }

    private List<InetAddress> resolve(String host) {
        Optional<InetAddress> address = Hosts.address(host);
        if (address.isPresent()) {
            return List.of(address.get());
        }
        return Hosts.isLocalhost(host) ? Hosts.LOCALHOST : network.resolve(host);
    }

    /** The addresses that the job may use. It is refused if there were some and none is left. */
    private List<InetAddress> permitted(Destination destination, List<InetAddress> found) throws ProxyException {
        if (found.isEmpty() || allowsName(destination)) {
            return found;
        }
        List<InetAddress> own;
        try {
            own = network.ownAddresses();
        } catch (SocketException e) {
            throw ProxyException.unreachable(destination, "this machine's own addresses can't be listed");
        }
        List<InetAddress> permitted = new ArrayList<>();
        for (InetAddress address : found) {
            if (allowsAddress(address, destination.port()) || AddressKind.of(address, own) == AddressKind.PUBLIC) {
                permitted.add(address);
            }
        }
        if (permitted.isEmpty()) {
            throw ProxyException.notAllowed(
                    destination, AddressKind.of(found.get(0), own).description());
        }
        return permitted;
    }

    private boolean allowsName(Destination destination) {
        return allowed.stream().anyMatch(entry -> entry.coversName(destination.host(), destination.port()));
    }

    private boolean allowsAddress(InetAddress address, int port) {
        return allowed.stream().anyMatch(entry -> entry.coversAddress(address, port));
    }

    private static boolean isLoopback(List<InetAddress> addresses) {
        return addresses.stream().anyMatch(address -> address.isLoopbackAddress() || address.isAnyLocalAddress());
    }

    /** A proxy's own pages must not be opened with the operator's password, so such a request goes direct. */
    private static boolean leadsToItsUpstream(Route route, List<InetAddress> addresses) {
        return sockets(addresses, route.destination().port()).stream().anyMatch(route.addresses()::contains);
    }

    private static List<InetSocketAddress> sockets(List<InetAddress> addresses, int port) {
        List<InetSocketAddress> sockets = new ArrayList<>();
        for (InetAddress address : addresses) {
            sockets.add(new InetSocketAddress(address, port));
        }
        return sockets;
    }
}
