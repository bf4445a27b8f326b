package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.Card;
import dev.sluice.port.Progress;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.internal.display.Tone;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A card as the board page shows it. A card of the local board has one even before it is a ticket. */
record Tile(
        String project,
        String key,
        String title,
        String column,
        String state,
        Tone tone,
        Instant since,
        Optional<String> waitingFor,
        Optional<PullRequest> pullRequest,
        Spend spend,
        boolean busy) {
    static final String UNTRACKED = "untracked";

    /** The most pressing first; then the longest waiting, or of finished cards the latest. */
    static final Comparator<Tile> ORDER = Comparator.comparing(Tile::tone)
            .thenComparingLong(tile -> tile.since.toEpochMilli() * (tile.tone == Tone.FINISHED ? -1 : 1));

    static Tile of(TicketStatus ticket, String column, boolean busy) {
        return new Tile(
                ticket.project(),
                ticket.key(),
                ticket.title(),
                column,
                ticket.state(),
                Tone.of(ticket),
                ticket.since(),
                ticket.waitingFor(),
                ticket.pullRequest(),
                ticket.spend(),
                busy);
    }

    static Tile untracked(Layout layout, Card card) {
        String wait = card.column().equals(layout.startColumn())
                ? "Sluice to pick it up"
                : "a person to move the card to " + layout.startColumn();
        return new Tile(
                layout.name(),
                card.key(),
                card.title(),
                card.column(),
                UNTRACKED,
                Tone.PARKED,
                card.updatedAt().orElse(card.createdAt()),
                Optional.of(wait).filter(any -> card.progress() == Progress.OPEN),
                Optional.empty(),
                Spend.NONE,
                false);
    }

    boolean isTracked() {
        return !state.equals(UNTRACKED);
    }

    String path() {
        return Links.ticket(project, key);
    }

    /** Whether each of these words, in lower case, is somewhere on the tile. */
    boolean matches(List<String> words) {
        String text = String.join(" ", project, key, title, Format.label(state), state, waitingFor.orElse(""))
                .toLowerCase(Locale.ROOT);
        return words.stream().allMatch(text::contains);
    }
}
