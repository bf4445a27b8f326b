package dev.sluice.runner.internal.proxy;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Where an address leads. A job reaches every kind but {@link #PUBLIC} only if {@code sandbox.hosts} says so. */
enum AddressKind {
    THIS_MACHINE("an address of this machine", "127.0.0.0/8", "0.0.0.0/8", "::1", "::"),
    METADATA("a cloud's metadata service", "168.63.129.16", "192.0.0.192", "100.100.100.200", "fd00:ec2::254"),
    LINK_LOCAL("a link-local address", "169.254.0.0/16", "fe80::/10"),
    PRIVATE(
            "an address on a private network",
            "10.0.0.0/8",
            "172.16.0.0/12",
            "192.168.0.0/16",
            "100.64.0.0/10",
            "fc00::/7",
            "fec0::/10"),
    MULTICAST("a multicast address", "224.0.0.0/4", "ff00::/8"),
    RESERVED(
            "a reserved address",
            "192.0.0.0/24",
            "192.0.2.0/24",
            "192.88.99.0/24",
            "198.18.0.0/15",
            "198.51.100.0/24",
            "203.0.113.0/24",
            "240.0.0.0/4",
            "2001::/23",
            "2001:db8::/32",
            "3fff::/20"),
    PUBLIC("a public address", "0.0.0.0/0", "2000::/3");

    private static final AddressRange NAT64 = range("64:ff9b::/96");
    private static final AddressRange SIX_TO_FOUR = range("2002::/16");
    private static final byte[] MAPPED = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // Filled once, by the constructor.
    private final List<AddressRange> ranges = new ArrayList<>();

    AddressKind(String description, String... ranges) {
        this.description = description;
        for (String range : ranges) {
            this.ranges.add(range(range));
        }
    }

    /** The first kind that fits, given the addresses of this machine's interfaces. */
    static AddressKind of(InetAddress address, List<InetAddress> own) {
        byte[] bytes = unwrapped(address.getAddress());
        for (InetAddress mine : own) {
            if (mine.equals(address) || Arrays.equals(mine.getAddress(), bytes)) {
                return THIS_MACHINE;
            }
        }
        for (AddressKind kind : values()) {
            for (AddressRange range : kind.ranges) {
                if (range.contains(bytes)) {
                    return kind;
                }
            }
        }
        return RESERVED;
    }

    String description() {
        return description;
    }

    /** The IPv4 address that an IPv6 one stands for, if it does. */
    private static byte[] unwrapped(byte[] address) {
        if (NAT64.contains(address) || (address.length == 16 && Arrays.equals(address, 0, 12, MAPPED, 0, 12))) {
            return Arrays.copyOfRange(address, 12, 16);
        }
        return SIX_TO_FOUR.contains(address) ? Arrays.copyOfRange(address, 2, 6) : address;
    }

    private static AddressRange range(String text) {
        return AddressRange.parse(text).orElseThrow();
    }
}
