package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.workflow.internal.Prose;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How one run of git ended. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a file's name need not be text.
record GitResult(String command, int exit, byte[] output, String error) {
    private static final Pattern HOPELESS = Pattern.compile(
            "bad object|bad revision|not a valid|not a tree|invalid path|unrelated histories|no merge base",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern MACHINE_TROUBLE = Pattern.compile(
            "No space left|quota exceeded|Read-only file system|Input/output error|Too many open files"
                    + "|Cannot allocate|Out of memory|temporarily unavailable|unable to write|failed to write|Unable to create '.*\\.lock'",
            Pattern.CASE_INSENSITIVE);

    boolean succeeded() {
        return exit == 0;
    }

    GitResult orThrow() {
        if (succeeded()) {
            return this;
        }
        throw new ServiceException(
                HOPELESS.matcher(error).find() ? ServiceException.Kind.REJECTED : ServiceException.Kind.UNAVAILABLE,
                "git " + command + " failed: " + reason());
    }

    /** Whether the machine was at fault, rather than the files. */
    boolean mayPass() {
        return !succeeded() && MACHINE_TROUBLE.matcher(error).find();
    }

    /** For work on an agent's files, where trying again would only fail again, unless the machine was at fault. */
    GitResult orRefuse() {
        if (succeeded()) {
            return this;
        }
        throw new ServiceException(
                mayPass() ? ServiceException.Kind.UNAVAILABLE : ServiceException.Kind.REJECTED,
                "git " + command + " failed: " + reason());
    }

    /** For the commands that say no by exiting with 1. */
    boolean answer() {
        return exit != 1 && orThrow().succeeded();
    }

    String text() {
        return new String(output, StandardCharsets.UTF_8).strip();
    }

    List<String> lines() {
        return text().lines().toList();
    }

    /** The output with one character for each byte. */
    String raw() {
        return new String(output, StandardCharsets.ISO_8859_1);
    }

    /** The output of a command run with {@code -z}. */
    List<String> fields() {
        return rawFields().stream().map(GitResult::readable).toList();
    }

    /** The same with one character for each byte, so that any file's name can be handed back to git. */
    List<String> rawFields() {
        return Arrays.stream(raw().split("\0"))
                .filter(field -> !field.isEmpty())
                .toList();
    }

    static String readable(String rawField) {
        return new String(rawField.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    String reason() {
        String said = error.lines().filter(line -> !line.startsWith("hint:")).collect(Collectors.joining(" "));
        return said.isBlank() ? "exit status " + exit : Prose.line(said, 1000);
    }
}
