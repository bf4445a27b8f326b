package dev.sluice.benchmarks;

import dev.sluice.simulators.linear.LinearSimulator;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Sends tickets through a freshly started {@code sluice run} one at a time. It polls hourly, so only a webhook can start one. */
final class Latency {
    private static final int TICKETS = 60;
    private static final Pattern PORT = Pattern.compile("webhooks on port (\\d+)");

    private record Trip(Instant delivered, Instant developBegan, Instant developEnded, Instant reviewBegan) {}

    private Latency() {}

    static List<Figure> ofWebhook() throws Exception {
        return figures(
                "signed webhook to agent started", trip -> Duration.between(trip.delivered(), trip.developBegan()));
    }

    static List<Figure> ofHandover() throws Exception {
        return figures(
                "develop ended to review started", trip -> Duration.between(trip.developEnded(), trip.reviewBegan()));
    }

    private static List<Figure> figures(String name, Function<Trip, Duration> span) throws Exception {
        List<Double> millis =
                trips().stream().map(span).map(took -> took.toNanos() / 1e6).toList();
        return List.of(
                new Figure(name + ", p95", Figure.percentile(millis, 95), "ms"),
                new Figure("median", Figure.percentile(millis, 50), "ms"),
                new Figure("slowest of " + TICKETS, Figure.percentile(millis, 100), "ms"));
    }

    private static List<Trip> trips() throws Exception {
        try (Linear linear = new Linear();
                Bench bench = new Bench("poll: 1h\nwebhooks: {port: 0}", linear.board())) {
            bench.serve();
            int port = Integer.parseInt(PORT.matcher(bench.output())
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1));
            List<Trip> trips = new ArrayList<>();
            while (trips.size() < TICKETS) {
                String key = LinearSimulator.TEAM + "-" + (trips.size() + 1);
                Instant delivered = linear.addAndDeliver(port);
                bench.await(key + "'s pull request", () -> bench.tickets("PR_OPEN") > trips.size());
                trips.add(new Trip(
                        delivered,
                        bench.mark(key, "develop", "began"),
                        bench.mark(key, "develop", "ended"),
                        bench.mark(key, "review", "began")));
            }
            return trips;
        }
    }
}
