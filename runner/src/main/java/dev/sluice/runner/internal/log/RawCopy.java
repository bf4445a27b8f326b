package dev.sluice.runner.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies a file as the program printed it, but for its secrets, and keeps its place as the file grows. Claude's fragments
 * wait until their message is whole, since a secret may be spread over several.
 */
public final class RawCopy {
    private static final int SPAN = 512 << 10;
    private static final int MOST_HELD = 8 << 20;
    private static final String LEFT_OUT =
            "{\"type\":\"sluice\",\"note\":\"fragments that spell a secret are left out here\"}\n";

    private final OutputStream out;
    private final List<String> held = new ArrayList<>();
    private final StringBuilder spelled = new StringBuilder();
    private int heldLength;
    private Place place = Place.START;
    private boolean redacted;

    public RawCopy(OutputStream out) {
        this.out = out;
    }

    /** Copies a stream that has ended, and returns whether it holds a secret. */
    public static boolean of(Path stream, OutputStream out, KnownSecrets secrets) throws IOException {
        RawCopy copy = new RawCopy(out);
        copy.finish(new LogFile(stream, "", false, new LogSecrets(secrets)));
        return copy.redacted;
    }

    /** Copies the whole lines that have come since the last call. */
    public void copyNew(LogFile file) throws IOException {
        boolean mayHaveMore = true;
        while (mayHaveMore) {
            mayHaveMore = copyStretch(file);
        }
    }

    /** Copies the next stretch of a stream that is being written, and returns false if no whole line is new. */
    public boolean copyStretch(Path stream, KnownSecrets secrets) throws IOException {
        return copyStretch(new LogFile(stream, "", true, new LogSecrets(secrets)));
    }

    private boolean copyStretch(LogFile file) throws IOException {
        byte[] piece = next(file);
        if (piece.length == 0) {
            return false;
        }
        String text = new String(piece, UTF_8);
        String safe = file.secrets.verbatim(text);
        boolean unchanged = safe.equals(text);
        redacted |= !unchanged;
        if (held.isEmpty() && !text.contains(Events.FRAGMENT)) {
            out.write(unchanged ? piece : safe.getBytes(UTF_8));
        } else {
            for (String line : safe.split("(?<=\n)", -1)) {
                pass(line, file.secrets);
            }
        }
        return true;
    }

    /** Copies all that is left, and ends its last line. */
    public void finish(LogFile file) throws IOException {
        copyNew(file);
        String text = file.open(log -> file.rest(log, log.findOrGuess(place)), "");
        String rest = file.secrets.verbatim(file.secrets.unfinished(text));
        redacted |= !rest.equals(text);
        if (rest.startsWith(Events.FRAGMENT)) {
            // Half an event can't be parsed, so its text is looked for where a fragment's would begin.
            spelled.append(rest.replaceFirst("^.*?\"(?:text|thinking|partial_json)\":\"([^\"]*).*", "$1"));
        }
        held.add(rest.isEmpty() || rest.endsWith("\n") ? rest : rest + "\n");
        release(file.secrets);
    }

    /** Moves on by a stretch, and returns its bytes. */
    private byte[] next(LogFile file) {
        return file.open(
                log -> {
                    if (file.growing && log.endsBefore(place)) {
                        return new byte[0];
                    }
                    long from = log.findOrGuess(place);
                    place = log.place(log.endAfter(from, SPAN));
                    return log.bytes(from, place.offset());
                },
                new byte[0]);
    }

    private void pass(String line, LogSecrets secrets) throws IOException {
        JsonNode event = line.startsWith(Events.FRAGMENT)
                ? Events.parse(line).orElse(MissingNode.getInstance()).path("event")
                : MissingNode.getInstance();
        boolean continues = event.path("type").asText().equals("content_block_delta");
        if (continues) {
            JsonNode delta = event.path("delta");
            List.of("text", "thinking", "partial_json")
                    .forEach(name -> spelled.append(delta.path(name).asText("")));
        }
        held.add(line);
        heldLength += line.length();
        if (spelled.isEmpty() || (!continues && !event.isMissingNode()) || heldLength > MOST_HELD) {
            release(secrets);
        }
    }

    private void release(LogSecrets secrets) throws IOException {
        boolean spellsSecret = !spelled.isEmpty() && secrets.touches(spelled.toString());
        if (spellsSecret) {
            redacted = true;
            out.write(LEFT_OUT.getBytes(UTF_8));
        }
        for (String line : held) {
            if (!(spellsSecret && line.startsWith(Events.FRAGMENT) && line.contains("\"delta\""))) {
                out.write(line.getBytes(UTF_8));
            }
        }
        held.clear();
        heldLength = 0;
        spelled.setLength(0);
    }
}
