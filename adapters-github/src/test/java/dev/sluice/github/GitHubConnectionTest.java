package dev.sluice.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Forge;
import dev.sluice.port.GitCredentials;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.port.Webhook;
import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.Hold;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.github.GitHubSimulator;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the forge and the board share: settings, failures and webhooks. */
class GitHubConnectionTest extends Simulated {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRateLimitIsReportedWithItsEndAndNotWaitedOut(boolean secondary) {
        if (secondary) {
            github.useSecondaryLimits();
        }
        github.faults().rateLimit(Duration.ofMinutes(20));

        assertThat(failures()).allSatisfy(failure -> {
            assertThat(failure.kind()).isEqualTo(Kind.RATE_LIMITED);
            assertThat(failure.retryAfter().orElseThrow()).isBetween(Duration.ofMinutes(19), Duration.ofMinutes(21));
        });
        assertThat(github.requestCount()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | {"errors":[{"type":"RATE_LIMIT","message":"Slow down"}]}                             | RATE_LIMITED
            200 | {"data":{},"errors":[{"type":"RATE_LIMITED","path":["x"],"message":"Slow down"}]}    | RATE_LIMITED
            403 | {"message":"You have exceeded a secondary rate limit"}                               | RATE_LIMITED
            429 | {}                                                                                   | RATE_LIMITED
            200 | {"errors":[{"type":"INSUFFICIENT_SCOPES","message":"Needs read:project"}]}           | UNAUTHORIZED
            403 | {"message":"Resource protected by organization SAML enforcement"}                    | UNAUTHORIZED
            403 | {"message":"Repository was archived so is read-only."}                               | REJECTED
            422 | {"message":"Unprocessable","errors":["a plain string"]}                              | REJECTED
            200 | {"errors":[{"message":"No such field","extensions":{"code":"undefinedField"}}]}      | REJECTED
            200 | {"data":{"repository":{"pr1":null}},"errors":[{"path":["repository","pr1"]}]}        | UNAVAILABLE
            200 | {"data":null,"errors":[{"message":"Something went wrong"}]}                          | UNAVAILABLE
            200 | <html>A proxy's page</html>                                                          | UNAVAILABLE
            502 | <html>Bad gateway</html>                                                             | UNAVAILABLE
            """)
    void eachRefusalHasItsKind(int status, String body, Kind kind) {
        github.faults().answerNext(request -> true, Response.text(status, body));

        assertThat(failure(() -> forge(github).build().read(Set.of(1L))).kind()).isEqualTo(kind);
    }

    @Test
    void aBadTokenCostsOneRequestAndSaysWhatToCheck() {
        github.tokenRevoked(true);

        assertThat(failures()).allSatisfy(failure -> {
            assertThat(failure.kind()).isEqualTo(Kind.UNAUTHORIZED);
            assertThat(failure).hasMessageContainingAll("Bad credentials", "Check the token");
        });
        assertThat(github.requestCount()).isEqualTo(3);
    }

    @Test
    void aRepositoryThatTheTokenCannotSeeIsNotAnEmptyOne() {
        Forge forge = forge(github).repository("acme/secret").build();

        assertThat(List.of(failure(() -> forge.read(Set.of(1L))), failure(() -> forge.removeLabel(1, "x"))))
                .allMatch(failure -> failure.kind() == Kind.UNAUTHORIZED
                        && failure.getMessage().contains("acme/secret"));
    }

    @Test
    void aSlowReplyTimesOut() {
        try (Hold unused = github.faults().holdNextReply(request -> true)) {
            Forge forge = forge(github).timeout(Duration.ofMillis(100)).build();

            assertThat(failure(() -> forge.addLabel(1, "x"))).hasMessageContaining("no reply within 100 ms");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api/v3", "/api/v3/", "/api/graphql"})
    void enterpriseIsReachedByEitherOfItsAddresses(String path) {
        github.beEnterprise();
        github.git().commit("work", "a.txt", "a\n");
        Forge forge = forge(github)
                .endpoint(github.address().resolve(path))
                .repository(" Acme/Shop.git ")
                .token(GitHubSimulator.TOKEN + "\r\n")
                .build();

        PullRequest opened = forge.open(Proposal.builder()
                .branch("work")
                .base("main")
                .title("T")
                .body("")
                .build());
        forge.merge(opened.number(), opened.head(), "T", "");

        assertThat(github.git().files("main")).contains("a.txt");
    }

    @ParameterizedTest
    @CsvSource({
        "https://api.github.com, github.com",
        "https://api.acme.ghe.com, acme.ghe.com",
        "https://api.example.com/api/v3, api.example.com"
    })
    void gitIsOfferedTheTokenOnlyOnGitHubsOwnHost(URI endpoint, String host) {
        assertThat(forge(github).endpoint(endpoint).build().gitCredentials())
                .contains(new GitCredentials(host, "x-access-token", GitHubSimulator.TOKEN));
    }

    @Test
    void oneTokenIsOneQuota() {
        Optional<String> quota = forge(github).build().quota();

        assertThat(quota)
                .isEqualTo(board(github).build().quota())
                .isNotEqualTo(forge(github).token("another").build().quota());
        assertThat(quota.orElseThrow()).doesNotContain(GitHubSimulator.TOKEN);
        assertThat(github.requests()).isEmpty();
    }

    @Test
    void aMistakeInTheSettingsIsNamed() {
        assertThatThrownBy(forge(github).repository("shop")::build).hasMessageContaining("owner/name");
        assertThatThrownBy(forge(github).token(" ")::build).hasMessageContaining("token");
        assertThatThrownBy(forge(github).endpoint(URI.create("example.com"))::build)
                .hasMessageContaining("endpoint");
        assertThatThrownBy(forge(github).webhookSecret("")::build).hasMessageContaining("webhook secret");
        assertThatThrownBy(board(github).number(0)::build).hasMessageContaining("number");
        assertThatThrownBy(board(github).label(" ")::build).hasMessageContaining("label");
    }

    @Test
    void onlyASignedDeliveryIsAccepted() {
        github.checks().pass("abc", "naïve");
        Delivery delivery = github.deliveries().get(0);
        Webhook webhook = board(github)
                .webhookSecret(GitHubSimulator.WEBHOOK_SECRET)
                .build()
                .webhook()
                .orElseThrow();
        Webhook other = forge(github).webhookSecret("another").build().webhook().orElseThrow();

        assertThat(webhook.verify(delivery.headers(), delivery.bytes())).isPresent();
        assertThat(webhook.verify(delivery.headers(), new byte[0])).isEmpty();
        assertThat(webhook.verify(Map.of(), delivery.bytes())).isEmpty();
        assertThat(other.verify(delivery.headers(), delivery.bytes())).isEmpty();
        assertThat(forge(github).build().webhook()).isEmpty();
    }

    /** One call over each path: the forge's GraphQL and REST, and the board. */
    private List<ServiceException> failures() {
        Forge forge = forge(github).build();
        return List.of(
                failure(() -> forge.read(Set.of(1L))),
                failure(() -> forge.addLabel(1, "x")),
                failure(board(github).build()::columns));
    }
}
