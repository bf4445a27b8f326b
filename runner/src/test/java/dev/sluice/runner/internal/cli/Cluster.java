package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.cli.Processes.Running;
import dev.sluice.testing.TemporalServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An engine and its workers, each a process of the jar with a state folder of its own. */
record Cluster(Processes processes, Path folder) {
    private static final Pattern NAME = Pattern.compile("Worker (\\S+) is running");

    static String executor(TemporalServer server, String workerTimeout) {
        return "executor: {type: temporal, address: \"%s\", workerTimeout: %s}%n"
                .formatted(server.address(), workerTimeout);
    }

    /** The prefix runs it somewhere else, such as in a network namespace. */
    Running engine(String... prefix) throws IOException {
        return start(prefix, "run");
    }

    /** Its agents find its name in {@code $WHERE}, if their {@code env} lists that. */
    Running worker(String name, int slots, String... prefix) throws IOException {
        return start(
                Stream.concat(Stream.of(prefix), Stream.of("env", "WHERE=" + name))
                        .toArray(String[]::new),
                "worker",
                "--slots",
                "" + slots,
                "--state",
                name);
    }

    private Running start(String[] prefix, String... arguments) throws IOException {
        ProcessBuilder jar = processes.jar(folder, arguments);
        jar.command().addAll(0, List.of(prefix));
        return processes.start(jar);
    }

    /** Waits until the worker is connected. */
    static String nameOf(Running worker) throws IOException {
        Works.awaitLine(worker, " is running");
        return NAME.matcher(worker.err()).results().findFirst().orElseThrow().group(1);
    }

    static void kill(Running process) throws IOException, InterruptedException {
        assertThat(process.process().isAlive())
                .as("alive, after%n%s", process.err())
                .isTrue();
        process.process().destroyForcibly().waitFor();
    }
}
