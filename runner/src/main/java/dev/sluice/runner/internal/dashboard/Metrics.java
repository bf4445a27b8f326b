package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.TicketStatus;
import dev.sluice.workflow.Spend;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Names every metric. All exist from the start, at zero, so that a first increase can be seen as one. */
final class Metrics {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry meters;
    private final Snapshots snapshots;
    private Overview scraped = Overview.EMPTY;

    Metrics(PrometheusMeterRegistry meters, Snapshots snapshots, List<Layout> layouts) {
        this.meters = meters;
        this.snapshots = snapshots;
        gauge("sluice.paused", "1 while new jobs and merges are held", now -> now.paused() ? 1 : 0);
        gauge(
                "sluice.healthy",
                "1 while the engine runs and can store",
                now -> now.fault().isEmpty() ? 1 : 0);
        layouts.forEach(this::register);
    }

    static Counter transitions(MeterRegistry meters, String project, String from, String to) {
        return Counter.builder("sluice.transitions")
                .description("Changes of a ticket's state")
                .tags("project", project, "from", from, "to", to)
                .register(meters);
    }

    static Counter alerts(MeterRegistry meters, String project) {
        return Counter.builder("sluice.alerts")
                .description("Alerts raised")
                .tags("project", project)
                .register(meters);
    }

    /** Every value of one scrape comes from the same snapshot. */
    synchronized String scrape() {
        scraped = snapshots.current();
        return meters.scrape();
    }

    private void register(Layout layout) {
        String project = layout.name();
        for (String state : layout.states().tones().keySet()) {
            gauge(
                    "sluice.tickets",
                    "Tracked tickets",
                    now -> now.ticketsOf(project)
                            .filter(ticket -> ticket.state().equals(state))
                            .count(),
                    "project",
                    project,
                    "state",
                    state);
        }
        gauge(
                "sluice.jobs.running",
                "Agent calls under way",
                now -> now.jobs().stream()
                        .filter(job -> job.project().equals(project))
                        .count(),
                "project",
                project);
        gauge(
                "sluice.needs.person",
                "Tickets that only a person can move on",
                now -> now.ticketsOf(project).filter(TicketStatus::needsPerson).count(),
                "project",
                project);
        spend("sluice.tokens", "Tokens used by ended jobs", project, Spend::tokens);
        spend("sluice.cost.usd", "Dollars that agents reported for ended jobs", project, Spend::usd);
        layout.states().moves().keySet().forEach(move -> transitions(meters, project, move.from(), move.to()));
        alerts(meters, project);
    }

    private void gauge(String name, String description, ToDoubleFunction<Overview> value, String... tags) {
        Gauge.builder(name, () -> value.applyAsDouble(scraped))
                .description(description)
                .tags(tags)
                .register(meters);
    }

    private void spend(String name, String description, String project, ToDoubleFunction<Spend> part) {
        FunctionCounter.builder(
                        name,
                        this,
                        self -> self.scraped
                                .ticketsOf(project)
                                .map(TicketStatus::spend)
                                .mapToDouble(part)
                                .sum())
                .description(description)
                .tags("project", project)
                .register(meters);
    }
}
