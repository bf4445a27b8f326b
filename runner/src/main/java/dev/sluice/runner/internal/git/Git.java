package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.ProcessEnvironment;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs git with a deadline and no prompts. An instance is an immutable folder, environment and set of settings. */
final class Git {
    private static final Duration DEADLINE = Duration.ofMinutes(30);
    private static final Set<Integer> INT_KILL_TERM = Set.of(130, 137, 143);

    /** What would point git at another repository, change what a path means, or make it print a login. */
    private static final Pattern UNWANTED_VARIABLE = Pattern.compile("GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|CONFIG"
            + "|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE"
            + "|DIFF_OPTS|EXTERNAL_DIFF|\\w+_PATHSPECS|LFS_SKIP_\\w+|ATTR_SOURCE|TRACE\\w*|CURL_VERBOSE)");

    private final Path folder;
    private final Map<String, String> variables;
    private final List<Map.Entry<String, String>> settings;
    private final Duration deadline;

    private Git(
            Path folder, Map<String, String> variables, List<Map.Entry<String, String>> settings, Duration deadline) {
        this.folder = folder;
        this.variables = variables;
        this.settings = settings;
        this.deadline = deadline;
    }

    /** Git as the operator has set it up, less hooks and background work. */
    static Git in(Path folder, Map<String, String> overrides) {
        return new Git(folder, overrides, List.of(), DEADLINE)
                .variable("LC_ALL", "C")
                .variable("GIT_TERMINAL_PROMPT", "0")
                .variable("GCM_INTERACTIVE", "never")
                .variable("GIT_NO_REPLACE_OBJECTS", "1")
                .setting("core.hooksPath", "/dev/null")
                .setting("core.fsmonitor", "false")
                .setting("core.quotePath", "false")
                .setting("maintenance.auto", "false")
                .setting("submodule.recurse", "false");
    }

    Git at(Path other) {
        return new Git(other, variables, settings, deadline);
    }

    Git within(Duration limit) {
        return new Git(folder, variables, settings, limit);
    }

    Git variable(String name, Object value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(name, value.toString());
        return new Git(folder, more, settings, deadline);
    }

    /** A setting that outranks every file. It travels in the environment, so it shows in no process list. */
    Git setting(String name, String value) {
        List<Map.Entry<String, String>> more = new ArrayList<>(settings);
        more.add(Map.entry(name, value));
        return new Git(folder, variables, more, deadline);
    }

    /** Git that can also read the objects in this folder. */
    Git borrowing(Path objects) {
        return variable(
                "GIT_ALTERNATE_OBJECT_DIRECTORIES", '"' + objects.toString().replaceAll("[\\\\\"]", "\\\\$0") + '"');
    }

    boolean hasVariable(String name) {
        return variables.containsKey(name) || System.getenv(name) != null;
    }

    /** The output, without surrounding space. */
    String run(Object... arguments) {
        return attempt(arguments).orThrow().text();
    }

    List<String> lines(Object... arguments) {
        return attempt(arguments).orThrow().lines();
    }

    GitResult attempt(Object... arguments) {
        return feed("", arguments);
    }

    /** A command's arguments, from strings and from lists of them. */
    static List<String> words(Object... arguments) {
        return Stream.of(arguments)
                .flatMap(argument -> argument instanceof List<?> list ? list.stream() : Stream.of(argument))
                .map(String.class::cast)
                .toList();
    }

    GitResult feed(String input, Object... arguments) {
        return feed(input.getBytes(StandardCharsets.UTF_8), arguments);
    }

    /** For a command that reads {@link GitResult#rawFields raw fields}, with {@code -z}. */
    GitResult feedFields(Collection<String> rawFields, Object... arguments) {
        String input = rawFields.stream().map(field -> field + '\0').collect(Collectors.joining());
        return feed(input.getBytes(StandardCharsets.ISO_8859_1), arguments);
    }

    GitResult feed(byte[] input, Object... arguments) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        GitResult result = read(input, words(arguments), printed -> printed.transferTo(output));
        return new GitResult(result.command(), result.exit(), output.toByteArray(), result.error());
    }

    /** Takes git's output, once git has ended. */
    interface Reader {
        void read(InputStream output) throws IOException;
    }

    /** For an input that is too large to hold. */
    GitResult feed(Path input, Object... arguments) {
        return read(words(arguments), file -> input, output -> {});
    }

    GitResult read(byte[] input, List<String> arguments, Reader reader) {
        return read(arguments, file -> Disk.io(() -> Files.write(file, input)), reader);
    }

    /** Files stand in for pipes, which a lingering child such as a shared ssh connection would hold open. */
    private GitResult read(List<String> arguments, UnaryOperator<Path> input, Reader reader) {
        try (Scratch in = new Scratch();
                Scratch out = new Scratch();
                Scratch err = new Scratch()) {
            Process process = start(command(arguments)
                    .redirectInput(input.apply(in.file).toFile())
                    .redirectOutput(out.file.toFile())
                    .redirectError(err.file.toFile()));
            List.of(in, out, err).forEach(Scratch::unlink);
            int exit = await(process, arguments.get(0));
            reader.read(out.content);
            String error = new String(err.content.readAllBytes(), StandardCharsets.UTF_8);
            return new GitResult(arguments.get(0), exit, new byte[0], error);
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }

    private ProcessBuilder command(List<String> arguments) {
        // A relative entry of the PATH would otherwise find a program in the worktree.
        String git = ProcessEnvironment.findProgram("git")
                .map(found -> found.toAbsolutePath().toString())
                .orElse("git");
        ProcessBuilder builder = new ProcessBuilder(git).directory(folder.toFile());
        builder.command().addAll(arguments);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(UNWANTED_VARIABLE.asMatchPredicate());
        environment.putAll(variables);
        String inherited = environment.getOrDefault("GIT_CONFIG_COUNT", "");
        int count = inherited.matches("\\d{1,6}") ? Integer.parseInt(inherited) : 0;
        for (Map.Entry<String, String> setting : settings) {
            environment.put("GIT_CONFIG_KEY_" + count, setting.getKey());
            environment.put("GIT_CONFIG_VALUE_" + count++, setting.getValue());
        }
        environment.put("GIT_CONFIG_COUNT", Integer.toString(count));
        return builder;
    }

    private static Process start(ProcessBuilder command) {
        try {
            return command.start();
        } catch (IOException e) {
            throw new ServiceException(
                    ServiceException.Kind.UNAVAILABLE, "can't run git (is it on the PATH?): " + e.getMessage(), e);
        }
    }

    private int await(Process process, String command) {
        try {
            if (process.waitFor(deadline.toMillis(), TimeUnit.MILLISECONDS)) {
                return unlessKilled(process.exitValue(), command);
            }
            end(process);
            throw new ServiceException(
                    ServiceException.Kind.TIMED_OUT,
                    "git " + command + " didn't end within " + deadline.toSeconds() + " s");
        } catch (InterruptedException e) {
            end(process);
            Thread.currentThread().interrupt();
            throw new ServiceException(ServiceException.Kind.TIMED_OUT, "git " + command + " was interrupted", e);
        }
    }

    /** Ctrl-C reaches git too, and its failure then mustn't be taken for an answer, such as that a commit doesn't exist. */
    private static int unlessKilled(int exit, String command) {
        if (INT_KILL_TERM.contains(exit)) {
            throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "git " + command + " was killed");
        }
        return exit;
    }

    /** Git itself gets SIGTERM, on which it removes its lock files. */
    private static void end(Process process) {
        List<ProcessHandle> helpers = process.descendants().toList();
        process.destroy();
        helpers.forEach(ProcessHandle::destroy);
    }

    /** A temporary file that stays readable once it has no name, so that a crash leaves nothing behind. */
    private static final class Scratch implements AutoCloseable {
        final Path file;
        final InputStream content;

        Scratch() throws IOException {
            file = Files.createTempFile("sluice-git", null);
            content = Files.newInputStream(file);
        }

        void unlink() {
            Disk.delete(file);
        }

        @Override
        public void close() throws IOException {
            content.close();
            unlink();
        }
    }
}
