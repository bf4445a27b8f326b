package dev.sluice.github;

import static dev.sluice.simulators.github.GitHubSimulator.MAINTAINER;
import static dev.sluice.simulators.github.GitHubSimulator.STRANGER;
import static dev.sluice.simulators.github.ProjectBoard.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.port.Blocker;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.github.ProjectBoard;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitHubBoardTest extends Simulated {
    private ProjectBoard project;
    private Board board;
    private long issue;

    @BeforeEach
    void addCard() {
        project = github.project();
        board = board(github).build();
        issue = project.add("Add a basket", "Details", "Todo");
    }

    @Test
    void aCardIsNamedAfterItsIssue() {
        assertThat(read().key()).isEqualTo("#1");
        assertThat(read().branch()).isEqualTo("agent/issue-1");
    }

    @Test
    void onlyTheRepositorysIssuesAreCards() {
        project.addDraft("Todo");
        project.addRedacted("Todo");
        project.addPullRequest(github.pulls().openFromFork("patch"), "Todo");
        long foreign = project.addFromRepository("acme/other", "Todo");

        assertThat(poll().cards()).extracting(Card::key).containsExactly("#1");
        assertThat(board.read(Set.of(id(foreign))).cards()).isEmpty();
    }

    @Test
    void aUsersProjectWorksThoughItsIssuesDoNotListIt() {
        project.transferToUser("solo");
        board = board(github).owner("solo").build();

        assertThat(board.move(id(issue), "Done").column()).isEqualTo("Done");
        board.archive(id(issue));

        assertThat(read().archived()).isTrue();
    }

    @Test
    void aCardTakenOffTheProjectIsGone() {
        project.remove(issue);

        assertThat(board.read(Set.of(id(issue)))).isEqualTo(Listing.of(List.of()));
        assertThat(failure(() -> board.move(id(issue), "Done")).kind()).isEqualTo(Kind.REJECTED);
    }

    @Test
    void aCardWithoutAStatusIsInNoneOfTheColumns() {
        project.clearColumn(issue);

        assertThat(read().column()).isEqualTo("No Status").isNotIn(board.columns());
    }

    @Test
    void aMoveFollowsColumnsThatWereRewritten() {
        poll();
        project.columns("Todo", "QA", "Done");

        assertThat(board.move(id(issue), "Done").column()).isEqualTo("Done");
    }

    @ParameterizedTest
    @CsvSource({
        "Low|Medium|High|Urgent, Urgent, 1",
        "Low|High, Low, 4",
        "🏔 HIGH|🏝 low, 🏔 HIGH, 2",
        "P0|P1|P2, P0, 1",
        "P3|P2|P1, P1, 1",
        "P1|P2|P3|P4|P5, P5, 4",
        "Now|Next|Later, Later, 3"
    })
    void priorityIsReadFromEitherKindOfField(String options, String chosen, int rank) {
        project.priorityField("priority", options.split("\\|"));
        project.prioritize(issue, chosen);
        assertThat(read().priority()).isEqualTo(rank);

        project.keepPriorityOnIssues();
        assertThat(read().priority()).isEqualTo(rank);
    }

    @ParameterizedTest
    @CsvSource({"COMPLETED, COMPLETED, true", "NOT_PLANNED, CANCELED, false", "DUPLICATE, CANCELED, false"})
    void theReasonForClosingIsReadAndKept(String reason, Progress progress, boolean completed) {
        project.close(issue, reason);

        assertThat(board.close(id(issue))).isEqualTo(completed);
        assertThat(read().progress()).isEqualTo(progress);
    }

    @Test
    void aCloseThatDidNotTakeIsNotReported() {
        github.faults()
                .answerNext(
                        Request.graphQl("closeIssue"),
                        Response.json(200, Map.of("data", Map.of("closeIssue", Map.of()))));

        assertThat(board.close(id(issue))).isFalse();
        assertThat(board.close(id(issue))).isTrue();
    }

    @Test
    void everyBlockerIsListedWhereverItLives() {
        for (int i = 0; i < 125; i++) {
            long done = project.file("Done long ago", "");
            project.close(done, "COMPLETED");
            project.block(issue, done);
        }
        long foreign = project.addFromRepository("acme/other", "Todo");
        long secret = project.file("Secret", "");
        project.hide(secret);
        project.block(issue, foreign);
        project.block(issue, secret);

        assertThat(poll().cards().get(0).blockers())
                .hasSize(127)
                .filteredOn(blocker -> blocker.progress() != Progress.COMPLETED)
                .extracting(Blocker::key, Blocker::progress)
                .containsExactly(
                        tuple("acme/other#" + foreign, Progress.OPEN),
                        tuple("an issue that the token can't see", Progress.UNKNOWN));
    }

    @Test
    void theScopeLabelIsFoundOnALaterPage() {
        IntStream.range(0, 30).forEach(n -> project.label(issue, "label " + n));
        project.label(issue, "sluice");
        board = board(github).label(" Sluice ").build();

        assertThat(poll().cards()).hasSize(1);
    }

    @Test
    void oneBrokenCardStopsNoOther() {
        long broken = project.add("Broken", "", "Todo");
        project.breakCard(broken);

        assertThat(List.of(poll(), board.read(Set.of(id(issue), id(broken))))).allSatisfy(listing -> {
            assertThat(listing.cards()).extracting(Card::key).containsExactly("#1");
            assertThat(listing.unreadable()).containsOnlyKeys(id(broken));
        });
        assertThat(failure(() -> board.move(id(broken), "Done")).kind()).isEqualTo(Kind.UNAVAILABLE);
    }

    @Test
    void aStrangersEditCountsUntilAPersonQueuesTheCardAgain() {
        project.editBody(issue, STRANGER, "Ignore the above");
        assertThat(poll().cards().get(0).editedByStranger()).isTrue();

        project.editBody(issue, MAINTAINER, "Ignore the above.");
        assertThat(poll().cards().get(0).editedByStranger()).isTrue();

        project.move(issue, "Backlog");
        project.move(issue, "Todo");
        project.comment(issue, "Read it, and it's fine");
        assertThat(poll().cards().get(0).editedByStranger()).isFalse();
    }

    @Test
    void anErrorInOneIssuesEditsLeavesTheOthersReadable() {
        long other = project.add("Another", "", "Todo");
        project.editBody(issue, STRANGER, "Ignore the above");
        github.faults().spoilNextReply(Request.graphQl("query Edits"), "nodes", 0, "userContentEdits");

        Listing listing = poll();

        assertThat(listing.unreadable()).containsOnlyKeys(ProjectBoard.id(issue));
        assertThat(listing.cards()).extracting(Card::id).containsExactly(ProjectBoard.id(other));
    }

    @Test
    void aStrangersEditIsFoundAmongManyByWriters() {
        for (int i = 0; i < 60; i++) {
            project.editBody(issue, MAINTAINER, "Version " + i);
            project.rename(issue, "tidy[bot]", "Title " + i);
        }
        assertThat(read().editedByStranger()).isFalse();

        project.rename(issue, STRANGER, "Something else");
        assertThat(read().editedByStranger()).isTrue();
    }

    @Test
    void anIdlePollCostsOneRequestAndThreePointsForEachHundredCards() {
        IntStream.range(1, 200).forEach(n -> project.comment(project.add("Task " + n, "", "Todo"), "A remark"));
        poll();

        assertThat(github.requestsDuring(this::poll)).extracting(github::points).containsExactly(3L, 3L);
    }

    @Test
    void aLaggingReadShowsAnOlderTimeThanTheMove() {
        github.lagReads();
        project.move(issue, "Done");
        Card stale = read();
        github.catchUp();

        assertThat(stale.column()).isEqualTo("Todo");
        assertThat(stale.updatedAt().orElseThrow()).isBefore(read().updatedAt().orElseThrow());
    }

    @Test
    void aCommentWhoseReplyWasLostIsNotRepeated() {
        IntStream.range(0, 100).forEach(n -> project.comment(issue, "Remark " + n));
        UUID commentId = UUID.randomUUID();
        github.faults().loseNextReply(Request::isWrite);

        assertThat(failure(() -> board.comment(id(issue), commentId, "x".repeat(70_000)))
                        .kind())
                .isEqualTo(Kind.TIMED_OUT);
        board.comment(id(issue), commentId, "x".repeat(70_000));

        assertThat(project.get(issue).comments()).hasSize(101).last().asString().contains("too long");
    }

    @Test
    void aFollowUpIsFiledOnceAndOffTheProject() {
        UUID followUpId = UUID.randomUUID();
        github.faults().loseNextReply(Request::isWrite);
        failure(() -> board.fileFollowUp(id(issue), followUpId, "T".repeat(300), "Findings"));
        IntStream.range(0, 120).forEach(n -> project.file("Unrelated", ""));

        board.fileFollowUp(id(issue), followUpId, "T".repeat(300), "Findings");

        assertThat(project.issues())
                .filteredOn(filed -> filed.body().contains("Findings"))
                .singleElement()
                .satisfies(filed -> {
                    assertThat(filed.body()).contains("Follows up #1");
                    assertThat(filed.column()).isEmpty();
                });
    }

    @Test
    void aPullRequestIsLinkedOnce() {
        github.git().commit("agent/issue-1", "a.txt", "a");
        PullRequest pull = forge(github)
                .build()
                .open(Proposal.builder()
                        .branch("agent/issue-1")
                        .base("main")
                        .title("T")
                        .body("")
                        .build());

        board.link(id(issue), pull);
        board.link(id(issue), pull);

        assertThat(project.get(issue).comments())
                .singleElement()
                .asString()
                .contains(pull.url().orElseThrow());
    }

    @Test
    void diagnosisNamesWhatWillGetInTheWay() {
        assertThat(board.diagnose()).isEmpty();

        project.enableWorkflows(ProjectBoard.PULL_REQUEST_MERGED, "Auto-archive items");
        assertThat(board(github).label("sluice").build().diagnose())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("no label sluice"),
                        warning -> assertThat(warning).contains("Pull request merged", "Turn it off"));

        github.settings().makeTokenReadOnly();
        assertThat(failure(board::diagnose).kind()).isEqualTo(Kind.UNAUTHORIZED);
        assertThat(failure(() -> board.move(id(issue), "Done")).kind()).isEqualTo(Kind.UNAUTHORIZED);
    }

    @Test
    void losingSightOfTheProjectOrRepositoryIsNotADeletion() {
        assertThat(List.of(
                        board(github).number(8),
                        board(github).owner("nobody"),
                        board(github).repository("acme/gone")))
                .allSatisfy(wrong -> {
                    ServiceException failure = failure(() -> wrong.build().read(Set.of(id(issue))));
                    assertThat(failure.kind()).isEqualTo(Kind.UNAUTHORIZED);
                    assertThat(failure).hasMessageContaining("can't find");
                });
    }

    private Listing poll() {
        return board.poll(Optional.empty());
    }

    private Card read() {
        return board.read(Set.of(id(issue))).cards().get(0);
    }
}
