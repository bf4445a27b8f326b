package dev.sluice.runner.internal.store;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far a ticket's comments have been read.
 *
 * @param latest the card's newest comment when it was last looked at
 * @param heard the ids of the comments that have had their turn. Each counts as it was then, whatever becomes of its text or
 *     its author
 */
public record CommentsRead(Optional<String> latest, Optional<String> latestOnPr, List<String> heard) {
    public static final CommentsRead NONE = new CommentsRead(Optional.empty(), Optional.empty(), List.of());

    public CommentsRead withLatest(Optional<String> comment) {
        return new CommentsRead(comment, latestOnPr, heard);
    }

    public CommentsRead withLatestOnPr(Optional<String> comment) {
        return new CommentsRead(latest, comment, heard);
    }

    public CommentsRead plus(List<String> comments) {
        return new CommentsRead(
                latest,
                latestOnPr,
                Stream.concat(heard.stream(), comments.stream()).toList());
    }
}
