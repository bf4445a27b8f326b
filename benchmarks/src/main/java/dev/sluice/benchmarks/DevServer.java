package dev.sluice.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** Temporal's development server on loopback, with its database in a file. */
final class DevServer implements AutoCloseable {
    final Process process;

    private final Path folder = Files.createTempDirectory("sluice-temporal");
    private final int port;

    DevServer() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        ProcessBuilder server = new ProcessBuilder(
                        "temporal",
                        "server",
                        "start-dev",
                        "--ip",
                        "127.0.0.1",
                        "--port",
                        Integer.toString(port),
                        "--headless",
                        "--db-filename",
                        "temporal.db",
                        "--dynamic-config-value",
                        "frontend.enableServerVersionCheck=false")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        server.environment().keySet().retainAll(Set.of("PATH"));
        server.environment().putAll(Map.of("HOME", folder.toString(), "TEMPORAL_VERSION_CHECK_DISABLED", "1"));
        process = server.start();
    }

    /** The configuration's line for it. */
    String executor() {
        return "executor: {type: temporal, address: '127.0.0.1:" + port + "'}";
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        Bench.delete(folder);
    }
}
