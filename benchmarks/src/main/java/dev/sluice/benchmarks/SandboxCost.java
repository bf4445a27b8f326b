package dev.sluice.benchmarks;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.runner.WorkflowType;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Times a whole job, from the end of one agent to the end of the next, with the sandbox and without. */
final class SandboxCost {
    private static final int TICKETS = 30;

    private SandboxCost() {}

    static List<Figure> measure() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        try {
            String host = "127.0.0.1:" + server.getAddress().getPort();
            List<Figure> figures = new ArrayList<>(added("a job that uses no network", "enabled: true", ""));
            figures.addAll(added("a job that waits for a request", "hosts: [" + host + "]", "http://" + host + "/"));
            return figures;
        } finally {
            server.stop(0);
        }
    }

    private static List<Figure> added(String name, String sandbox, String url) throws Exception {
        double without = Figure.percentile(millis("enabled: false", url), 50);
        List<Double> with = millis(sandbox, url);
        return List.of(
                new Figure("added to " + name + ", p95", Figure.percentile(with, 95) - without, "ms"),
                new Figure("median", Figure.percentile(with, 50) - without, "ms"),
                new Figure("the job without the sandbox, median", without, "ms"));
    }

    private static List<Double> millis(String sandbox, String url) throws Exception {
        try (Bench bench = new Bench("poll: 1s", "{type: local}", sandbox)) {
            if (!url.isEmpty()) {
                Files.writeString(bench.state().resolveSibling("url"), url);
            }
            bench.serve();
            List<Double> millis = new ArrayList<>();
            while (millis.size() < TICKETS) {
                String key = "T-" + (millis.size() + 1);
                bench.add(1, WorkflowType.PIPELINE);
                bench.await(key + "'s pull request", () -> bench.tickets("PR_OPEN") > millis.size());
                Duration took =
                        Duration.between(bench.mark(key, "develop", "ended"), bench.mark(key, "review", "ended"));
                millis.add(took.toNanos() / 1e6);
            }
            return millis;
        }
    }
}
