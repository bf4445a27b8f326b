package dev.sluice.adapters.internal;

import java.net.URI;

/** Compares addresses by scheme, host and port, in any letter case and whether or not the usual port is written out. */
public final class Servers {
    private Servers() {}

    public static boolean same(URI one, URI other) {
        return isAt(one, other, other.getHost());
    }

    /** Whether an address is on this host, with the site's scheme and port. */
    public static boolean isAt(URI address, URI site, String host) {
        return site.getScheme().equalsIgnoreCase(address.getScheme())
                && host.equalsIgnoreCase(address.getHost())
                && port(address) == port(site);
    }

    private static int port(URI address) {
        int usual = "https".equalsIgnoreCase(address.getScheme()) ? 443 : 80;
        return address.getPort() < 0 ? usual : address.getPort();
    }
}
