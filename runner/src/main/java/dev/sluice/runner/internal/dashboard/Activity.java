package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Listener;
import dev.sluice.runner.Project;
import dev.sluice.runner.Transition;
import io.micrometer.core.instrument.Counter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** What the engine has done since this process began. It exists before the engine, which takes it as a listener. */
public final class Activity implements Listener {
    final Clock clock;
    final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final AtomicLong changes = new AtomicLong();
    private final Map<String, ShownStates> stepsByProject;

    public Activity(List<Project> projects, Clock clock) {
        this.stepsByProject = projects.stream()
                .collect(Collectors.toMap(Project::name, project -> ShownStates.of(project.declaredWorkflow())));
        this.clock = clock;
    }

    @Override
    public void onTransition(Transition entry) {
        Transition step =
                Objects.requireNonNull(stepsByProject.get(entry.project())).shown(entry);
        if (!step.fromState().equals(step.toState())) {
            Metrics.transitions(meters, step.project(), step.fromState(), step.toState())
                    .increment();
        }
        changes.incrementAndGet();
    }

    @Override
    public void onAlert(String project, String text) {
        Metrics.alerts(meters, project).increment();
        changes.incrementAndGet();
    }

    /** Has open pages load again. */
    void changed() {
        changes.incrementAndGet();
    }

    /** Grows with each transition, alert and step of a merge. */
    long changes() {
        return changes.get();
    }

    /** Goes on from the counters of the dashboard that this one replaces. A gauge reads from its own, so none is taken. */
    public void addCountsOf(Activity earlier) {
        earlier.meters.forEachMeter(meter -> {
            if (meter instanceof Counter counter) {
                Counter.builder(meter.getId().getName())
                        .description(meter.getId().getDescription())
                        .tags(meter.getId().getTags())
                        .register(meters)
                        .increment(counter.count());
            }
        });
    }
}
