package dev.sluice.runner.internal.engine.report;

import dev.sluice.port.Blocker;
import dev.sluice.port.Progress;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.engine.state.BoardTickets;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.engine.state.Wait;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Scheduler;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which of one board's queued tickets wait for others, and whether those will ever finish without a person. */
final class Blockers {
    private final BoardTickets board;
    private final Scheduler.Plan plan;
    private final Set<Long> unblocked;
    private final Set<Long> inCycles;

    Blockers(BoardTickets board, Scheduler.Plan plan) {
        this.board = board;
        this.plan = plan;
        this.unblocked = board.unblocked();
        this.inCycles = plan.cycles().stream()
                .flatMap(cycle -> cycle.members().stream())
                .map(Scheduler.Entry::ticket)
                .collect(Collectors.toSet());
    }

    /** Empty if no ticket holds this one up. */
    Optional<Wait> of(Ticket ticket) {
        String named = plan.waits().get(ticket.id);
        if (named == null || unblocked.contains(ticket.id)) {
            return Optional.empty();
        }
        if (inCycles.contains(ticket.id)) {
            return Optional.of(Wait.onPerson(named + ", in a circle of tickets that wait for each other"));
        }
        List<String> deadEnds = Stream.concat(ticket.card().blockers().stream(), ticket.card().subIssues().stream())
                .distinct()
                .flatMap(blocker -> deadEnd(blocker).stream())
                .toList();
        if (!deadEnds.isEmpty()) {
            return Optional.of(Wait.onPerson(named + ", but " + String.join(", and ", deadEnds)));
        }
        boolean lost = plan.canceledBlockers().containsKey(ticket.id)
                || ticket.card().blockers().stream().anyMatch(blocker -> blocker.progress() == Progress.UNKNOWN);
        return Optional.of(lost ? Wait.onPerson(named) : Wait.passing(named));
    }

    /** What keeps a blocker from getting out of the way without a person. */
    private Optional<String> deadEnd(Blocker blocker) {
        Ticket other = board.ticketOf(blocker.id()).orElse(null);
        if (other == null) {
            return blocker.progress() == Progress.OPEN && !board.isTicketElsewhere(blocker)
                    ? Optional.of("Sluice doesn't work on " + blocker.key())
                    : Optional.empty();
        }
        if (!other.project.config.enabled() && !isOver(other)) {
            return Optional.of(blocker.key() + " belongs to the disabled project " + other.project.name());
        }
        if (other.position().phase() == Phase.FAILED) {
            return Optional.of(blocker.key() + " needs a person");
        }
        if (other.position().phase() == Phase.RELEASED && blocker.progress() == Progress.COMPLETED) {
            return other.facts()
                    .pullRequest()
                    .filter(pr -> pr.state() == PullRequest.State.OPEN)
                    .map(pr -> "pull request " + pr.number() + " of " + blocker.key()
                            + " is still open: merge or close it");
        }
        if (other.position().phase() != Phase.RELEASED || blocker.progress() != Progress.OPEN) {
            return Optional.empty();
        }
        return Optional.of(
                other.position().dropped().isPresent()
                        ? "Sluice no longer works on " + blocker.key()
                        : blocker.key() + " is parked");
    }

    private static boolean isOver(Ticket ticket) {
        Phase phase = ticket.position().phase();
        return phase == Phase.FINISHED || phase == Phase.RELEASED;
    }
}
