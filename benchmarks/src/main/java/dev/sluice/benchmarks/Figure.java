package dev.sluice.benchmarks;

import java.util.List;
import java.util.Locale;

/** One measured value. */
record Figure(String name, double value, String unit) {
    String line() {
        return String.format(Locale.ROOT, "  %-52s %10.2f %s", name, value, unit)
                .stripTrailing();
    }

    /** By nearest rank. */
    static double percentile(List<Double> samples, int percent) {
        return samples.stream().sorted().toList().get((samples.size() * percent + 99) / 100 - 1);
    }
}
