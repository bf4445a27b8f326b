package dev.sluice.benchmarks;

import java.util.List;
import java.util.Locale;

/** One measured value. Its verdict is empty if it is only there to compare with. */
record Figure(String name, double value, String unit, String verdict) {
    static Figure of(String name, double value, String unit) {
        return new Figure(name, value, unit, "");
    }

    Figure atMost(int target) {
        return judged("at most " + target, value <= target);
    }

    Figure atMost(double target) {
        return judged("at most " + target, value <= target);
    }

    Figure atLeast(int target) {
        return judged("at least " + target, value >= target);
    }

    Figure atLeast(double target) {
        return judged("at least " + target, value >= target);
    }

    String line() {
        return String.format(Locale.ROOT, "  %-52s %10.2f %-4s %s", name, value, unit, verdict)
                .stripTrailing();
    }

    /** By nearest rank. */
    static double percentile(List<Double> samples, int percent) {
        return samples.stream().sorted().toList().get((samples.size() * percent + 99) / 100 - 1);
    }

    private Figure judged(String target, boolean met) {
        return new Figure(name, value, unit, target + (met ? ": met" : ": MISSED"));
    }
}
