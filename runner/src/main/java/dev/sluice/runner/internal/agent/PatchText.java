package dev.sluice.runner.internal.agent;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Consumer;

/** Reads a patch of any size as text in which every byte shows, so that no two contents look the same. */
final class PatchText {
    /** More than any header needs. */
    private static final int LONGEST_PIECE = 1 << 16;

    private static final String HEADER = "diff --git ";
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** Unicode has a picture for each of ASCII's control characters, in their order. */
    private static final int CONTROL_PICTURES = 0x2400;

    /**
     * A line with its line break, or a part of a very long one.
     *
     * @param file which file's patch it is in, counted from 0
     */
    record Piece(int file, String text, boolean startsLine) {
        boolean starts(String prefix) {
            return startsLine && text.startsWith(prefix);
        }

        boolean isHeader() {
            return starts(HEADER);
        }

        int bytes() {
            return text.getBytes(StandardCharsets.UTF_8).length;
        }
    }

    private final Consumer<Piece> reader;
    private final StringBuilder line = new StringBuilder();
    private boolean startsLine = true;
    private int file = -1;

    private PatchText(Consumer<Piece> reader) {
        this.reader = reader;
    }

    static void read(Path patch, Consumer<Piece> reader) {
        try (ReadableByteChannel channel = Files.newByteChannel(patch)) {
            new PatchText(reader).decode(channel);
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }

    private void decode(ReadableByteChannel channel) throws IOException {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer bytes = ByteBuffer.allocate(LONGEST_PIECE);
        CharBuffer characters = CharBuffer.allocate(LONGEST_PIECE);
        for (boolean ended = false; !ended; bytes.compact()) {
            ended = channel.read(bytes) < 0;
            bytes.flip();
            CoderResult result;
            do {
                result = decoder.decode(bytes, characters.clear(), ended);
                characters.flip().toString().codePoints().forEach(this::add);
                for (int i = 0; result.isError() && i < result.length(); i++) {
                    line.append("<0x").append(HEX.toHexDigits(bytes.get())).append('>');
                    passOnIfLong();
                }
            } while (!result.isUnderflow());
        }
        if (!line.isEmpty()) {
            passOn();
        }
    }

    private void add(int character) {
        if (character == '\n') {
            line.append('\n');
            passOn();
            return;
        }
        if (character < ' ' && character != '\t') {
            line.appendCodePoint(CONTROL_PICTURES + character);
        } else if (character > '~' && isInvisible(character)) {
            line.append("<U+%04X>".formatted(character));
        } else {
            line.appendCodePoint(character);
        }
        passOnIfLong();
    }

    /** Such as those that turn text round or break a line, by which code can do other than it seems to. */
    private static boolean isInvisible(int character) {
        return switch (Character.getType(character)) {
            case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }

    private void passOnIfLong() {
        if (line.length() >= LONGEST_PIECE) {
            passOn();
        }
    }

    private void passOn() {
        String text = line.toString();
        if (file < 0 || (startsLine && text.startsWith(HEADER))) {
            file++;
        }
        reader.accept(new Piece(file, text, startsLine));
        startsLine = text.endsWith("\n");
        line.setLength(0);
    }
}
