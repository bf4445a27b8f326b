package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Advice;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.internal.display.Tone;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.internal.Prose;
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

    /** The branch's newest commit, which a hold keeps out of the pull request. */
    Optional<String> toApprove() {
        return review.flatMap(panel -> panel.unpushed().or(panel::head));
    }

    boolean hidesWhatIsApproved() {
        return review.filter(panel -> panel.unpushed().isPresent() && !panel.showsUnpushed())
                .isPresent();
    }

    String approvalQuestion() {
        return Prose.paragraphs(
                "Approve " + tile.key() + " as it is?",
                toApprove()
                        .map(commit -> "Its branch is at " + Prose.commit(commit)
                                + (hidesWhatIsApproved() ? ", whose newest work isn't in the diff on this page." : "."))
                        .orElse(""),
                tile.waitingFor()
                        .map(wait -> "It is waiting for " + Format.line(wait, 300))
                        .orElse(""));
    }

    String mergeQuestion(boolean force) {
        return Prose.paragraphs(
                merge.orElseThrow().question(force),
                review.filter(ReviewPanel::showsUnpushed).isPresent()
                        ? "The diff on this page is of unpushed work, and not the pull request's."
                        : "");
    }

    /** A failure starts with its error, while a question may end with what it asks. */
    boolean hasFailure() {
        return tile.tone() == Tone.TROUBLE && takes(Command.RETRY);
    }

    /** The ticket's own state may be a person's turn, which no state is as such. */
    Tone tone(String state) {
        return state.equals(tile.state()) ? tile.tone() : layout.states().tone(state);
    }

    StateMap map() {
        return StateMap.of(layout.states(), journal.entries(), tile.state());
    }
}
