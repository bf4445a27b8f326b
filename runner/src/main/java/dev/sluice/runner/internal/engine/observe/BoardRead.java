package dev.sluice.runner.internal.engine.observe;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.runner.internal.engine.state.ProjectState;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a board showed, with what the job folders know of it. They are read along with the board, off the loop.
 *
 * @param workedOn the ids of the cards in people's columns for which jobs are recorded
 */
record BoardRead(Listing listing, Set<String> workedOn) {
    static BoardRead of(ProjectState project, Board board, Listing shown) {
        Listing listing = project.columns.recognise(board, shown);
        return new BoardRead(
                listing,
                listing.cards().stream()
                        .filter(card -> project.workflow.sharesWithPeople(project.columns.meaning(card.column()))
                                && project.records.ranFor(card))
                        .map(Card::id)
                        .collect(Collectors.toSet()));
    }
}
