package dev.sluice.runner.internal.proxy;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What the address rules need to know of the outside. */
interface Network {
    /** Empty if the name doesn't resolve. */
    List<InetAddress> resolve(String name);

    List<InetAddress> ownAddresses() throws SocketException;

    final class Real implements Network {
        @Override
        public List<InetAddress> resolve(String name) {
            try {
                return List.of(InetAddress.getAllByName(name));
            } catch (UnknownHostException unknown) {
                return List.of();
            }
        }

        /** Read anew each time, since a VPN or a lease may change them during a job. */
        @Override
        public List<InetAddress> ownAddresses() throws SocketException {
            List<InetAddress> own = new ArrayList<>();
            for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                own.addAll(Collections.list(each.getInetAddresses()));
            }
            return own;
        }
    }
}
