package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Holds;
import dev.sluice.runner.internal.engine.state.StuckTickets;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Scheduler;
import java.util.Map;
import java.util.Optional;

/** Why each ticket isn't moving, in plain words. No unfinished ticket lacks a reason. */
public record WaitReasons(EngineState state, Scheduler.Plan plan, Map<Long, String> mergeWaits) {
    public Optional<String> of(Ticket ticket) {
        Optional<String> own = ticket.position().waitingFor(state.now());
        Optional<String> obstacle = state.badTickets
                .fault(ticket)
                .map(fault -> "a person: " + fault)
                .or(() -> stuckEffect(ticket))
                .or(() -> state.badTickets
                        .missingPullRequest(ticket)
                        .filter(fault -> ticket.position().phase() == Phase.AWAITING)
                        .map(fault -> "its pull request, but " + fault));
        if (obstacle.isPresent() || (ticket.position().phase() == Phase.FINISHED && own.isEmpty())) {
            return obstacle;
        }
        if (!ticket.project.config.enabled()) {
            return state.holds.onDispatch(ticket.project);
        }
        return own.or(() -> Optional.ofNullable(plan.waits().get(ticket.id)))
                .or(() -> Optional.ofNullable(mergeWaits.get(ticket.id)))
                .or(() -> state.holds.agents.of(ticket.project).stream()
                        .filter(hold -> ticket.position().phase() == Phase.QUEUED)
                        .findFirst()
                        .map(Holds::describe))
                .or(() -> state.outages.find(ticket.project.board.subject).map(Holds::describe))
                .or(() -> Optional.of("the next sweep of sluice run or sluice tick"));
    }

    private Optional<String> stuckEffect(Ticket ticket) {
        for (OutboxEntry entry : state.outbox.of(ticket)) {
            Optional<String> reason = state.holds
                    .on(entry)
                    .or(() -> state.holds
                            .outageOn(entry)
                            .or(() -> entry.outage().flatMap(state.outages::find))
                            .map(outage -> StuckTickets.concerns(outage)
                                    ? "a person: " + outage.reason()
                                    : "Sluice to " + entry.effect().summary() + ", but " + Holds.describe(outage)));
            if (reason.isPresent()) {
                return reason;
            }
        }
        return Optional.empty();
    }
}
