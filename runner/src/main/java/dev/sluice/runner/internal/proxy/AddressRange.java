package dev.sluice.runner.internal.proxy;

import java.net.InetAddress;
import java.util.Optional;

/** The addresses that share a prefix. */
final class AddressRange {
    private final byte[] prefix;
    private final int bits;

    private AddressRange(byte[] prefix, int bits) {
        this.prefix = prefix;
        this.bits = bits;
    }

    /** Reads one address, or a range such as {@code 10.0.0.0/8}. */
    static Optional<AddressRange> parse(String text) {
        int slash = text.indexOf('/');
        Optional<InetAddress> address = Hosts.address(slash < 0 ? text : text.substring(0, slash));
        if (address.isEmpty()) {
            return Optional.empty();
        }
        byte[] prefix = address.get().getAddress();
        try {
            int bits = slash < 0 ? prefix.length * 8 : Integer.parseInt(text.substring(slash + 1));
            return bits < 0 || bits > prefix.length * 8
                    ? Optional.empty()
                    : Optional.of(new AddressRange(prefix, bits));
        } catch (NumberFormatException malformed) {
            return Optional.empty();
        }
    }

    boolean contains(byte[] address) {
        if (address.length != prefix.length) {
            return false;
        }
        for (int bit = 0; bit < bits; bit++) {
            if (((address[bit / 8] ^ prefix[bit / 8]) & (0x80 >> (bit % 8))) != 0) {
                return false;
            }
        }
        return true;
    }

    boolean isWithin(AddressRange other) {
        return bits >= other.bits && other.contains(prefix);
    }
}
