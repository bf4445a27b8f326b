package dev.sluice.runner.internal.store;

import dev.sluice.port.Card;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far a ticket's comments have been read. Those from before it became a ticket give no orders.
 *
 * @param since when the card became a ticket
 * @param earlier the card's newest comment at that time
 * @param latest the card's newest comment for which a read has been queued
 * @param heard the ids of the teammates' comments that have been read. Each counts as it was then, whatever an edit makes of it
 */
public record CommentsRead(
        Instant since,
        Optional<String> earlier,
        Optional<String> latest,
        Optional<String> latestOnPr,
        List<String> heard) {
    public static CommentsRead none(Card card, Instant now) {
        return new CommentsRead(now, card.latestComment(), card.latestComment(), Optional.empty(), List.of());
    }

    public CommentsRead withLatest(Optional<String> comment) {
        return new CommentsRead(since, earlier, comment, latestOnPr, heard);
    }

    public CommentsRead withLatestOnPr(Optional<String> comment) {
        return new CommentsRead(since, earlier, latest, comment, heard);
    }

    public CommentsRead plus(List<String> comments) {
        return new CommentsRead(
                since,
                earlier,
                latest,
                latestOnPr,
                Stream.concat(heard.stream(), comments.stream()).toList());
    }
}
