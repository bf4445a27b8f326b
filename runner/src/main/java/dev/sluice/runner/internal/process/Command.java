package dev.sluice.runner.internal.process;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a supervisor runs.
 *
 * @param passedNames the runner's variables that it gets beyond the {@link Environment#isSafe safe} ones
 * @param variables more variables. They travel as process arguments, so none may be a secret
 * @param timeout rounded up to whole seconds
 * @param stallTimeout how long it may print nothing before it is ended, rounded up to whole seconds
 * @param busyWords an extended regular expression. While the last line of standard output matches, silence is no stall
 * @param keptLines an extended regular expression for the lines of standard output that are kept when the middle of a long
 *     output is left out. By default, the last words
 * @param after run once the result is in place, with the runner's whole environment and its directory
 */
public record Command(
        List<String> arguments,
        Path directory,
        Duration timeout,
        Optional<Duration> stallTimeout,
        Optional<String> busyWords,
        List<String> passedNames,
        Map<String, String> variables,
        Optional<LastWords> lastWords,
        Optional<String> keptLines,
        List<String> after) {

    /** A program that prints a line matching this extended regular expression, then hangs, is ended after the grace. */
    public record LastWords(String pattern, Duration grace) {}

    public static Command of(List<String> arguments, Path directory, Duration timeout) {
        return new Command(
                arguments,
                directory,
                timeout,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                List.of());
    }

    public static Command shell(String script, Path directory, Duration timeout) {
        return of(List.of("/bin/sh", "-c", script), directory, timeout);
    }

    /** The text as one word of a shell command. */
    public static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    /** Another program, with the same limits. */
    public Command running(List<String> words, Path folder) {
        return new Command(
                words, folder, timeout, stallTimeout, busyWords, passedNames, variables, lastWords, keptLines, after);
    }

    public Command withEnvironment(List<String> names, Map<String, String> values) {
        return new Command(
                arguments, directory, timeout, stallTimeout, busyWords, names, values, lastWords, keptLines, after);
    }

    public Command withStallTimeout(Optional<Duration> silence) {
        return new Command(
                arguments, directory, timeout, silence, busyWords, passedNames, variables, lastWords, keptLines, after);
    }

    public Command withBusyWords(Optional<String> pattern) {
        return new Command(
                arguments,
                directory,
                timeout,
                stallTimeout,
                pattern,
                passedNames,
                variables,
                lastWords,
                keptLines,
                after);
    }

    public Command withLastWords(Optional<LastWords> words) {
        return new Command(
                arguments,
                directory,
                timeout,
                stallTimeout,
                busyWords,
                passedNames,
                variables,
                words,
                keptLines,
                after);
    }

    public Command withKeptLines(String pattern) {
        return new Command(
                arguments,
                directory,
                timeout,
                stallTimeout,
                busyWords,
                passedNames,
                variables,
                lastWords,
                Optional.of(pattern),
                after);
    }

    public Command followedBy(List<String> command) {
        return new Command(
                arguments,
                directory,
                timeout,
                stallTimeout,
                busyWords,
                passedNames,
                variables,
                lastWords,
                keptLines,
                command);
    }
}
