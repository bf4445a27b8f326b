package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.engine.decide.Planner;
import dev.sluice.runner.internal.engine.observe.PollTimer;
import dev.sluice.runner.internal.engine.report.Notifier;
import dev.sluice.runner.internal.engine.report.WaitReasons;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/** Alerts once when a ticket has waited a day for anything but a person. */
final class StallAlerts {
    private static final Duration TOO_LONG = Duration.ofDays(1);
    private static final int NAMED_IN_AN_ALERT = 10;

    private final EngineState state;
    private final Notifier notifier;
    private final PollTimer timer = new PollTimer(Duration.ofMinutes(10));

    StallAlerts(EngineState state, Notifier notifier) {
        this.state = state;
        this.notifier = notifier;
    }

    void raiseIfDue() {
        if (timer.isDue(state.now())) {
            timer.done(state.now());
            state.enabledProjects().forEach(this::raise);
        }
    }

    private void raise(ProjectState project) {
        Instant limit = state.now().minus(TOO_LONG);
        List<Ticket> stalled = project.tickets().stream()
                .filter(ticket -> !state.paused
                        && !ticket.overdue()
                        && ticket.since().isBefore(limit)
                        && ticket.position().phase() != Phase.FINISHED
                        && !ticket.position().waitsForPerson())
                .toList();
        if (stalled.isEmpty()) {
            return;
        }
        WaitReasons waits = Planner.waitReasons(state);
        String lines = stalled.stream()
                .limit(NAMED_IN_AN_ALERT)
                .map(ticket -> "\n" + ticket.key() + " waits for "
                        + Prose.line(waits.of(ticket).orElse("nothing"), 200))
                .collect(Collectors.joining());
        notifier.alert(
                project,
                (stalled.size() == 1 ? "A ticket has" : stalled.size() + " tickets have") + " not moved for over a day:"
                        + lines + (stalled.size() > NAMED_IN_AN_ALERT ? "\nsluice status lists the rest." : ""));
        for (Ticket ticket : stalled) {
            ticket.markOverdue();
            state.save(ticket);
        }
    }
}
