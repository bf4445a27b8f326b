package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Card;
import dev.sluice.port.StrangersEdit;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardEdited;
import dev.sluice.workflow.Event.EditedByStranger;
import dev.sluice.workflow.Phase;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Optional;

/**
 * Detects edits of a ticket's text, and who made them. The card that a ticket keeps has no body. Its
 * {@link Card#strangersEdit()} is the last one that a person has accepted or been shown, and is empty until the card is first
 * queued; {@link Card#editedByStranger()} marks an edit that is yet to be shown.
 */
public final class CardText {
    public static final String TOO_LONG = "its text is over 1 MB";

    private static final int LIMIT = 1 << 20;
    private static final StrangersEdit NO_EDIT = new StrangersEdit(Instant.EPOCH, "");

    private CardText() {}

    public static Brief brief(Card card) {
        return new Brief(card.key(), card.title(), card.body());
    }

    public static boolean isTooLong(Card card) {
        long characters = (long) card.title().length() + card.body().length();
        return characters > LIMIT
                || (characters > LIMIT / 3
                        && (card.title() + card.body()).getBytes(StandardCharsets.UTF_8).length > LIMIT);
    }

    /** What the ticket's machine should hear of the text that a read shows. */
    public static Optional<Event> news(Ticket ticket, Card read, Instant now) {
        Optional<Brief> known = ticket.facts().brief();
        if (isTooLong(read)) {
            return Optional.empty();
        }
        if (isStrangers(ticket, read)) {
            return Optional.of(new EditedByStranger(
                    now, read.strangersEdit().map(StrangersEdit::author), known, Optional.of(brief(read))));
        }
        return known.isPresent() && differs(ticket, read)
                ? Optional.of(new CardEdited(now, brief(read)))
                : Optional.empty();
    }

    /** The card to keep while the machine refuses a stranger's edit, which some boards forget at the next move. */
    public static Card pending(Ticket ticket, Card read) {
        Card kept = ticket.card();
        return differs(ticket, read) ? kept.toBuilder().editedByStranger(true).build() : kept;
    }

    /** The stored card, with the stranger's edit in this read marked as accepted if a person has queued the card since, or was just {@code shown} it. */
    public static Card accepted(Ticket ticket, Card read, boolean shown) {
        Card kept = ticket.card();
        if (!shown && !wasQueued(ticket, read)) {
            return kept;
        }
        StrangersEdit before = kept.strangersEdit().orElse(NO_EDIT);
        return kept.toBuilder()
                .editedByStranger(false)
                .strangersEdit(read.strangersEdit()
                        .filter(edit -> edit.isAfter(before))
                        .orElse(before))
                .build();
    }

    /**
     * The stored card once a command or a reply has queued it. That accepts no edit: the person may not have seen the card, and
     * a stranger could write before Sluice's own move, which clears the board's flag.
     */
    public static Card queuedUnseen(Card kept) {
        return kept.toBuilder()
                .strangersEdit(kept.strangersEdit().orElse(NO_EDIT))
                .build();
    }

    private static boolean isStrangers(Ticket ticket, Card read) {
        Optional<StrangersEdit> accepted = ticket.card().strangersEdit();
        if (accepted.isPresent() && read.strangersEdit().isPresent()) {
            StrangersEdit edit = read.strangersEdit().get();
            // A board may begin to give digests in the middle of a run, which changes no text.
            boolean isFirstDigest =
                    edit.digest().isPresent() && accepted.get().digest().isEmpty();
            return isFirstDigest ? differs(ticket, read) : edit.isAfter(accepted.get());
        }

        // With no earlier edit to compare, one that is older than the ticket's first job can't have changed its text.
        boolean suspect = ticket.card().editedByStranger()
                || (read.strangersEdit().isPresent() && ticket.facts().job() > 0);
        return wasQueued(ticket, read) && (read.editedByStranger() || (suspect && differs(ticket, read)));
    }

    private static boolean wasQueued(Ticket ticket, Card read) {
        return ticket.card().strangersEdit().isPresent()
                || ticket.facts().job() > 0
                || (ticket.position().phase() == Phase.QUEUED
                        && ticket.project.columns.meaning(read.column()) != Column.UNMAPPED);
    }

    private static boolean differs(Ticket ticket, Card read) {
        return ticket.facts()
                .brief()
                .filter(known ->
                        known.title().equals(read.title()) && known.body().equals(read.body()))
                .isEmpty();
    }
}
