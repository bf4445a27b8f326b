package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import io.javalin.config.RoutesConfig;

/** Serves the report. */
record ReportPages(Sluice sluice, Snapshots snapshots, Renderer renderer) {
    void route(RoutesConfig routes) {}
}
