package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Advice;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.internal.display.Tone;
import dev.sluice.workflow.Command;
import java.util.List;
import java.util.Optional;

/**
 * One card in full. One that isn't a ticket yet has no explanation, journal or jobs.
 *
 * @param card empty on any board but the local one
 */
record TicketPage(
        Frame frame,
        Layout layout,
        Tile tile,
        Optional<LocalCard> card,
        Optional<Explanation> explanation,
        Journal journal,
        Optional<ReviewPanel> review,
        Optional<LogPanel> log,
        Optional<MergeOffer> merge) {
    /** Tells one wait for a reply from the next, so that a draft answers only its own. */
    static String question(TicketStatus ticket) {
        return ticket.since().toEpochMilli() + "-"
                + Integer.toHexString(ticket.message().orElse("").hashCode());
    }

    /** How each piece of advice is followed on this page. */
    static String label(Advice advice) {
        return switch (advice.kind()) {
            case MERGE -> "Merge";
            case RESUME -> "Resume";
            case MOVE -> "Move the card to " + advice.column().orElseThrow();
            case ORDER ->
                advice.command().orElseThrow() == Command.REVISE
                        ? "Send back"
                        : Format.label(advice.command().orElseThrow().name());
        };
    }

    String body() {
        return card.map(LocalCard::body)
                .or(() -> status().map(TicketStatus::description))
                .orElse("");
    }

    boolean takes(Command command) {
        return explanation.map(it -> it.commands().contains(command)).orElse(false);
    }

    Optional<TicketStatus> status() {
        return explanation.map(Explanation::status);
    }

    Optional<String> message() {
        return status().flatMap(TicketStatus::message);
    }

    List<Advice> advice() {
        return explanation.map(Explanation::advice).orElse(List.of());
    }

    Optional<String> cardUrl() {
        return Links.outside(status().flatMap(TicketStatus::url));
    }

    String approvalQuestion() {
        return "Approve " + tile.key() + " as it is?"
                + tile.waitingFor()
                        .map(wait -> "\n\nIt is waiting for " + Format.line(wait, 300))
                        .orElse("");
    }

    /** The ticket's own state may be a person's turn, which no state is as such. */
    Tone tone(String state) {
        return state.equals(tile.state()) ? tile.tone() : layout.states().tone(state);
    }

    StateMap map() {
        return StateMap.of(layout.states(), journal.entries(), tile.state());
    }
}
