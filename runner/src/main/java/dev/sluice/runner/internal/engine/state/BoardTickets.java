package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Blocker;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.internal.Scheduler;
import dev.sluice.workflow.internal.Scheduler.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tickets of all projects that take cards from one board. Only among these does a card's id name one card. */
public final class BoardTickets {
    private final EngineState state;
    private final List<ProjectState> enabled = new ArrayList<>();
    private final List<ProjectState> disabled = new ArrayList<>();

    BoardTickets(EngineState state) {
        this.state = state;
    }

    void add(ProjectState project) {
        (project.config.enabled() ? enabled : disabled).add(project);
    }

    public List<ProjectState> enabledProjects() {
        return enabled;
    }

    /** The ticket by which the card is judged as a blocker. */
    public Optional<Ticket> ticketOf(String cardId) {
        return deciding(enabled, cardId).or(() -> deciding(disabled, cardId));
    }

    /**
     * Whether a project on another board, such as another team's, has this card. An id that only repeats its key, as
     * Gitea's 12 does, means another card there.
     */
    public boolean isTicketElsewhere(Blocker blocker) {
        return !blocker.key().contains(blocker.id())
                && state.projects().stream().anyMatch(project -> project.ticketOf(blocker.id()) != null);
    }

    /** The tickets that name the card as a blocker or a sub-issue. */
    public List<Ticket> blockedBy(String cardId) {
        return enabled.stream()
                .flatMap(project -> project.blockedBy(cardId).stream())
                .toList();
    }

    /** The tickets of disabled projects. These no longer follow their cards, so an enabled project's ticket replaces one. */
    public List<Entry> idle() {
        return tickets(disabled)
                .filter(ticket -> deciding(enabled, ticket.card().id()).isEmpty())
                .map(BoardTickets::entry)
                .toList();
    }

    /** The tickets that wait for no blocker and no sub-issue. */
    public Set<Long> unblocked() {
        return Scheduler.unblocked(Stream.concat(tickets(enabled).map(BoardTickets::entry), idle().stream())
                .toList());
    }

    private Optional<Ticket> deciding(List<ProjectState> projects, String cardId) {
        return Scheduler.deciding(projects.stream()
                        .flatMap(project -> Stream.ofNullable(project.ticketOf(cardId)))
                        .map(BoardTickets::entry))
                .map(entry -> state.ticket(entry.ticket()));
    }

    private static Stream<Ticket> tickets(List<ProjectState> projects) {
        return projects.stream().flatMap(project -> project.tickets().stream());
    }

    private static Entry entry(Ticket ticket) {
        return ticket.entry(false, false, Standing.PLAIN);
    }
}
