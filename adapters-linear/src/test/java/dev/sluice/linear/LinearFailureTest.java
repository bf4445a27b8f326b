package dev.sluice.linear;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.adapters.internal.Http;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.linear.LinearSimulator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinearFailureTest extends OnLinear {
    private final String id = linear.add("A task", "Todo");

    @BeforeEach
    void learnTheTeam() {
        board.columns();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lin_api_simulated\r\n",
                "Bearer lin_api_simulated",
                "lin_oauth_simulated",
                "bearer lin_oauth_simulated"
            })
    void eachKindOfTokenIsSentInItsOwnForm(String token) {
        assertThat(builder(linear).token(token).build().columns()).contains("Todo");
    }

    @Test
    void aBadTokenSaysHowToMendItWithoutQuotingIt() {
        ServiceException failure =
                failure(() -> builder(linear).token("lin_api_wrong").build().diagnose());

        assertThat(failure.kind()).isEqualTo(Kind.UNAUTHORIZED);
        assertThat(failure).hasMessageContaining("board.token").hasMessageNotContaining("lin_api_wrong");
    }

    @Test
    void aResetAnHourAheadIsNotBelieved() {
        linear.faults().rateLimit(Duration.ofSeconds(20));

        ServiceException failure = failure(() -> board.move(id, "Done"));

        assertThat(failure.kind()).isEqualTo(Kind.RATE_LIMITED);
        assertThat(failure.retryAfter()).isEmpty();
    }

    @Test
    void aNearResetOfTheSpentLimitIsBelieved() {
        answerNext(error(400, "code", "RATELIMITED", "Limited")
                .header("X-RateLimit-Requests-Remaining", 12)
                .header("X-RateLimit-Requests-Reset", clock.millis() + 200_000)
                .header("X-RateLimit-Complexity-Remaining", 0)
                .header("X-RateLimit-Complexity-Reset", clock.millis() + 45_000));

        assertThat(failure(this::everything).retryAfter()).contains(Duration.ofSeconds(45));
    }

    @Test
    void retryAfterIsObeyed() {
        linear.limitWith429();
        linear.faults().rateLimit(Duration.ofSeconds(20));

        assertThat(failure(this::everything).retryAfter()).contains(Duration.ofSeconds(20));
    }

    @ParameterizedTest
    @CsvSource({
        "200, type, ratelimited, Slow down, RATE_LIMITED",
        "200, type, authentication error, Who?, UNAUTHORIZED",
        "400, code, FORBIDDEN, Invalid scope: write required, UNAUTHORIZED",
        "200, code, FORBIDDEN, Not your team, REJECTED",
        "200, code, INPUT_ERROR, Entity not found: Issue, REJECTED",
        "200, code, INTERNAL_ERROR, Oops, TIMED_OUT",
        "500, code, INTERNAL_SERVER_ERROR, Oops, TIMED_OUT"
    })
    void anErrorInAWriteIsReadWhateverItsStatus(int status, String field, String code, String message, Kind kind) {
        answerNext(error(status, field, code, message));

        assertThat(failure(() -> board.comment(id, UUID.randomUUID(), "Hello")).kind())
                .isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource({"200, USAGE_LIMIT_EXCEEDED", "400, INVALID_INPUT", "500, INTERNAL_ERROR", "401, AUTHENTICATION_ERROR"})
    void theReasonThatLinearWordsForPeopleIsShown(int status, String code) {
        var extensions = Map.of("code", code, "userPresentableMessage", "The workspace is over its limit.");
        answerNext(Response.json(
                status, Map.of("errors", List.of(Map.of("message", "Refused", "extensions", extensions)))));

        assertThat(failure(() -> board.comment(id, UUID.randomUUID(), "Hello")))
                .hasMessageContaining("Refused: The workspace is over its limit.");
    }

    @Test
    void aCommentWhoseReplyWasLostIsNotDoubled() {
        UUID comment = UUID.randomUUID();
        linear.faults().loseNextReply(Request::isWrite);

        assertThat(failure(() -> board.comment(id, comment, "Hello")).kind()).isEqualTo(Kind.TIMED_OUT);
        board.comment(id, comment, "Hello");
        answerNext(error(400, "code", "INPUT_ERROR", "conflict on insert of Comment"));
        board.comment(id, comment, "Hello");

        assertThat(linear.comments(id)).singleElement().asString().startsWith("Hello");
    }

    @Test
    void aMoveThatTimedOutMayStillLand() {
        Board impatient = builder(linear).timeout(Duration.ofSeconds(1)).build();
        impatient.columns();
        var hold = linear.faults().holdNextRequest(Request::isWrite);

        assertThat(failure(() -> impatient.move(id, "Done")).kind()).isEqualTo(Kind.TIMED_OUT);
        hold.awaitArrival();
        hold.release();

        assertThat(linear.column(id)).isEqualTo("Done");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<html>Sign in to the network</html>",
                "{\"data\": {}}",
                "{\"data\": {\"issues\": {\"nodes\": []}}, \"errors\": [{\"message\": \"Partly failed\"}]}"
            })
    void aReplyThatIsNotWholeNeverPassesForDeletion(String body) {
        answerNext(Response.text(200, body));

        assertThat(failure(() -> board.read(Set.of(id))).kind()).isEqualTo(Kind.UNAVAILABLE);
    }

    @Test
    void oneMalformedIssueIsReportedAndTheOthersAreRead() {
        String sound = """
                "identifier": "ENG-1", "title": "A task", "url": "u", "inverseRelations": {"nodes": []},
                "children": {"nodes": []},
                "createdAt": "2030-01-01T00:00:00.000Z", "updatedAt": "2030-01-01T00:00:00.000Z"
                """;
        answerNext(Response.text(200, """
                {"data": {"issues": {"nodes": [
                  {"id": "bad", %s}, {"id": "good", %s, "state": {"name": "Todo", "type": "unstarted"}}
                ]}}}""".formatted(sound, sound)));

        Listing listing = board.read(Set.of(id));

        assertThat(listing.cards()).extracting(Card::id).containsExactly("good");
        assertThat(listing.unreadable()).containsOnlyKeys("bad");
    }

    /** A description may be null, so its error leaves the rest of the reply. A title's takes all the data with it. */
    @ParameterizedTest
    @ValueSource(strings = {"description", "title"})
    void anErrorInOneIssuesFieldLeavesTheOthersReadable(String field) {
        Optional<String> cursor = everything().cursor();
        String bad = linear.add("Bad", "Todo");
        String good = linear.add("Good", "Todo");
        linear.failField(bad, field);

        assertThat(List.of(everything(), board.poll(cursor), board.read(Set.of(id, bad, good))))
                .allSatisfy(listing -> {
                    assertThat(listing.cards())
                            .extracting(Card::id)
                            .contains(good)
                            .doesNotContain(bad);
                    assertThat(listing.unreadable()).containsOnlyKeys(bad);
                    assertThat(listing.unreadable().get(bad)).contains("Internal server error");
                });
    }

    @Test
    void nobodyMissesTheDescriptionOfAnIssueOutOfScope() {
        linear.unlabel(id, LinearSimulator.LABEL);
        linear.failField(id, "description");

        assertThat(read(id).inScope()).isFalse();
    }

    @Test
    void aWrongEndpointIsNamed() {
        ServiceException failure =
                failure(() -> builder(linear).endpoint(linear.address()).build().columns());

        assertThat(failure.kind()).isEqualTo(Kind.UNAVAILABLE);
        assertThat(failure).hasMessageContaining("board.endpoint");
    }

    @Test
    void theSimulatorRefusesAQueryPastTheComplexityCap() {
        var api = new GraphQl(Http.to("Linear").header("Authorization", LinearSimulator.TOKEN), linear.endpoint());

        var result = api.send("{ issues(first: 250) { nodes { labels { nodes { id } } } } }", Map.of());

        assertThat(result.messages()).isEqualTo("Query too complex");
        assertThat(result.errors().toString()).contains("Complexity: 14251.");
    }

    private void answerNext(Response response) {
        linear.faults().answerNext(request -> true, response);
    }

    private static Response error(int status, String field, String code, String message) {
        return Response.json(
                status, Map.of("errors", List.of(Map.of("message", message, "extensions", Map.of(field, code)))));
    }
}
