package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.Card;
import dev.sluice.port.Check;
import dev.sluice.port.Progress;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.internal.display.Tone;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/**
 * A card as the board page shows it. A card of the local board has one even before it is a ticket.
 *
 * @param group the one headline count that it is part of
 * @param touched when it last arrived anywhere, as far as is known
 * @param dropped why it is finished though its work never was
 * @param busy whether a job or a check of its own is running
 * @param strayed whether its agent works on, though the card has been moved away from that work
 */
record Tile(
        String project,
        String key,
        String title,
        String description,
        Priority priority,
        String column,
        String state,
        Tone tone,
        View.Group group,
        Instant since,
        Instant touched,
        Optional<String> waitingFor,
        Optional<String> dropped,
        Optional<PullRequest> pullRequest,
        Spend spend,
        boolean busy,
        boolean strayed) {
    static final String UNTRACKED = "untracked";

    /** The most pressing first; then by priority and the longest wait, or of finished cards the latest. */
    static final Comparator<Tile> ORDER = Comparator.comparing(Tile::group)
            .thenComparing(tile -> tile.tone != Tone.TROUBLE)
            .thenComparing(tile -> tile.isFinished() ? Priority.NONE : tile.priority)
            .thenComparingLong(tile -> tile.since.toEpochMilli() * (tile.isFinished() ? -1 : 1));

    /** The local board's card, if there is one, knows of a move or an edit before the engine does. */
    static Tile of(Layout layout, TicketStatus ticket, Optional<Card> card, boolean hasJob) {
        Tone tone = Tone.of(ticket);
        String column = card.map(Card::column).orElse(ticket.column());
        boolean busy = hasJob || (tone == Tone.WORKING && isBeingChecked(ticket));
        return new Tile(
                ticket.project(),
                ticket.key(),
                ticket.title(),
                card.map(Card::body).orElse(ticket.description()),
                Priority.of(card.map(Card::priority).orElse(ticket.priority().orElse(0))),
                column,
                ticket.state(),
                tone,
                View.Group.of(ticket.needsPerson(), busy, tone),
                ticket.since(),
                card.flatMap(Card::updatedAt).orElse(ticket.since()),
                ticket.waitingFor(),
                ticket.dropped(),
                ticket.pullRequest(),
                ticket.spend(),
                busy,
                hasJob
                        && ticket.phase() == Phase.WORKING
                        && column.equals(ticket.column())
                        && !layout.shows(ticket.state(), column));
    }

    static Tile untracked(Layout layout, Card card) {
        boolean open = card.progress() == Progress.OPEN && !card.archived();
        boolean due = card.column().equals(layout.startColumn());
        Tone tone = !open ? Tone.FINISHED : due ? Tone.QUEUED : Tone.PARKED;
        String wait = due ? "Sluice to pick it up" : "a person to move the card to " + layout.startColumn();
        Instant changed = card.updatedAt().orElse(card.createdAt());
        return new Tile(
                layout.name(),
                card.key(),
                card.title(),
                card.body(),
                Priority.of(card.priority()),
                card.column(),
                UNTRACKED,
                tone,
                View.Group.of(false, false, tone),
                changed,
                changed,
                Optional.of(wait).filter(any -> open),
                Optional.empty(),
                Optional.empty(),
                Spend.NONE,
                false,
                false);
    }

    private static boolean isBeingChecked(TicketStatus ticket) {
        return ticket.pullRequest()
                .filter(pr -> pr.state() == PullRequest.State.OPEN)
                .filter(pr -> !pr.checkNames(Check.State.PENDING).isEmpty())
                .isPresent();
    }

    /** Sluice has redacted what it says of a ticket, but the local board gives a card as it was written. */
    Tile without(KnownSecrets secrets) {
        return new Tile(
                project,
                key,
                secrets.redact(title),
                secrets.redact(description),
                priority,
                column,
                state,
                tone,
                group,
                since,
                touched,
                waitingFor,
                dropped,
                pullRequest,
                spend,
                busy,
                strayed);
    }

    boolean isTracked() {
        return !state.equals(UNTRACKED);
    }

    boolean isFinished() {
        return group == View.Group.FINISHED;
    }

    String label() {
        if (isTracked()) {
            return dropped.isPresent() ? "Closed" : Format.label(state);
        }
        return isFinished() ? "Closed" : "Not started";
    }

    /** What it waits for, or why it was closed, on one line. */
    String reason() {
        return waitingFor
                .map(wait -> "Waiting for " + Format.brief(wait, 300))
                .or(() -> dropped.map(Format::sentence))
                .orElse("");
    }

    String path() {
        return Links.ticket(project, key);
    }
}
