package dev.sluice.runner.internal.cli;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/**
 * Spells out the control characters in UTF-8 text, except tabs and line ends. It uses JSON's notation, so JSON that
 * passes through keeps its meaning.
 */
final class EscapeFilter extends FilterOutputStream {
    private static final int NOTHING = -1;
    /** The first byte of the controls from U+0080 to U+009F. */
    private static final int C1_LEAD = 0xC2;

    /** A byte whose meaning depends on the next. */
    private int held = NOTHING;

    EscapeFilter(OutputStream out) {
        super(out);
    }

    @Override
    public void write(int value) throws IOException {
        int next = value & 0xFF;
        int previous = held;
        held = NOTHING;
        if (previous == C1_LEAD && next >= 0x80 && next <= 0x9F) {
            spellOut(next);
            return;
        }
        if (previous == '\r' && next != '\n') {
            spellOut(previous);
        } else if (previous != NOTHING) {
            out.write(previous);
        }
        if (next == '\r' || next == C1_LEAD) {
            held = next;
        } else if ((next < ' ' && next != '\n' && next != '\t') || next == 0x7F) {
            spellOut(next);
        } else {
            out.write(next);
        }
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        int end = offset + length;
        for (int at = offset; at < end; ) {
            int plain = at;
            while (held == NOTHING && plain < end && bytes[plain] >= ' ' && bytes[plain] != 0x7F) {
                plain++;
            }
            // A log may be gigabytes, so printable ASCII goes through in one piece.
            out.write(bytes, at, plain - at);
            if (plain < end) {
                write(bytes[plain]);
            }
            at = plain + 1;
        }
    }

    private void spellOut(int control) throws IOException {
        out.write(("\\u" + HexFormat.of().toHexDigits((char) control)).getBytes(StandardCharsets.US_ASCII));
    }
}
