package dev.sluice.runner.internal.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far a ticket's comments have been read.
 *
 * @param latest the card's newest comment when it was last looked at
 * @param heard the ids of the comments that have had their turn. Each counts as it was then, whatever becomes of its text or
 *     its author
 * @param cardBackAt the latest that the card can have come back, if it has been canceled, archived or out of scope
 */
public record CommentsRead(
        Optional<String> latest, Optional<String> latestOnPr, List<String> heard, Optional<Instant> cardBackAt) {
    public static final CommentsRead NONE =
            new CommentsRead(Optional.empty(), Optional.empty(), List.of(), Optional.empty());

    public CommentsRead withLatest(Optional<String> comment) {
        return new CommentsRead(comment, latestOnPr, heard, cardBackAt);
    }

    public CommentsRead withLatestOnPr(Optional<String> comment) {
        return new CommentsRead(latest, comment, heard, cardBackAt);
    }

    public CommentsRead withCardBackAt(Instant time) {
        return new CommentsRead(latest, latestOnPr, heard, Optional.of(time));
    }

    public CommentsRead plus(List<String> comments) {
        return new CommentsRead(
                latest,
                latestOnPr,
                Stream.concat(heard.stream(), comments.stream()).toList(),
                cardBackAt);
    }
}
