package dev.sluice.runner.internal.dashboard;

import io.micrometer.core.instrument.Counter;

/** Keeps counters from starting again at zero when a dashboard takes another's place. */
public final class Handover {
    private Handover() {}

    /** Gauges are left behind, since each reads from the dashboard that made it. */
    public static void addCounts(Activity from, Activity to) {
        from.meters.forEachMeter(meter -> {
            if (meter instanceof Counter counter) {
                Counter.builder(meter.getId().getName())
                        .description(meter.getId().getDescription())
                        .tags(meter.getId().getTags())
                        .register(to.meters)
                        .increment(counter.count());
            }
        });
    }
}
