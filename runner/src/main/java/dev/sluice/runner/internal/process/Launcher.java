package dev.sluice.runner.internal.process;

import dev.sluice.runner.internal.disk.Disk;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Words the command lines that start the supervisor script. */
final class Launcher {
    static final String LOG = "supervisor.log";

    private static final String SCRIPT = "supervisor.sh";
    private static final String RECORDER = "recorder.sh";

    /**
     * The last step before the program. The token is exported only here, since as an argument of {@code env} it would mark
     * the supervisor as one of the job's processes. The trap fires only if the program is never reached.
     */
    private static final String ENTER = """
            export SLUICE_JOB="$1"
            folder=$2 directory=$3
            shift 3
            echo $$ >"$folder/group"
            [ ! -h "$folder/ending" ] || exit 125
            [ -f "$folder/stdin" ] && exec <"$folder/stdin"
            cd "$directory" || exit 125
            trap 'ln -s missing "$folder/ending"' EXIT
            [ -z "$BASH_VERSION" ] || shopt -s execfail
            exec "$@"
            """;

    private Launcher() {}

    static Process run(Path folder, Invocation command) throws IOException {
        List<String> newSession = newSession();
        String token = UUID.randomUUID().toString();
        List<String> line = new ArrayList<>(newSession);
        install(folder, RECORDER);
        line.addAll(List.of(
                "/bin/sh", install(folder, SCRIPT), "run", token, folder.toString(), seconds(command.timeout())));
        line.add(command.stallTimeout().map(Launcher::seconds).orElse("0"));
        line.add(command.busyWords().orElse(""));
        line.add(command.lastWords().map(Invocation.LastWords::pattern).orElse(""));
        line.add(command.lastWords().map(words -> seconds(words.grace())).orElse("0"));
        line.add(command.keptLines()
                .or(() -> command.lastWords().map(Invocation.LastWords::pattern))
                .orElse(""));
        line.add(command.after().stream().map(Invocation::quote).collect(Collectors.joining(" ")));

        ProcessBuilder builder = builder(folder);
        Set<String> names = builder.environment().keySet();
        Predicate<String> withheld = name ->
                !ProcessEnvironment.isSafe(name) && !command.passedNames().contains(name);
        if (command.after().isEmpty()) {
            names.removeIf(withheld);
        }
        line.addAll(newSession);
        line.add("env");
        names.stream().filter(withheld).forEach(name -> line.addAll(List.of("-u", name)));
        command.variables().forEach((name, value) -> line.add(name + "=" + value));
        line.addAll(List.of("/bin/sh", "-c", ENTER, "sluice", token));
        line.addAll(
                List.of(folder.toString(), command.directory().toAbsolutePath().toString()));
        line.addAll(command.arguments());
        return builder.command(line).start();
    }

    /** Runs the script that the job's own supervisor runs, which may be an earlier version's. */
    static Process stop(Path folder, String token) throws IOException {
        ProcessBuilder builder = builder(folder);
        builder.environment().keySet().removeIf(name -> !ProcessEnvironment.isSafe(name));
        return builder.command("/bin/sh", folder.resolve(SCRIPT).toString(), "stop", token, folder.toString())
                .start();
    }

    /** It holds none of the runner's streams, so a pipe from the runner closes when the runner ends. */
    private static ProcessBuilder builder(Path folder) {
        return new ProcessBuilder()
                .redirectInput(new File("/dev/null"))
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve(LOG).toFile()))
                .redirectErrorStream(true);
    }

    private static String install(Path folder, String name) throws IOException {
        try (InputStream script = Objects.requireNonNull(Launcher.class.getResourceAsStream(name))) {
            Disk.replace(folder.resolve(name), new String(script.readAllBytes(), StandardCharsets.UTF_8));
        }
        return folder.resolve(name).toString();
    }

    private static List<String> newSession() throws IOException {
        if (ProcessEnvironment.findProgram("setsid").isPresent()) {
            return List.of("setsid");
        }
        if (ProcessEnvironment.findProgram("perl").isPresent()) {
            return List.of("perl", "-MPOSIX", "-e", "POSIX::setsid(); exec { $ARGV[0] } @ARGV", "--");
        }
        throw new IOException("neither setsid nor perl is on the path, and a job needs one of them to outlive Sluice");
    }

    private static String seconds(Duration duration) {
        return Long.toString(Math.max(1, duration.plusMillis(999).toSeconds()));
    }
}
