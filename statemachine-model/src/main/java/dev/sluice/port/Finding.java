package dev.sluice.port;

import java.util.Optional;
import java.util.OptionalInt;

/**
 * Something that a reviewer found wrong.
 *
 * @param file its path in the repository, if it is about one file
 * @param line from 1, in that file as the reviewed commit has it
 */
public record Finding(String title, String detail, boolean blocking, Optional<String> file, OptionalInt line) {
    /** A finding that is about no one place. */
    public Finding(String title, String detail, boolean blocking) {
        this(title, detail, blocking, Optional.empty(), OptionalInt.empty());
    }

    /** Such as {@code src/cart.py:12}, or the file alone. */
    public Optional<String> place() {
        return file.map(path -> line.isPresent() ? path + ":" + line.getAsInt() : path);
    }
}
