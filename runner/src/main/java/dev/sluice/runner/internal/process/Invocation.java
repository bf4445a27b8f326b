package dev.sluice.runner.internal.process;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * What a supervisor runs.
 *
 * @param passedNames the runner's variables that it gets beyond the {@link ProcessEnvironment#isSafe safe} ones
 * @param variables more variables. They travel as process arguments, so none may be a secret
 * @param timeout rounded up to whole seconds
 * @param stallTimeout how long it may print nothing before it is ended, rounded up to whole seconds
 * @param busyWords an extended regular expression. While the last line of standard output matches, silence is no stall
 * @param keptLines an extended regular expression for the lines of standard output that are kept when the middle of a long
 *     output is left out. By default, the last words
 * @param after run once the result is in place, with the runner's whole environment and its directory
 */
@Value.Builder
@Value.Style(jdkOnly = true, jdk9Collections = false, allowedClasspathAnnotations = Override.class)
public record Invocation(
        List<String> arguments,
        Path directory,
        Duration timeout,
        Optional<Duration> stallTimeout,
        Optional<String> busyWords,
        List<String> passedNames,
        Map<String, String> variables,
        Optional<LastWords> lastWords,
        Optional<String> keptLines,
        List<String> after)
        implements WithInvocation {

    /** A program that prints a line matching this extended regular expression, then hangs, is ended after the grace. */
    public record LastWords(String pattern, Duration grace) {}

    public static Invocation of(List<String> arguments, Path directory, Duration timeout) {
        return new InvocationBuilder()
                .arguments(arguments)
                .directory(directory)
                .timeout(timeout)
                .build();
    }

    public static Invocation shell(String script, Path directory, Duration timeout) {
        return of(List.of("/bin/sh", "-c", script), directory, timeout);
    }

    /** The text as one word of a shell command. */
    public static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    /** Another program, with the same limits. */
    public Invocation running(List<String> words, Path folder) {
        return withArguments(words).withDirectory(folder);
    }

    public Invocation withEnvironment(List<String> names, Map<String, String> values) {
        return withPassedNames(names).withVariables(values);
    }

    public Invocation followedBy(List<String> command) {
        return withAfter(command);
    }
}
