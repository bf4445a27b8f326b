package dev.sluice.github;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Attachment;
import dev.sluice.port.Board;
import dev.sluice.port.Comment;
import dev.sluice.port.Forge;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.ManualClock;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.github.InstalledApp;
import dev.sluice.simulators.github.ProjectBoard;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The board and the forge as a GitHub App. */
class GitHubAppTest extends Simulated {
    private static final String BRANCH = "agent/issue-1";
    private static final Predicate<Request> ISSUING = Request.rest("POST", ".*/access_tokens");

    private InstalledApp app;
    private Forge forge;
    private Board board;

    @BeforeEach
    void connect() {
        app = github.app();
        forge = appForge().build();
        board = appBoard().build();
    }

    @Test
    void buildingMakesNoCallAndATokenServesUntilItsLastMinutes() {
        assertThat(forge.quota()).isEqualTo(board.quota());
        assertThat(forge.secrets()).contains(InstalledApp.privateKey());
        assertThat(github.requests()).isEmpty();

        poll();
        clock.advance(ofMinutes(54));
        assertThat(github.requestsDuring(this::poll)).hasSize(1);

        clock.advance(ofMinutes(2));
        poll();
        assertThat(app.tokens()).hasSize(2);
    }

    @Test
    void aDaysTokensAreAllSecretsUnderOneQuota() {
        Optional<String> quota = forge.quota();
        long number = openPullRequest();

        for (int hour = 0; hour < 24; hour++) {
            forge.addLabel(number, "hour " + hour);
            clock.advance(Duration.ofHours(1));
        }

        assertThat(app.tokens()).hasSize(24);
        assertThat(forge.secrets()).containsAll(app.tokens());
        assertThat(forge.quota()).isEqualTo(quota);
    }

    @Test
    void gitGetsATokenThatOutlastsItsLongestRun() {
        for (int i = 0; i < 12; i++) {
            String token = gitToken();
            clock.advance(ofMinutes(31));
            assertThat(app.accepts(token)).isTrue();
            clock.advance(ofMinutes(-24));
        }
        assertThat(app.tokens()).hasSize(3);
    }

    @Test
    void aRevokedTokenIsReplacedWithinTheCall() {
        long number = openPullRequest();
        poll();

        revoke();
        forge.comment(number, UUID.randomUUID(), "Once");
        revoke();
        poll();
        revoke();

        assertThat(app.accepts(gitToken())).isTrue();
        assertThat(github.pulls().get(number).comments()).hasSize(1);
        assertThat(app.tokens()).hasSize(4);
    }

    @Test
    void aNewTokenThatHasNotSpreadIsAnOutageAndIsKept() {
        app.delayNewTokens(Duration.ofSeconds(5));

        assertThat(List.of(failure(this::poll), failure(this::gitToken)))
                .allMatch(failure -> failure.kind() == Kind.UNAVAILABLE);

        clock.advance(Duration.ofSeconds(5));
        poll();
        assertThat(app.tokens()).hasSize(1);
    }

    @Test
    void whileNoTokenIsIssuedTheOldOneServesOutItsTime() {
        String token = gitToken();
        clock.advance(ofMinutes(57));
        github.faults().outage(ofMinutes(10));
        assertThat(gitToken()).isEqualTo(token);

        clock.advance(ofMinutes(3));
        assertThat(failure(this::gitToken).kind()).isEqualTo(Kind.UNAVAILABLE);
    }

    @ParameterizedTest
    @CsvSource({"500, UNAVAILABLE", "429, RATE_LIMITED", "422, UNAUTHORIZED", "302, UNAUTHORIZED", "201, UNAVAILABLE"})
    void aFailureToRenewNeverRejectsAWrite(int status, Kind kind) {
        long number = openPullRequest();
        github.faults().answerNext(ISSUING, Response.json(status, Map.of()));

        assertThat(failure(() -> forge.addLabel(number, "ready")).kind()).isEqualTo(kind);

        forge.addLabel(number, "ready");
    }

    @ParameterizedTest
    @CsvSource({"key, private key", "installation, install the app", "suspension, suspended"})
    void aRefusalNamesItsCauseAndPassesOnceThatIsMended(String fault, String advice) {
        poll();
        clock.advance(Duration.ofHours(1));
        set(fault, true);

        ServiceException failure = failure(this::poll);
        assertThat(failure.kind()).isEqualTo(Kind.UNAUTHORIZED);
        assertThat(failure).hasMessageContaining(advice);

        set(fault, false);
        poll();
    }

    @Test
    void aReplyThatQuotesTheJwtOrTheTokenLosesIt() {
        String token = gitToken();
        github.faults().answerNext(Request::isGraphQl, Response.text(500, "Bearer " + token));
        assertThat(failure(this::poll)).hasMessageContaining("Bearer").hasMessageNotContaining(token);

        String jwt = github.requests().get(0).header("Authorization").orElseThrow();
        github.faults().answerNext(ISSUING, Response.text(500, jwt));
        assertThat(failure(board::columns)).hasMessageContaining("Bearer").hasMessageNotContaining("eyJ");
    }

    /** The simulator's server always sends the real date, so this one runs on the real clock. */
    @ParameterizedTest
    @ValueSource(ints = {-180, -10, 2, 180})
    void aClockThatIsOffIsAllowedFor(int minutes, @TempDir Path folder) {
        stop(github);
        github = GitHubSimulator.in(folder, Clock.systemUTC());
        ManualClock off = new ManualClock();
        off.advance(Duration.between(off.instant(), github.clock().instant()).plusMinutes(minutes));
        forge = appForge().clock(off).build();

        poll();
        off.advance(ofMinutes(54));

        assertThat(github.requestsDuring(this::poll)).hasSize(1);
    }

    @Test
    void itWorksOnEnterpriseAndAfterARename() {
        github.beEnterprise();
        github.settings().rename("acme/store");

        assertThat(appForge().build().diagnose()).isEmpty();
        assertThat(appBoard().build().columns()).contains("Todo");
    }

    @Test
    void missingPermissionsAreNamedBeforeAnyWork() {
        app.grant("contents", "read");
        app.withdraw("checks");
        app.withdraw("organization_projects");

        assertThat(List.of(failure(forge::diagnose), failure(this::poll))).allSatisfy(failure -> {
            assertThat(failure.kind()).isEqualTo(Kind.UNAUTHORIZED);
            assertThat(failure).hasMessageContaining("Contents (read and write), Checks (read).");
        });
        assertThat(failure(board::diagnose)).hasMessageContaining("Projects").hasMessageNotContaining("Contents");
        assertThat(app.tokens()).isEmpty();
    }

    @Test
    void aDiagnosisTakesUpANewPermission() {
        app.grant("actions", "read");
        assertThat(forge.diagnose()).singleElement().asString().contains("Actions");
        assertThat(forge.diagnose()).hasSize(1);
        assertThat(app.tokens()).hasSize(1);

        app.grant("actions", "write");

        assertThat(forge.diagnose()).isEmpty();
        assertThat(app.tokens()).hasSize(2);
    }

    @Test
    void onlyTheOrganizationsOwnProjectCanBeReached() {
        assertThat(board.diagnose()).isEmpty();
        assertThat(failure(appBoard().owner("someone").build()::columns)).hasMessageContaining("a token");

        app.installOnUser();

        assertThat(failure(board::diagnose)).hasMessageContaining("never a user's");
        assertThat(forge.diagnose()).isEmpty();
    }

    @Test
    void itKnowsItsOwnCommentsAndANamesakesAreAStrangers() {
        long number = openPullRequest();
        String card = ProjectBoard.id(github.project().add("T", "", "Todo"));
        UUID id = UUID.randomUUID();

        for (int repeat = 0; repeat < 2; repeat++) {
            forge.comment(number, id, "Reviewed");
            board.comment(card, id, "Started");
            clock.advance(Duration.ofHours(1));
        }
        github.pulls()
                .comment(
                        number,
                        InstalledApp.LOGIN.replace("[bot]", ""),
                        github.pulls().get(number).comments().get(0));

        assertThat(board.discussion(card)).extracting(Comment::source).containsExactly(Comment.Source.SLUICE);
        assertThat(forge.discussion(number))
                .extracting(Comment::source)
                .containsExactly(Comment.Source.SLUICE, Comment.Source.STRANGER);
    }

    @Test
    void imagesAreFetchedOnlyWhileItSeesNoOtherPrivateRepository() {
        byte[] content = {1, 2, 3};
        assertThat(board.download(attached(github.upload("a.png", content)), 100))
                .isEqualTo(content);

        github.settings().grantAccessTo("acme/payroll");
        Attachment foreign = attached(github.uploadElsewhere("b.png", content, false));

        assertThat(failure(() -> board.download(foreign, 100))).hasMessageContaining("can't be shown to belong");
        assertThat(board.diagnose()).singleElement().asString().contains("this repository alone");
    }

    private Attachment attached(String link) {
        String card = ProjectBoard.id(github.project().add("T", link, "Todo"));
        return board.readWhole(card).background().orElseThrow().attachments().get(0);
    }

    private void set(String fault, boolean present) {
        switch (fault) {
            case "key" -> app.keyDeleted(present);
            case "installation" -> app.installed(!present);
            default -> app.suspended(present);
        }
    }

    private void revoke() {
        clock.advance(ofMinutes(2));
        app.revokeTokens();
    }

    private long openPullRequest() {
        github.git().commit(BRANCH, "a.txt", "a\n");
        return github.pulls().open(BRANCH, "Title", "Body");
    }

    private void poll() {
        forge.onBranch(BRANCH);
    }

    private String gitToken() {
        return forge.gitCredentials().orElseThrow().password();
    }
}
