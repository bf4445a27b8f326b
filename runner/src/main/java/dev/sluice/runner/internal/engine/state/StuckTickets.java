package dev.sluice.runner.internal.engine.state;

import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Sets aside a ticket whose work in git keeps failing although the repository answers. It gives up its slot and a person is
 * told, but its effect is still tried, so nothing that was paid for is lost.
 */
public final class StuckTickets {
    /** No more are set aside than this, since the fault is then likely the project's and not a ticket's. */
    private static final int MOST_IN_A_PROJECT = 5;

    private static final String PREFIX = "work on ticket ";

    private final EngineState state;

    StuckTickets(EngineState state) {
        this.state = state;
    }

    boolean isSetAside(Ticket ticket) {
        return state.outbox.of(ticket).stream()
                .anyMatch(entry -> entry.outage()
                        .filter(subject -> subject.startsWith(PREFIX))
                        .isPresent());
    }

    /** Whether the outage stands for a ticket that is set aside. It is over once no effect runs into it. */
    public static boolean concerns(Outage outage) {
        return outage.subject().startsWith(PREFIX);
    }

    /** Sets the ticket aside if only it keeps failing in git, and returns what to retry with. Calls the repository. */
    public RetryLater blame(OutboxEntry entry, Supplier<Ticket> ticket, RetryLater failure) {
        ProjectState project = state.project(entry.project());
        boolean keepsFailing = entry.attempts() >= RetryLater.ATTEMPTS_WORTH_AWAITING
                && failure.outage().equals(Optional.of(project.git.subject))
                && project.git.block().isEmpty();
        if (!keepsFailing || !(state.outages.find(subject(ticket.get())).isPresent() || canBeSetAside(project))) {
            return failure;
        }
        String reason = ticket.get().key() + " is set aside, so that other tickets go on. Sluice keeps trying to "
                + entry.effect().summary() + ", which fails for this ticket: "
                + String.valueOf(failure.getMessage()).replaceFirst("^the repository is failing: ", "");
        return RetryLater.after(
                state.outages.note(subject(ticket.get()), project.name(), Outage.Kind.BAD_TICKET, reason, state.now()),
                false);
    }

    private boolean canBeSetAside(ProjectState project) {
        long others = state.outages.all().stream()
                .filter(outage -> concerns(outage) && outage.project().equals(project.name()))
                .count();
        return others < MOST_IN_A_PROJECT && project.git.passes(Branches::checkAccess);
    }

    private static String subject(Ticket ticket) {
        return PREFIX + ticket.id + " of " + ticket.project.name();
    }
}
