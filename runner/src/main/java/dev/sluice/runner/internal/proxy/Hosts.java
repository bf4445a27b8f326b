package dev.sluice.runner.internal.proxy;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a host's spelling tells. Nothing here looks a name up. */
final class Hosts {
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final String QUAD = OCTET + "(\\." + OCTET + "){3}";
    private static final Pattern ADDRESS = Pattern.compile(QUAD + "|[0-9a-f:]*:([0-9a-f]*|" + QUAD + ")");
    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]+(\\.[a-z0-9_-]+)*");
    // Resolvers disagree on which address 0177.1, 0x7f000001 or 2130706433 is.
    private static final Pattern ENDS_IN_NUMBER = Pattern.compile("(.*\\.)?(\\d+|0x[0-9a-f]*)");
    private static final int LONGEST_NAME = 253;

    static final List<InetAddress> LOCALHOST =
            List.of(address("127.0.0.1").orElseThrow(), address("::1").orElseThrow());

    private Hosts() {}

    /** The host in lower case, without brackets or a trailing dot. The other methods expect this form. */
    static String plain(String host) {
        String lower = host.toLowerCase(Locale.ROOT);
        if (lower.startsWith("[") && lower.endsWith("]") && lower.contains(":")) {
            return lower.substring(1, lower.length() - 1);
        }
        return lower.endsWith(".") ? lower.substring(0, lower.length() - 1) : lower;
    }

    static String bracketed(String host) {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    static Optional<InetAddress> address(String host) {
        if (!ADDRESS.matcher(host).matches()) {
            return Optional.empty();
        }
        try {
            return Optional.of(InetAddress.getByName(bracketed(host)));
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }

    static boolean isName(String host) {
        return host.length() <= LONGEST_NAME
                && NAME.matcher(host).matches()
                && !ENDS_IN_NUMBER.matcher(host).matches();
    }

    static boolean isLocalhost(String host) {
        return switch (host) {
            case "localhost", "localhost.localdomain", "ip6-localhost", "ip6-loopback" -> true;
            case "localhost4", "localhost4.localdomain4", "localhost6", "localhost6.localdomain6" -> true;
            default -> host.endsWith(".localhost");
        };
    }
}
