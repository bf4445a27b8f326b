package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.internal.disk.Disk;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real Temporal server on loopback, which a test may kill and start again on the same database. */
public final class TemporalServer implements AutoCloseable {
    private static TemporalServer shared;

    private final Path folder;
    private final String host;
    private final int port;
    private final List<String> prefix;
    private Process process;

    /** The prefix runs it somewhere else, such as in a network namespace. */
    public TemporalServer(Path folder, String host, List<String> prefix) {
        Programs.require("temporal");
        this.folder = folder;
        this.host = host;
        this.prefix = prefix;
        this.port = Disk.io(() -> {
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                return free.getLocalPort();
            }
        });
        Disk.makeFolder(folder);
        start();
    }

    public TemporalServer(Path folder) {
        this(folder, "127.0.0.1", List.of());
    }

    /** One for all the tests in this process that don't harm it. Each takes a queue of its own. */
    public static synchronized TemporalServer shared() {
        Programs.require("temporal");
        if (shared == null) {
            Path folder = Disk.io(() -> Files.createTempDirectory("temporal"));
            TemporalServer server = new TemporalServer(folder);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                server.close();
                Disk.delete(folder);
            }));
            shared = server;
        }
        return shared;
    }

    public String address() {
        return host + ":" + port;
    }

    public TemporalExecutor.Builder newQueue() {
        return TemporalExecutor.builder().address(address()).queue("q" + UUID.randomUUID());
    }

    /** Returns once its namespace can be used. */
    public void start() {
        // Its parts reach each other on loopback, so in a namespace of its own it listens on every address.
        String listensOn = prefix.isEmpty() ? host : "0.0.0.0";
        ProcessBuilder server = temporal(
                "server",
                "start-dev",
                "--ip",
                listensOn,
                "--port",
                "" + port,
                "--headless",
                "--db-filename",
                "temporal.db",
                "--dynamic-config-value",
                "frontend.enableServerVersionCheck=false");
        process = Disk.io(server::start);
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(300))
                .failFast(() -> assertThat(process.isAlive())
                        .as("alive, after %s", Disk.read(folder.resolve("log")))
                        .isTrue())
                .until(() -> temporal("workflow", "count", "--address", address())
                                .start()
                                .waitFor()
                        == 0);
    }

    private ProcessBuilder temporal(String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Stream.of(prefix, List.of("temporal"), List.of(arguments))
                        .flatMap(List::stream)
                        .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().putAll(Map.of("HOME", folder.toString(), "TEMPORAL_VERSION_CHECK_DISABLED", "1"));
        return builder;
    }

    /** The workflows of a queue that haven't ended, as a table. The list lags a moment behind. */
    public String running(String queue) {
        return Shell.run(
                folder,
                Map.of("HOME", folder.toString(), "TEMPORAL_VERSION_CHECK_DISABLED", "1"),
                "temporal workflow list --address %s --query \"ExecutionStatus = 'Running' AND WorkflowId STARTS_WITH '%s/'\""
                        .formatted(address(), queue));
    }

    /** Every byte that the server has stored, as one character each. */
    public String stored() {
        return databaseFiles().stream()
                .map(file -> new String(
                        Disk.io(() -> file.toFile().exists() ? Files.readAllBytes(file) : new byte[0]),
                        StandardCharsets.ISO_8859_1))
                .collect(Collectors.joining());
    }

    /** For a server that isn't running. */
    public void loseDatabase() {
        databaseFiles().forEach(Disk::delete);
    }

    private List<Path> databaseFiles() {
        return Stream.of("", "-wal", "-shm", "-journal")
                .map(end -> folder.resolve("temporal.db" + end))
                .toList();
    }

    /** As {@code kill -9} does. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
