package dev.sluice.runner.internal.proxy;

import java.net.InetAddress;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An entry of {@code sandbox.hosts}: a name, {@code *.domain}, an address or a range, on one port or on all. */
public final class AllowedHost {
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):([^:]*)");
    private static final AddressRange LOOPBACK_4 =
            AddressRange.parse("127.0.0.0/8").orElseThrow();
    private static final AddressRange LOOPBACK_6 = AddressRange.parse("::1").orElseThrow();

    private final String host;
    private final OptionalInt port;
    private final @Nullable AddressRange range;

    private AllowedHost(String host, OptionalInt port, @Nullable AddressRange range) {
        this.host = host;
        this.port = port;
        this.range = range;
    }

    /**
     * Reads {@code HOST} or {@code HOST:PORT}, without looking anything up.
     *
     * @throws IllegalArgumentException with a message for the operator
     */
    public static AllowedHost parse(String text) {
        String entry = text.strip();
        if (entry.contains("://") || entry.contains("@")) {
            // Not quoted, since it may hold a password.
            throw new IllegalArgumentException("a URL is not a host: write only HOST or HOST:PORT");
        }
        Matcher parts = WITH_PORT.matcher(entry);
        boolean hasPort = parts.matches();
        String host = Hosts.plain(hasPort ? parts.group(1) : entry);
        AddressRange range = AddressRange.parse(host).orElse(null);
        if (range == null && !Hosts.isName(host.startsWith("*.") ? host.substring(2) : host)) {
            throw new IllegalArgumentException("'" + entry + "' is not a host: write it like nexus.corp, *.corp,"
                    + " 10.0.0.5, [fd00::5] or 10.0.0.0/8, with or without :PORT");
        }
        return new AllowedHost(
                host, hasPort ? OptionalInt.of(port(parts.group(2), entry)) : OptionalInt.empty(), range);
    }

    private static int port(String digits, String entry) {
        int port = digits.matches("\\d{1,5}") ? Integer.parseInt(digits) : 0;
        if (port < 1 || port > 65535) {
            throw new IllegalArgumentException("the port of '" + entry + "' must be a number from 1 to 65535");
        }
        return port;
    }

    /** In lower case, without brackets or a trailing dot. */
    public String host() {
        return host;
    }

    /** Empty if every port is allowed. */
    public OptionalInt port() {
        return port;
    }

    /** Whether the spelling alone shows that this is the loopback interface. */
    public boolean isLoopback() {
        return range == null ? Hosts.isLocalhost(host) : range.isWithin(LOOPBACK_4) || range.isWithin(LOOPBACK_6);
    }

    boolean coversName(String name, int wanted) {
        return coversPort(wanted) && (host.startsWith("*.") ? name.endsWith(host.substring(1)) : name.equals(host));
    }

    boolean coversAddress(InetAddress address, int wanted) {
        if (!coversPort(wanted)) {
            return false;
        }
        if (!Hosts.LOCALHOST.contains(address)) {
            return range != null && range.contains(address.getAddress());
        }
        // Programs differ in what they make of localhost, so its spellings stand for one another.
        for (InetAddress spelling : Hosts.LOCALHOST) {
            if (range == null ? Hosts.isLocalhost(host) : range.contains(spelling.getAddress())) {
                return true;
            }
        }
        return false;
    }

    private boolean coversPort(int wanted) {
        return port.orElse(wanted) == wanted;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AllowedHost that && host.equals(that.host) && port.equals(that.port);
    }

    @Override
    public int hashCode() {
        return host.hashCode() * 31 + port.hashCode();
    }

    /** A spelling that {@link #parse} reads back. */
    @Override
    public String toString() {
        return port.isPresent() ? Hosts.bracketed(host) + ":" + port.getAsInt() : Hosts.bracketed(host);
    }
}
