package dev.sluice.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sluice.port.Blocker;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * What every {@link Board} does. A subclass gives each test an empty board that has the columns {@link #todo()},
 * {@link #doing()} and {@link #done()}, and acts on it as a person would, behind the board's back.
 */
public abstract class BoardContract {
    /** What a board may do without. */
    public enum Extra {
        /** {@link Card#progress()}, and {@link Board#close}. */
        PROGRESS,
        /** {@link Board#discussion}, and {@link Card#latestComment()}. */
        DISCUSSION,
        /** {@link Board#archive}. */
        ARCHIVING,
        /** {@link Board#defer}. */
        DEFERRING
    }

    /** The extras that this board leaves out, whose tests are then skipped. */
    protected Set<Extra> lacks() {
        return Set.of();
    }

    /** The board under test: the same instance throughout a test. */
    protected abstract Board board();

    /** Adds a card that is in scope, and returns its id. */
    protected abstract String addCard(String title, String body, String column);

    protected abstract void moveCard(String cardId, String column);

    /** Sets a priority from 1 to 4. */
    protected void setPriority(String cardId, int priority) {
        abort("cards on this board have no priority");
    }

    /** Makes a card wait for another. */
    protected void block(String cardId, String blockerId) {
        abort("no card on this board waits for another");
    }

    /** The text of a card's comments, oldest first. It may include hidden markers. */
    protected abstract List<String> comments(String cardId);

    /** Finishes a card, so that the board counts it as completed. */
    protected void complete(String cardId) {
        moveCard(cardId, done());
    }

    /** Archives a card twice over. A board that leaves archiving to its service does it as the service would. */
    protected void archiveCard(String cardId) {
        board().archive(cardId);
        board().archive(cardId);
    }

    /** Deletes a card for good. */
    protected void deleteCard(String cardId) {
        abort("cards on this board can't be deleted");
    }

    /** Takes away whatever put a card in scope. */
    protected void takeOutOfScope(String cardId) {
        abort("every card on this board is in scope");
    }

    /** An id of the right form that names no card. */
    protected String unknownId() {
        return "00000000-0000-4000-8000-000000000000";
    }

    protected String todo() {
        return "Todo";
    }

    protected String doing() {
        return "In Progress";
    }

    protected String done() {
        return "Done";
    }

    @Test
    public void namesItsColumns() {
        assertThat(board().columns()).contains(todo(), doing(), done()).doesNotHaveDuplicates();
    }

    @Test
    public void anEmptyBoardListsNothing() {
        assertThat(everything().cards()).isEmpty();
        assertThat(board().read(Set.of()).cards()).isEmpty();
    }

    @Test
    public void showsACardAsItWasWritten() {
        String title = "Say \"h\u00e9llo\" \ud83d\ude00 to $HOME & <b>{x}</b>";
        String body = "First line\n\n`code` \\ '; DROP TABLE card; --";
        String id = addCard(title, body, todo());

        Card card = read(id);

        assertThat(everything().cards()).containsExactly(card);
        assertThat(card.title()).isEqualTo(title);
        assertThat(card.body()).isEqualTo(body);
        assertThat(card.column()).isEqualTo(todo());
        assertThat(card.key()).isNotBlank();
        assertThat(card.progress()).isEqualTo(Progress.OPEN);
        assertThat(card.priority()).isZero();
        assertThat(card.inScope()).isTrue();
        assertThat(card.archived()).isFalse();
    }

    @Test
    public void listsAndReadsMoreCardsThanFitOnAPage() {
        Set<String> ids = IntStream.range(0, 260).mapToObj(n -> add()).collect(Collectors.toSet());

        assertThat(everything().cards()).extracting(Card::id).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(board().read(ids).cards()).extracting(Card::id).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    public void aLaterPollSeesWhatChanged() {
        String moved = add();
        Optional<String> cursor = everything().cursor();
        moveCard(moved, doing());
        String added = add();

        assertThat(board().poll(cursor).cards())
                .extracting(Card::id, Card::column)
                .contains(tuple(moved, doing()), tuple(added, todo()));
    }

    @Test
    public void aCursorFromElsewhereLosesNothing() {
        String id = add();

        assertThat(board().poll(Optional.of("not a cursor")).cards())
                .extracting(Card::id)
                .containsExactly(id);
    }

    @Test
    public void reportsPriority() {
        String id = add();
        setPriority(id, 2);

        assertThat(read(id).priority()).isEqualTo(2);
    }

    @Test
    public void aBlockerHoldsTheOtherCardAndShowsItsProgress() {
        String first = add();
        String second = add();
        block(second, first);
        String key = read(first).key();

        assertThat(read(first).blockers()).isEmpty();
        assertThat(read(second).blockers()).containsExactly(new Blocker(first, key, Progress.OPEN));

        complete(first);

        assertThat(read(first).progress()).isEqualTo(Progress.COMPLETED);
        assertThat(read(second).blockers()).containsExactly(new Blocker(first, key, Progress.COMPLETED));
    }

    @Test
    public void aMoveReturnsTheCardAsWrittenAndCanBeRepeated() {
        String id = add();
        String other = add();

        board().move(id, doing());
        Card written = board().move(id, doing());

        assertThat(written.column()).isEqualTo(doing());
        assertThat(written).isEqualTo(read(id));
        assertThat(read(other).column()).isEqualTo(todo());
    }

    @Test
    public void aMovedCardKeepsItsBlockers() {
        String id = add();
        block(id, add());

        Card written = board().move(id, doing());

        assertThat(written).isEqualTo(read(id));
        assertThat(written.blockers()).hasSize(1);
    }

    @Test
    public void aMoveThatCanNeverSucceedIsRejected() {
        String id = add();

        assertRejected(() -> board().move(id, "No such column"));
        assertRejected(() -> board().move(unknownId(), doing()));
        assertThat(read(id).column()).isEqualTo(todo());
    }

    @Test
    public void aRepeatedCommentIsAddedOnce() {
        String id = add();
        UUID commentId = UUID.randomUUID();

        board().comment(id, commentId, "Started");
        board().comment(id, commentId, "Started");
        assertThat(comments(id)).singleElement().asString().contains("Started");

        board().comment(id, UUID.randomUUID(), "Started");
        assertThat(comments(id)).hasSize(2);
    }

    @Test
    public void aCommentShowsInAPollAndIsKnownAsSluicesOwn() {
        needs(Extra.DISCUSSION);
        String id = add();
        Optional<String> cursor = everything().cursor();
        UUID first = UUID.randomUUID();
        UUID second = UUID.randomUUID();

        board().comment(id, first, "Which one?");
        String thread = read(id).latestComment().orElseThrow();
        board().reply(id, thread, second, "Taken.");
        board().reply(id, thread, second, "Taken.");

        List<Comment> discussion = board().discussion(id);
        assertThat(discussion).extracting(Comment::source).containsOnly(Comment.Source.SLUICE);
        assertThat(discussion).extracting(Comment::postedAs).containsExactly(Optional.of(first), Optional.of(second));
        assertThat(discussion.get(1).thread()).isEqualTo(Optional.of(thread).filter(any -> board().hasThreads()));
        assertThat(board().poll(cursor).cards())
                .extracting(Card::latestComment)
                .contains(Optional.of(discussion.get(1).id()));
    }

    @Test
    public void aWholeReadShowsTheCardAsAReadDoes() {
        String id = add();

        assertThat(board().readWhole(id).cards()).containsExactly(read(id));
        assertThat(board().readWhole(unknownId()).cards()).isEmpty();
    }

    @Test
    public void anUnknownCardSpoilsNoOtherInARead() {
        String id = add();

        Listing listing = board().read(Set.of(id, unknownId()));

        assertThat(listing.cards()).extracting(Card::id).containsExactly(id);
        assertThat(listing.unreadable()).isEmpty();
    }

    @Test
    public void aDeletedCardIsNeitherListedNorRead() {
        String id = add();
        deleteCard(id);

        assertThat(everything().cards()).isEmpty();
        assertThat(board().read(Set.of(id))).isEqualTo(Listing.of(List.of()));
    }

    @Test
    public void anArchivedCardIsReadButNotListed() {
        needs(Extra.ARCHIVING);
        String id = add();

        archiveCard(id);

        assertThat(everything().cards()).isEmpty();
        assertThat(read(id).archived()).isTrue();
    }

    @Test
    public void aCardThatLeftTheScopeSaysSo() {
        String id = add();
        Optional<String> cursor = everything().cursor();
        takeOutOfScope(id);

        assertThat(read(id).inScope()).isFalse();
        assertThat(everything().cards()).noneMatch(Card::inScope);
        if (cursor.isPresent()) {
            assertThat(board().poll(cursor).cards())
                    .extracting(Card::id, Card::inScope)
                    .contains(tuple(id, false));
        }
    }

    @Test
    public void aDeferredCardComesLast() {
        needs(Extra.DEFERRING);
        List<String> ids = List.of(add(), add(), add());

        for (String id : List.of(ids.get(1), ids.get(0), ids.get(2))) {
            board().defer(id);
        }

        assertThat(everything().cards().stream().sorted(Comparator.comparingDouble(Card::position)))
                .extracting(Card::id)
                .containsExactly(ids.get(1), ids.get(0), ids.get(2));
    }

    @Test
    public void aCardInDoneCanBeClosed() {
        needs(Extra.PROGRESS);
        String id = add();
        board().move(id, done());

        assertThat(board().close(id)).isTrue();
        assertThat(board().close(id)).isTrue();
        assertThat(read(id).progress()).isEqualTo(Progress.COMPLETED);
    }

    @Test
    public void aFollowUpIsNotQueuedForWork() {
        String id = add();
        UUID followUpId = UUID.randomUUID();

        board().fileFollowUp(id, followUpId, "Tidy up", "Details");
        List<Card> once = everything().cards();
        board().fileFollowUp(id, followUpId, "Tidy up", "Details");

        assertThat(everything().cards()).hasSameSizeAs(once);
        assertThat(once)
                .filteredOn(card -> card.inScope() && card.column().equals(todo()))
                .extracting(Card::id)
                .containsExactly(id);
    }

    private void needs(Extra extra) {
        assumeFalse(lacks().contains(extra), "this board lacks " + extra);
    }

    private String add() {
        return addCard("A task", "", todo());
    }

    private Listing everything() {
        return board().poll(Optional.empty());
    }

    private Card read(String id) {
        List<Card> cards = board().read(Set.of(id)).cards();
        assertThat(cards).extracting(Card::id).containsExactly(id);
        return cards.get(0);
    }

    private static void assertRejected(Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        ServiceException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(ServiceException.Kind.REJECTED));
    }
}
