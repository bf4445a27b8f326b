package dev.sluice.runner.internal.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.secret.RedactingStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of output for the length of one read. It is cut between lines where it can be, and never inside a secret. */
final class OpenLog {
    /** Room for a final event, which holds the longest answer twice and escaped. A longer line is cut into pieces. */
    static final int LONGEST_LINE = 4 << 20;

    private static final int BLOCK = 1 << 13;
    private static final int ANCHOR_BYTES = 256;

    /** How far a place may have moved when secrets were replaced by their names. */
    private static final int FURTHEST_MOVE = 1 << 20;

    private static final Pattern NOTICE = Pattern.compile("\n\\[Sluice left out (\\d{1,17}) bytes here]\n");

    /** The notice follows the kept start, which is at most 1 MB. */
    private static final int NOTICE_WITHIN = (1 << 20) + (1 << 16);

    final long size;
    private final FileChannel channel;
    private final KnownSecrets secrets;

    /** More than any secret takes, even wrapped. */
    private final int margin;

    private long noticeStart = Long.MAX_VALUE;
    private long noticeEnd;
    private long leftOut;

    OpenLog(FileChannel channel, KnownSecrets secrets) throws IOException {
        this.channel = channel;
        this.size = channel.size();
        this.secrets = secrets;
        this.margin = ANCHOR_BYTES
                + 2
                        * secrets.all().stream()
                                .mapToInt(secret -> secret.value().getBytes(UTF_8).length)
                                .max()
                                .orElse(0);
        if (size > LONGEST_LINE) {
            Matcher notice = NOTICE.matcher(new String(bytes(0, NOTICE_WITHIN), ISO_8859_1));
            while (notice.find()) {
                noticeStart = notice.start();
                noticeEnd = notice.end();
                leftOut = Long.parseLong(notice.group(1)) - notice.group().length();
            }
        }
    }

    /** Fewer, if the file is being cut down. */
    byte[] bytes(long from, long to) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.max(0, Math.min(to, size) - from));
        int read = 0;
        while (read >= 0 && buffer.hasRemaining()) {
            read = channel.read(buffer, from + buffer.position());
        }
        return buffer.hasRemaining() ? Arrays.copyOf(buffer.array(), buffer.position()) : buffer.array();
    }

    String text(long from, long to) throws IOException {
        return new String(bytes(from, to), UTF_8);
    }

    /** The end of a stretch of about this span. It is the start itself if only an unfinished line follows. */
    long endAfter(long start, int span) throws IOException {
        for (long reach = span; ; reach *= 2) {
            long wanted = Math.min(size, start + reach);
            long end = betweenLines(wanted, start);
            if (end > start || wanted == size) {
                return end;
            }
            if (reach >= LONGEST_LINE) {
                return Math.max(start + 1, withinLine(start + span));
            }
        }
    }

    /** The last cut up to this position. */
    long cutBefore(long position) throws IOException {
        long wanted = Math.max(0, Math.min(position, size));
        long floor = Math.max(0, wanted - LONGEST_LINE);
        long cut = betweenLines(wanted, floor);
        return cut > floor || floor == 0 ? cut : withinLine(wanted);
    }

    /** The last position up to this one that splits no secret, even one that more output would complete. */
    long outsideSecrets(long position) throws IOException {
        long from = Math.max(0, position - margin);
        return from + RedactingStream.gapBefore(bytes(from, position + margin), (int) (position - from), secrets);
    }

    Place place(long offset) throws IOException {
        return offset == 0 ? Place.START : new Place(offset, leftOut, anchor(offset));
    }

    /** Where a place is now. One that was left out is at the notice of that. Empty if the file has changed otherwise. */
    OptionalLong find(Place place) throws IOException {
        long offset = shifted(place);
        if (offset == 0 || offset - 1 == noticeStart || (offset <= size && anchor(offset) == place.anchor())) {
            return OptionalLong.of(offset);
        }
        return nearest(offset, place.anchor());
    }

    /** Where a place is now, or else a cut near where it was. */
    long findOrGuess(Place place) throws IOException {
        OptionalLong found = find(place);
        return found.isPresent() ? found.getAsLong() : cutBefore(shifted(place));
    }

    /** Whether the place lies beyond the end, as it does for a moment while the cap on output rewrites the file. */
    boolean endsBefore(Place place) {
        return shifted(place) > size;
    }

    private long shifted(Place place) {
        if (place.offset() - 1 <= noticeStart || place.leftOut() == leftOut) {
            return place.offset();
        }
        long offset = place.offset() + place.leftOut() - leftOut;
        return offset <= noticeEnd ? noticeStart + 1 : offset;
    }

    private OptionalLong nearest(long offset, int anchor) throws IOException {
        long from = Math.max(0, offset - FURTHEST_MOVE);
        byte[] around = bytes(from, offset + FURTHEST_MOVE);
        OptionalLong best = OptionalLong.empty();
        for (int end = 1; end <= around.length; end++) {
            if (around[end - 1] == '\n'
                    && hash(around, end) == anchor
                    && (best.isEmpty() || Math.abs(from + end - offset) < Math.abs(best.getAsLong() - offset))) {
                best = OptionalLong.of(from + end);
            }
        }
        return best;
    }

    private int anchor(long offset) throws IOException {
        ByteArrayOutputStream safe = new ByteArrayOutputStream();
        try (RedactingStream redacting = new RedactingStream(safe, secrets)) {
            redacting.write(bytes(Math.max(0, offset - BLOCK - margin), offset));
        }
        return hash(safe.toByteArray(), safe.size());
    }

    private static int hash(byte[] bytes, int end) {
        return Arrays.hashCode(Arrays.copyOfRange(bytes, Math.max(0, end - ANCHOR_BYTES), end));
    }

    private long betweenLines(long position, long floor) throws IOException {
        long cut = lineStart(position, floor);
        for (long gap = outsideSecrets(cut); gap < cut && cut > floor; gap = outsideSecrets(cut)) {
            cut = lineStart(gap, floor);
        }
        return cut;
    }

    /** Nor does it split a character. */
    private long withinLine(long position) throws IOException {
        long gap = outsideSecrets(position);
        long from = Math.max(0, gap - 3);
        byte[] last = bytes(from, gap + 1);
        int at = (int) (gap - from);
        while (at > 0 && at < last.length && (last[at] & 0xC0) == 0x80) {
            at--;
        }
        return from + at;
    }

    private long lineStart(long position, long floor) throws IOException {
        for (long end = position; end > floor; end -= BLOCK) {
            long from = Math.max(floor, end - BLOCK);
            byte[] block = bytes(from, end);
            for (int i = block.length - 1; i >= 0; i--) {
                if (block[i] == '\n') {
                    return from + i + 1;
                }
            }
        }
        return floor;
    }
}
