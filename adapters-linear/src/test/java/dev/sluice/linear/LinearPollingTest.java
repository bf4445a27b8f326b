package dev.sluice.linear;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.simulators.linear.Person;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinearPollingTest extends OnLinear {
    @ParameterizedTest
    @ValueSource(ints = {0, 100, 10_000})
    void anIdlePollCostsOneRequestEvenJustAfterAnImport(int tickets) {
        linear.importIssues(tickets, "Todo");
        Listing first = everything();
        assertThat(first.cards()).hasSize(tickets);
        assertThat(linear.requestCount()).isLessThanOrEqualTo(tickets / 250 + 4);

        assertIdle(first.cursor());
        clock.advance(Duration.ofMinutes(30));
        assertIdle(first.cursor());
    }

    @Test
    void anImportBetweenPollsIsListedWholeAndThenCostsNothing() {
        linear.add("Old", "Todo");
        Optional<String> cursor = everything().cursor();
        clock.advance(Duration.ofHours(1));
        List<String> imported = linear.importIssues(600, "Todo");

        Listing changes = board.poll(cursor);

        assertThat(changes.cards()).extracting(Card::id).containsAll(imported);
        assertIdle(changes.cursor());
    }

    @Test
    void anIssueWithManyRelationsDoesNotMakeIdlePollsDearer() {
        List<String> others = linear.importIssues(8, "Todo");
        String id = linear.add("Popular", "Todo");
        others.forEach(other -> linear.relate(other, "related", id));

        assertIdle(everything().cursor());
    }

    @Test
    void aPollLeavesOutWhatChangedLongBeforeItsCursor() {
        linear.add("Old", "Todo");
        clock.advance(Duration.ofHours(1));
        String recent = linear.add("Recent", "Todo");
        Optional<String> cursor = everything().cursor();
        linear.move(recent, "Backlog");

        assertThat(board.poll(cursor).cards()).extracting(Card::id).containsExactly(recent);
    }

    @Test
    void aChangeThatBecomesVisibleAfterALaterOneIsSeen() {
        String late = linear.add("Late", "Todo");
        clock.advance(Duration.ofHours(1));
        linear.add("Later", "Todo");
        Optional<String> cursor = everything().cursor();
        linear.moveAsOf(clock.instant().minusSeconds(30), late, "Backlog");

        assertThat(board.poll(cursor).cards())
                .extracting(Card::id, Card::column)
                .contains(tuple(late, "Backlog"));
    }

    @Test
    void aChangeMadeWhileThePagesAreReadFallsToTheNextPoll() throws Exception {
        List<String> ids = linear.importIssues(300, "Todo");
        String onFirstPage = ids.get(299);
        String onSecondPage = ids.get(0);
        var hold = linear.faults().holdNextRequest(request -> request.body().contains("\"after\":"));
        var listing = CompletableFuture.supplyAsync(this::everything);
        hold.awaitArrival();
        linear.move(onFirstPage, "Backlog");
        clock.advance(Duration.ofMinutes(10));
        linear.move(onSecondPage, "Backlog");
        hold.release();

        assertThat(board.poll(listing.get().cursor()).cards())
                .extracting(Card::id, Card::column)
                .contains(tuple(onFirstPage, "Backlog"));
    }

    @Test
    void aLaggingReplicaDelaysAChangeButDoesNotLoseIt() {
        String id = linear.add("A task", "Todo");
        Optional<String> cursor = everything().cursor();
        linear.lagReads();
        Card written = board.move(id, "In Progress");
        clock.advance(Duration.ofMinutes(30));

        assertThat(read(id).updatedAt().orElseThrow())
                .isBefore(written.updatedAt().orElseThrow());
        cursor = board.poll(cursor).cursor();
        linear.catchUp();
        assertThat(board.poll(cursor).cards()).containsExactly(written);
    }

    @Test
    void aCursorServesAnotherInstanceButNotAnotherScope() {
        String id = linear.add("A task", "Todo");
        Optional<String> cursor = everything().cursor();

        assertThat(builder(linear).label("sluice").build().poll(cursor).cards()).isEmpty();
        assertThat(builder(linear).build().poll(cursor).cards())
                .extracting(Card::id)
                .containsExactly(id);
    }

    @Test
    void aPollSeesArchivingAndTheTrash() {
        List<String> ids = linear.importIssues(2, "Todo");
        Optional<String> cursor = everything().cursor();
        linear.archive(ids.get(0));
        linear.trash(ids.get(1));

        assertThat(board.poll(cursor).cards()).hasSize(2).allMatch(Card::archived);
        assertThat(everything().cards()).isEmpty();
    }

    @Test
    void aFailedPageFailsTheWholeListing() {
        linear.importIssues(300, "Todo");
        linear.faults().failNext(request -> request.body().contains("\"after\":"), 500);

        assertThat(failure(this::everything).kind()).isEqualTo(ServiceException.Kind.UNAVAILABLE);
    }

    @Test
    void aPollListsEachCardThatWasCommentedOnAndThenCostsOneRequestAgain() {
        List<String> ids = linear.importIssues(60, "Todo");
        linear.unlabel(ids.get(0), LinearSimulator.LABEL);
        clock.advance(Duration.ofHours(1));
        String recent = linear.add("Recent", "Todo");
        Optional<String> cursor = everything().cursor();
        linear.comment(ids.get(0), Person.MEMBER, "Out of scope");
        assertIdle(cursor);

        List<String> comments = ids.subList(1, 41).stream()
                .map(id -> linear.replyTo(id, linear.comment(id, Person.MEMBER, "One"), Person.MEMBER, "Two"))
                .toList();
        Listing changes = board.poll(cursor);

        assertThat(changes.cards())
                .filteredOn(card -> !card.id().equals(recent))
                .extracting(card -> card.latestComment().orElseThrow())
                .containsExactlyInAnyOrderElementsOf(comments);
        assertIdle(changes.cursor());
        assertIdle(everything().cursor());
    }

    @Test
    void aCommentOnAnIssueThatChangedCostsNoMore() {
        String id = linear.add("A task", "Todo");
        Optional<String> cursor = everything().cursor();
        linear.move(id, "Backlog");
        linear.comment(id, Person.MEMBER, "Later");

        assertThat(linear.requestsDuring(
                        () -> assertThat(board.poll(cursor).cards()).hasSize(1)))
                .hasSize(1);
    }

    @Test
    void aCardThatIsOlderThanACommentInTheSameReplyIsReadAgain() {
        String id = linear.add("A task", "Todo");
        Optional<String> cursor = everything().cursor();
        String comment = linear.comment(id, Person.MEMBER, "Just now");
        String now = clock.instant().toString();
        var stale = Map.of("id", id, "updatedAt", now, "comments", Map.of("nodes", List.of()));
        var newest = Map.of("id", comment, "issueId", id, "createdAt", now);
        var data = Map.of("issues", Map.of("nodes", List.of(stale)), "comments", Map.of("nodes", List.of(newest)));
        linear.faults().answerNext(request -> true, Response.json(200, Map.of("data", data)));

        assertThat(board.poll(cursor).cards()).extracting(Card::latestComment).containsExactly(Optional.of(comment));
    }

    @Test
    void anUnreadableIssueHidesNoComment() {
        String id = linear.add("A task", "Todo");
        clock.advance(Duration.ofHours(1));
        linear.failField(linear.add("Unreadable", "Todo"), "title");
        Optional<String> cursor = everything().cursor();
        String comment = linear.comment(id, Person.MEMBER, "Hello");

        assertThat(board.poll(cursor).cards()).extracting(Card::latestComment).containsExactly(Optional.of(comment));
    }

    @Test
    void aCursorFromBeforeCardsHadCommentsCausesOneFullListing() {
        linear.add("Old", "Todo");
        clock.advance(Duration.ofHours(1));
        linear.add("Recent", "Todo");

        Listing listing = board.poll(everything().cursor().map(cursor -> cursor.replace("linear2 ", "linear1 ")));

        assertThat(listing.cards()).hasSize(2);
        assertIdle(listing.cursor());
    }

    private void assertIdle(Optional<String> cursor) {
        int before = linear.requestCount();
        Listing idle = board.poll(cursor);

        assertThat(linear.requestCount() - before).isEqualTo(1);
        assertThat(idle.cards()).isEmpty();
        assertThat(idle.cursor()).isEqualTo(cursor);
    }
}
