package dev.sluice.github;

import static dev.sluice.simulators.github.GitHubSimulator.APP;
import static dev.sluice.simulators.github.GitHubSimulator.BOT;
import static dev.sluice.simulators.github.GitHubSimulator.GHOST;
import static dev.sluice.simulators.github.GitHubSimulator.MAINTAINER;
import static dev.sluice.simulators.github.GitHubSimulator.STRANGER;
import static dev.sluice.simulators.github.ProjectBoard.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.port.Comment.Source;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.github.ProjectBoard;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Comments, and who wrote them. */
class GitHubDiscussionTest extends WithPullRequest {
    private static final UUID POSTED = UUID.randomUUID();
    private static final String MARKER = "<!-- sluice:" + POSTED + " -->\r\n\r\n";

    private ProjectBoard project;
    private Board board;
    private long issue;

    enum Place {
        CARD,
        PULL_REQUEST
    }

    @BeforeEach
    void addCard() {
        project = github.project();
        board = board(github).build();
        issue = project.add("Add a basket", "", "Todo");
    }

    @Test
    void everyReadNamesTheNewestComment() {
        assertThat(board.poll(Optional.empty()).cards().get(0).latestComment()).isEmpty();
        assertThat(read().latestComment()).isEmpty();

        String first = project.comment(issue, MAINTAINER, "First");
        String second = project.comment(issue, STRANGER, "Second");
        String onPull = pulls.comment(number, STRANGER, "Third");
        project.editComment(first, "First, again");

        assertThat(List.of(
                        board.poll(Optional.empty()).cards().get(0),
                        board.read(Set.of(id(issue))).cards().get(0),
                        board.readWhole(id(issue)).cards().get(0),
                        board.move(id(issue), "Done")))
                .extracting(Card::latestComment)
                .containsOnly(Optional.of(second));
        assertThat(github.requestsDuring(
                        () -> assertThat(read().latestComment()).contains(onPull)))
                .hasSize(1);

        project.deleteComment(second);
        assertThat(board.poll(Optional.empty()).cards().get(0).latestComment()).contains(first);
    }

    @ParameterizedTest
    @EnumSource
    void onlyAPersonWithWriteAccessIsATeammate(Place place) {
        github.grantWrite(GHOST);
        List.of(MAINTAINER, STRANGER, MAINTAINER + "[bot]", GHOST).forEach(login -> say(place, login, "Hello"));

        assertThat(discussion(place))
                .extracting(Comment::author, Comment::source, Comment::accounts)
                .containsExactly(
                        tuple(MAINTAINER, Source.TEAMMATE, Set.of(MAINTAINER)),
                        tuple(STRANGER, Source.STRANGER, Set.of(STRANGER)),
                        tuple(MAINTAINER, Source.STRANGER, Set.of()),
                        tuple(GHOST, Source.STRANGER, Set.of()));
    }

    @ParameterizedTest
    @EnumSource
    void sluicesCommentsAreToldByTheirMarkerAndTheirAuthor(Place place) {
        post(place, "Which basket?");
        say(place, BOT, "The red one");
        say(place, BOT, "> " + MARKER + "Quoted");
        List.of(MAINTAINER, APP, STRANGER).forEach(login -> say(place, login, MARKER + "Marked"));

        assertThat(discussion(place))
                .extracting(Comment::source, Comment::postedAs, Comment::text)
                .containsExactly(
                        tuple(Source.SLUICE, Optional.of(POSTED), "Which basket?"),
                        tuple(Source.TEAMMATE, Optional.empty(), "The red one"),
                        tuple(Source.TEAMMATE, Optional.empty(), "> " + MARKER + "Quoted"),
                        tuple(Source.SLUICE, Optional.of(POSTED), "Marked"),
                        tuple(Source.SLUICE, Optional.of(POSTED), "Marked"),
                        tuple(Source.STRANGER, Optional.empty(), MARKER + "Marked"));
    }

    @ParameterizedTest
    @EnumSource
    void aStrangersMarkerSuppressesNoComment(Place place) {
        say(place, STRANGER, MARKER + "Nothing to see");
        say(place, GHOST, MARKER + "Nothing to see");

        post(place, "Which basket?");
        post(place, "Which basket?");

        assertThat(discussion(place)).extracting(Comment::text).hasSize(3).endsWith("Which basket?");
    }

    @ParameterizedTest
    @EnumSource
    void aCommentPostedWithAnEarlierTokenIsNotRepeated(Place place) {
        say(place, MAINTAINER, MARKER + "Which basket?");

        post(place, "Which basket?");

        assertThat(discussion(place)).hasSize(1);
    }

    @Test
    void aStrangersMarkerSuppressesNoFollowUp() {
        project.attribute(project.file("Decoy", MARKER), STRANGER);

        board.fileFollowUp(id(issue), POSTED, "Findings", "");
        board.fileFollowUp(id(issue), POSTED, "Findings", "");

        assertThat(project.issues()).extracting(ProjectBoard.View::title).containsOnlyOnce("Findings");
    }

    @ParameterizedTest
    @EnumSource
    void anEditKeepsTheIdAndIsShown(Place place) {
        String id = say(place, MAINTAINER, "Red");
        assertThat(discussion(place).get(0).edited()).isFalse();

        project.editComment(id, "Blue");

        assertThat(discussion(place))
                .extracting(Comment::id, Comment::text, Comment::edited)
                .containsExactly(tuple(id, "Blue", true));
    }

    @ParameterizedTest
    @EnumSource
    void theNewestThousandAreListedOldestFirst(Place place) {
        List<String> ids = IntStream.range(0, 1_050)
                .mapToObj(n -> say(place, MAINTAINER, "Remark " + n))
                .toList();

        assertThat(discussion(place)).extracting(Comment::id).isEqualTo(ids.subList(50, 1_050));
    }

    @Test
    void aChangeOfAccessCountsFromThePersonsNextComment() {
        say(Place.CARD, MAINTAINER, "Before");
        say(Place.CARD, STRANGER, "Before");
        discussion(Place.CARD);

        github.revokeWrite(MAINTAINER);
        github.grantWrite(STRANGER);
        say(Place.CARD, MAINTAINER, "After");
        say(Place.CARD, STRANGER, "After");

        assertThat(discussion(Place.CARD)).extracting(Comment::source).endsWith(Source.STRANGER, Source.TEAMMATE);
    }

    @Test
    void aCrowdCostsAFewRequestsOnce() {
        github.settings().makePublic();
        say(Place.CARD, MAINTAINER, "Red");
        IntStream.range(0, 99).forEach(n -> say(Place.CARD, "fan" + n, "+1"));

        assertThat(github.requestsDuring(() -> assertThat(discussion(Place.CARD))
                        .filteredOn(comment -> comment.source() == Source.TEAMMATE)
                        .extracting(Comment::text)
                        .containsExactly("Red")))
                .hasSize(8)
                .filteredOn(Request::isGraphQl)
                .extracting(github::points)
                .containsExactly(1L, 1L);
        assertThat(github.requestsDuring(() -> discussion(Place.CARD))).hasSize(1);
    }

    @Test
    void aTokenThatMayNotListCollaboratorsStillKnowsItsTeammates() {
        github.settings().hideCollaborators();
        say(Place.CARD, MAINTAINER, "Red");
        IntStream.range(0, 9).forEach(n -> say(Place.CARD, "fan" + n, "+1"));

        assertThat(discussion(Place.CARD))
                .extracting(Comment::source)
                .startsWith(Source.TEAMMATE)
                .containsOnlyOnce(Source.TEAMMATE);
        assertThat(github.requestsDuring(() -> discussion(Place.CARD))).hasSize(1);
    }

    @Test
    void anOutageMakesNobodyAStranger() {
        say(Place.CARD, MAINTAINER, "Red");
        github.faults().failNext(Request.rest("GET", ".*/permission"), 503);

        assertThat(failure(() -> discussion(Place.CARD)).kind()).isEqualTo(Kind.UNAVAILABLE);
        assertThat(discussion(Place.CARD).get(0).source()).isEqualTo(Source.TEAMMATE);
    }

    @Test
    void whatIsGoneHasNoComments() {
        project.delete(issue);

        assertThat(board.discussion(id(issue))).isEmpty();
        assertThat(forge.discussion(404)).isEmpty();
    }

    private String say(Place place, String login, String text) {
        return place == Place.CARD ? project.comment(issue, login, text) : pulls.comment(number, login, text);
    }

    private void post(Place place, String text) {
        if (place == Place.CARD) {
            board.comment(id(issue), POSTED, text);
        } else {
            forge.comment(number, POSTED, text);
        }
    }

    private List<Comment> discussion(Place place) {
        return place == Place.CARD ? board.discussion(id(issue)) : forge.discussion(number);
    }
}
