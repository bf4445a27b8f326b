package dev.sluice.benchmarks;

import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Runs the named rows, or all of them, and prints their figures. */
public final class Main {
    private interface Measurement {
        List<Figure> take() throws Exception;
    }

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        Map<String, Measurement> rows = rows();
        List<String> chosen = arguments.length == 0 ? List.copyOf(rows.keySet()) : List.of(arguments);
        if (!rows.keySet().containsAll(chosen)) {
            System.err.println("The rows are: " + String.join(", ", rows.keySet()));
            System.exit(2);
        }
        System.out.printf(
                "Java %s, %d cores%n", Runtime.version(), Runtime.getRuntime().availableProcessors());
        for (String row : chosen) {
            double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
            System.out.printf(Locale.ROOT, "%n%s (load average %.1f)%n", row, load);
            Objects.requireNonNull(rows.get(row)).take().forEach(figure -> System.out.println(figure.line()));
        }
    }

    private static Map<String, Measurement> rows() {
        Map<String, Measurement> rows = new LinkedHashMap<>();
        rows.put("decision", Decisions::measure);
        rows.put("webhook", Latency::ofWebhook);
        rows.put("handover", Latency::ofHandover);
        rows.put("sandbox", SandboxCost::measure);
        rows.put("ingest", LargeBoard::ingest);
        rows.put("idle", LargeBoard::idle);
        rows.put("memory", IdleMemory::measure);
        rows.put("requests", Requests::measure);
        rows.put("throughput", Throughput::measure);
        rows.put("merge", MergeCost::measure);
        rows.put("train", Train::measure);
        rows.put("status", StartUp::measure);
        rows.put("workers", OnWorkers::throughput);
        rows.put("remote", OnWorkers::addedTime);
        rows.put("fleet", OnWorkers::inFlight);
        return rows;
    }
}
