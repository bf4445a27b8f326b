package dev.sluice.runner;

import dev.sluice.workflow.internal.Prose;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A file to attach to a card of the local board, or to a comment on one. The board keeps a copy. Immutable. */
public final class CardFile {
    /** 10 MB. */
    public static final int MOST_BYTES = 10 << 20;

    /** How many files a card can have of its own, and how many each comment can bring. */
    public static final int MOST_FILES = 10;

    private static final int MOST_NAME = 255;

    private final String name;
    private final byte[] content;

    private CardFile(String name, byte[] content) {
        this.name = name;
        this.content = content;
    }

    /**
     * A file whose name may be any text, which is kept on one line.
     *
     * @throws UsageException if the name is blank or over 255 characters, or the content is over the limit
     */
    public static CardFile of(String name, byte[] content) {
        String line = Prose.line(name, MOST_NAME + 1).strip();
        if (line.isEmpty() || line.codePointCount(0, line.length()) > MOST_NAME) {
            throw new UsageException("an attached file needs a name of 1 to " + MOST_NAME + " characters");
        }
        if (content.length > MOST_BYTES) {
            throw new UsageException(line + " is larger than 10 MB, the limit for an attached file");
        }
        return new CardFile(line, content.clone());
    }

    /**
     * Reads the file now, and names it without its folder.
     *
     * @throws UsageException if it can't be read, or is over the limit
     */
    public static CardFile read(Path file) {
        if (Files.isDirectory(file)) {
            throw new UsageException(file + " is a folder. Attach the files in it, or an archive.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return of(String.valueOf(file.getFileName()), in.readNBytes(MOST_BYTES + 1));
        } catch (NoSuchFileException e) {
            throw new UsageException(file + " doesn't exist", e);
        } catch (IOException e) {
            throw new UsageException("can't read " + file + ": " + e, e);
        }
    }

    public String name() {
        return name;
    }

    public byte[] content() {
        return content.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CardFile file && name.equals(file.name) && Arrays.equals(content, file.content);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + content.length;
    }

    @Override
    public String toString() {
        return name + " (" + content.length + " bytes)";
    }
}
