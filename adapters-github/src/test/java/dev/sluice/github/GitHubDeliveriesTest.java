package dev.sluice.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Board;
import dev.sluice.port.Service;
import dev.sluice.port.Webhook;
import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.github.GitHubSimulator;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which authentic deliveries are worth a poll. */
class GitHubDeliveriesTest extends WithPullRequest {
    private Board board;
    private long issue;

    @BeforeEach
    void connect() {
        issue = github.project().add("Add a basket", "", "Todo");
        forge = forge(github)
                .repository("Acme/Shop")
                .webhookSecret(GitHubSimulator.WEBHOOK_SECRET)
                .build();
        board = board(github).webhookSecret(GitHubSimulator.WEBHOOK_SECRET).build();
        board.columns();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "issues",
                "issue_comment",
                "sub_issues",
                "pull_request",
                "check_run",
                "push",
                "projects_v2_item",
                "projects_v2"
            })
    void anotherRepositorysOrProjectsEventWakesNothing(String event) {
        Delivery json = github.deliveryFromElsewhere(event);

        assertThat(woken(json)).isEmpty();
        assertThat(woken(signed(event, "payload=" + URLEncoder.encode(json.body(), StandardCharsets.UTF_8))))
                .isEmpty();
    }

    @Test
    void eachEventWakesOnlyWhatReadsIt() {
        github.project().move(issue, "Done");
        assertThat(woken(last())).containsExactly(board);

        github.project().close(issue, "COMPLETED");
        assertThat(woken(last())).containsExactly(board);

        checks.startWorkflow(head, "CI");
        assertThat(woken(last())).containsExactly(forge);
        assertThat(woken(signed("star", last().body()))).isEmpty();
        assertThat(woken(signed("ping", "{}"))).isEmpty();
    }

    @Test
    void aCommentWakesWhatItIsOn() {
        github.project().comment(issue, "On the card");
        assertThat(woken(last())).containsExactly(board);

        pulls.comment(number, "On the pull request");
        assertThat(woken(last())).containsExactly(forge);
    }

    @Test
    void aNewSubIssueWakesTheBoardFromEitherRepository() {
        github.project().setParent(github.project().file("Part", ""), issue);
        assertThat(woken(last())).containsExactly(board);

        String fromElsewhere = """
                {"repository": {"full_name": "acme/other"}, "parent_issue_repo": {"full_name": "acme/shop"}}""";
        assertThat(woken(signed("sub_issues", fromElsewhere))).containsExactly(board);
    }

    @Test
    void aRenamedRepositoryIsStillKnown() {
        read();
        github.settings().rename("acme/store");

        pulls.close(number);

        assertThat(woken(last())).containsExactly(forge);
    }

    @Test
    void aPayloadThatCannotBeReadWakes() {
        assertThat(woken(signed("issues", "payload=%"))).containsExactly(board);
    }

    private List<Service> woken(Delivery delivery) {
        return List.of(board, forge).stream()
                .filter(service -> {
                    Webhook webhook = service.webhook().orElseThrow();
                    assertThat(webhook.verify(delivery.headers(), delivery.bytes()))
                            .isPresent();
                    return webhook.isRelevant(delivery.headers(), delivery.bytes());
                })
                .toList();
    }

    private Delivery last() {
        return github.deliveries().get(github.deliveries().size() - 1);
    }

    private static Delivery signed(String event, String body) {
        String signature = "sha256=" + Delivery.sign(GitHubSimulator.WEBHOOK_SECRET, body);
        return new Delivery(Map.of("x-github-event", event, "x-hub-signature-256", signature), body);
    }
}
