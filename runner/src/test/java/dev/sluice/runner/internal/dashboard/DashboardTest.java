package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.CardFile;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.WorkflowType;
import dev.sluice.testing.LocalDesk;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import dev.sluice.testing.SignOff;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DashboardTest {
    private static final String FIRST = "/tickets/shop/T-1";

    @TempDir
    Path dir;

    private Served site;

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void anOwnWorkflowsColumnsStatesAndApprovalNeedNoFurtherCode() {
        site = new Served(dir, new LocalDesk(), project -> project.workflow(policy -> SignOff.named(policy, "docs")));
        assertThat(site.get("/metrics").body().lines().filter(line -> line.matches("sluice_t(ickets|ransitions).*")))
                .map(line -> line.replaceAll("sluice_\\w+|project=\"shop\",|[\"{}]| 0.0", ""))
                .containsExactlyInAnyOrder(
                        "state=inbox",
                        "state=signing",
                        "state=shipped",
                        "state=shelved",
                        "state=stuck",
                        "from=inbox,to=signing",
                        "from=inbox,to=shelved",
                        "from=inbox,to=stuck",
                        "from=shelved,to=inbox",
                        "from=signing,to=inbox",
                        "from=signing,to=shipped",
                        "from=signing,to=shelved",
                        "from=signing,to=stuck",
                        "from=stuck,to=inbox",
                        "from=stuck,to=shelved");

        site.awaitState(site.add("Write the guide", "Drafts"), "signing");
        assertThat(site.awaitText("/?show=person", "Write the guide")).contains(">Docs<", "To sign", "Published");
        assertThat(site.get(FIRST).body())
                .contains(
                        "Approve T-1 as it is?",
                        "class=\"current turn\" data-state=\"signing\"",
                        "data-edge=\"signing shelved\"")
                .doesNotContain("held commit", "data-state=\"open\"", "unfinished", "data-edge=\"signing signing\"");

        site.sluice.approve(Rig.PROJECT, "T-1");
        site.awaitText("/?show=finished", "Write the guide");
    }

    @Test
    void healthFailsWhileNothingCanBeStoredAndOnceTheEngineHasStopped() throws SQLException {
        site = Served.pipeline(dir);
        assertThat(site.get("/healthz").statusCode()).isEqualTo(200);

        execute("CREATE TRIGGER refuse BEFORE INSERT ON ticket BEGIN SELECT RAISE(ABORT, 'no room'); END");
        site.add("One", "Backlog");
        site.awaitText("/healthz", "can't store");
        assertThat(site.get("/healthz").statusCode()).isEqualTo(503);
        site.awaitText("/", "Nothing is moving");
        assertThat(site.get("/healthz").body()).contains("no room");
        assertThat(Served.send(site.anonymous("/healthz")).body()).isEqualTo("the engine can't store its state\n");

        execute("DROP TRIGGER refuse");
        Rig.until(() -> site.get("/healthz").statusCode() == 200);

        site.sluice.stop();
        assertThat(site.get("/healthz").body()).isEqualTo("the engine is not running\n");
        assertThat(Served.send(site.request("/healthz").method("HEAD", HttpRequest.BodyPublishers.noBody()))
                        .statusCode())
                .isEqualTo(503);
    }

    @Test
    void metricsThatCannotBeReadGiveTheCauseOnlyWithALogin() throws SQLException {
        site = Served.pipeline(dir);
        site.sluice.stop();
        execute("ALTER TABLE ticket RENAME TO mislaid");

        site.awaitText("/metrics", "no such table");
        var anonymous = Served.send(site.anonymous("/metrics"));
        assertThat(anonymous.statusCode()).isEqualTo(503);
        assertThat(anonymous.body()).isEqualTo("Sluice can't read its state\n");
    }

    @Test
    void aLocalCardShowsItsDiscussionAsTextAndTakesAComment() {
        site = Served.lifecycle(dir);
        site.add("Whole", "Backlog");
        Card part = site.board()
                .add(CardEdit.builder()
                        .title("Part")
                        .column("Backlog")
                        .parent("T-1")
                        .addAttach(CardFile.of("<i>.png", new byte[1]))
                        .build());
        String page = "/tickets/shop/T-2";
        ((Board) site.board()).comment(part.id(), UUID.randomUUID(), "Which <b>colour</b>?");

        assertThat(site.post(page, "action", "comment", "text", "Red\r\n<script>")
                        .body())
                .isEqualTo("Commented on T-2.\n");

        assertThat(site.get(page).body())
                .containsSubsequence(">Sluice</bdi>", "&lt;b&gt;colour", "a dashboard user", "Red<br>\n&lt;script&gt;")
                .contains("id=\"comment\"", "href=\"" + FIRST + "\"", "&lt;i&gt;.png");
        assertThat(site.get(FIRST).body()).contains("Sub-issues", "href=\"" + page + "\"");
        assertThat(site.board().discussion("T-2"))
                .extracting(Comment::source)
                .containsExactly(Comment.Source.SLUICE, Comment.Source.TEAMMATE);
    }

    @Test
    void aCommentNeedsALoginAndTheDashboardsOwnPage() {
        site = Served.lifecycle(dir);
        site.add("One", "Backlog");
        var form = site.form(FIRST, "action", "comment", "text", "/sluice approve");

        assertThat(Served.send(form.copy().header("Origin", "http://elsewhere.example"))
                        .statusCode())
                .isEqualTo(403);
        assertThat(Served.send(form.copy().header("Origin", site.origin()).setHeader("Authorization", "Bearer no"))
                        .statusCode())
                .isEqualTo(401);
        assertRefused(site.post(FIRST, "action", "comment", "text", " "), 400, "empty");
        assertThat(site.board().discussion("T-1")).isEmpty();
    }

    @Test
    void aCommentAloneMakesOpenPagesLoadAgain() {
        site = Served.lifecycle(dir);
        site.add("One", "Backlog");
        List<Layout> layouts =
                List.of(Layout.of(site.sluice, site.sluice.projects().get(0)));
        Overview before = Overview.load(site.sluice, layouts, 0);

        site.board().comment("T-1", "Some day");

        assertThat(Overview.load(site.sluice, layouts, 0)).isNotEqualTo(before);
    }

    @Test
    void aStoppedRunIsRetriedAndItsStepsAreCountedAsStates() {
        site = new Served(
                dir,
                new LocalDesk(),
                project -> project.workflow(WorkflowType.LIFECYCLE).checkCommand("exec sleep 60"));
        site.rig.agent.always(Stage.PLAN, Puppet.says(Verdict.PLANNED)).always(Stage.DEVELOP, Puppet.develops());
        site.add("One", "Ready");
        assertThat(site.awaitText(FIRST, "Waiting for CI")).doesNotContain("id=\"retry\"");
        site.post(FIRST, "action", "stop");
        site.awaitText(FIRST, "id=\"retry\"");

        assertThat(site.post(FIRST, "action", "retry").statusCode()).isEqualTo(200);

        site.awaitState("T-1", "ai_reviewing");
        String metrics = site.awaitText("/metrics", "{from=\"needs_human\",project=\"shop\",to=\"ai_reviewing\"} 1.0");
        assertThat(metrics)
                .contains("{from=\"ready\",project=\"shop\",to=\"planning\"} 1.0")
                .doesNotContain("checking");
    }

    @Test
    void aPullRequestIsRevisedAndThenNotMergedFromThePageThatShowedItsOldHead() {
        site = Served.pipeline(dir);
        site.rig.agent.always(Stage.DEVELOP, Puppet.develops()).always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        site.awaitState(site.add("One", "Todo"), "pr_open");
        String seen = head();

        site.post(FIRST, "action", "revise", "text", "Say please");
        Rig.until(() -> !head().equals(seen));

        assertThat(site.rig.agent.lastPrompt("T-1", Stage.DEVELOP)).contains("Say please");
        assertRefused(site.post(FIRST, "action", "merge", "head", seen), 409, "its head has moved");
        assertThat(site.post(FIRST, "action", "merge", "head", head()).body()).isEqualTo("Merged pull request 1.\n");
    }

    @Test
    void aPushThatNoPollHasSeenIsNotMerged() {
        site = Served.pipeline(dir);
        site.rig.agent.always(Stage.DEVELOP, Puppet.develops()).always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        site.awaitState(site.add("One", "Todo"), "pr_open");
        String seen = head();
        site.awaitText(FIRST, "of T-1 at " + seen.substring(0, 7) + "?");
        site.sluice.stop();

        site.rig.repo.commit("agent/t-1", "unseen.txt", "nobody looked\n");

        assertRefused(site.post(FIRST, "action", "merge", "head", seen), 409, "its head has moved");
        assertThat(site.rig.repo.files("main")).containsExactly("README.md");
    }

    @Test
    void anObjectionShowsBeforeTheClickAndOnlyMergeAnywayGetsPastIt() {
        site = Served.pipeline(dir);
        site.rig.agent.always(Stage.DEVELOP, Puppet.develops()).always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        site.awaitState(site.add("One", "Todo"), "pr_open");
        assertThat(site.awaitText(FIRST, "id=\"merge\"")).doesNotContain("Merge anyway", "Not ready");

        String pushed = site.rig.repo.commit("agent/t-1", "unseen.txt", "nobody looked\n");
        Rig.until(() -> head().equals(pushed));

        assertThat(site.awaitText(FIRST, "Not ready to merge: no agent has reviewed"))
                .contains("Merge anyway");
        assertRefused(site.post(FIRST, "action", "merge", "head", pushed), 409, "no agent has reviewed");
        assertRefused(site.post(FIRST, "action", "merge", "head", "0", "force", "true"), 409, "its head has moved");
        assertThat(site.post(FIRST, "action", "merge", "head", pushed, "force", "true")
                        .body())
                .isEqualTo("Merged pull request 1.\n");
    }

    @Test
    void aMergeThatWaitsForItsCheckAnswersAtOnceAndThePageFollowsIt() throws Exception {
        String check = "test -e later.txt || exit 0; until test -e %1$s/go; do sleep 0.05; done; echo '<b>red'; false";
        site = new Served(dir, new LocalDesk(), project -> project.checkCommand(check.formatted(dir)));
        site.rig.agent.always(Stage.DEVELOP, Puppet.develops()).always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        site.awaitState(site.add("One", "Todo"), "pr_open");
        site.rig.repo.commit("main", "later.txt", "later\n");

        for (int clicks = 0; clicks < 2; clicks++) {
            assertThat(site.post(FIRST, "action", "merge", "head", head()).statusCode())
                    .isEqualTo(202);
        }
        assertThat(site.awaitText(FIRST, "Checking the result of merging into main"))
                .doesNotContain("Merge anyway");
        Files.createFile(dir.resolve("go"));
        assertThat(site.awaitText(FIRST, "the check fails once it is merged")).contains("&lt;b&gt;red");

        // The engine then merges the base in, and finds that the base is at fault.
        assertThat(site.awaitText(FIRST, "the base to be mended")).contains("Merge anyway");
        site.post(FIRST, "action", "merge", "head", head(), "force", "true");
        site.awaitState("T-1", "merged");
    }

    @Test
    void mergingPastABlockingFindingIsWarnedOf() {
        site = Served.lifecycle(dir);
        site.rig.agent.always(Stage.PLAN, Puppet.says(Verdict.PLANNED)).always(Stage.DEVELOP, Puppet.develops());
        site.awaitCall(site.add("One", "Ready"), Stage.REVIEW);
        assertThat(site.awaitText(FIRST, "id=\"force\""))
                .contains("It isn&#39;t ready")
                .doesNotContain("has blocking findings");

        site.rig.agent.always(Stage.REFUTE, Puppet.says(Verdict.CONFIRMED)).waitAt(Stage.DEVELOP);
        site.rig.agent.always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        site.answer("T-1", Stage.REVIEW, Puppet.finds("It is wrong"));

        site.awaitText(FIRST, "Its review has blocking findings");
    }

    @Test
    void aBadRequestIsToldWhyAndChangesNothing() {
        site = Served.pipeline(dir);
        site.awaitState(site.add("One", "Backlog"), "paused");

        assertRefused(site.get("/tickets/shop/T-9"), 404, "no ticket T-9");
        assertRefused(site.post("/projects/shed", "title", "Two"), 400, "there is no project shed");
        assertRefused(site.post("/projects/shop", "title", " "), 400, "title");
        assertRefused(site.post("/projects/shop", "title", "Two", "body", "x".repeat((1 << 20) + 1)), 400, "1 MB");
        assertRefused(site.post(FIRST, "action", "move", "column", "Later"), 400, "there is no column");
        assertRefused(site.post(FIRST, "action", "reply", "text", ""), 400, "empty");
        assertRefused(site.post(FIRST, "action", "merge"), 409, "no pull request");
        assertRefused(site.post(FIRST, "action", "dance"), 400, "must be reply");
        assertRefused(
                Served.send(site.request("/tickets/shop/%3Cb%3E").header("Accept", "text/html")),
                404,
                "no ticket &lt;b&gt;");
        assertThat(site.board().cards()).extracting(Card::column).containsExactly("Backlog");
    }

    @Test
    void pauseAndResumeShowAtOnce() {
        site = Served.pipeline(dir);
        site.get("/");
        site.post("/pause");
        assertThat(site.get("/").body()).contains("Paused.");
        site.post("/resume");
        assertThat(site.get("/").body()).doesNotContain("Paused.");
    }

    @Test
    void aPortInUseIsNamed() {
        site = Served.pipeline(dir);
        int port = site.dashboard.address().getPort();

        assertThatThrownBy(() -> Dashboard.start(
                        site.sluice, new Activity(site.sluice.projects(), Clock.systemUTC()), site.rig.state, port))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("port " + port);
    }

    private String head() {
        return site.sluice
                .status(Rig.PROJECT, "T-1")
                .pullRequest()
                .orElseThrow()
                .head();
    }

    private void execute(String sql) throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + site.rig.state.resolve("sluice.db"));
                Statement statement = database.createStatement()) {
            statement.execute("PRAGMA busy_timeout = 60000");
            statement.execute(sql);
        }
    }

    private static void assertRefused(HttpResponse<String> response, int status, String reason) {
        assertThat(response.body()).contains(reason);
        assertThat(response.statusCode()).isEqualTo(status);
    }

    @Test
    void aHeldCommitCanBeApproved() {
        site = Served.pipeline(dir);
        site.add("One", "Todo");
        site.answer("T-1", Stage.DEVELOP, Puppet.writes("sluice.yaml", "poll: 1s"));
        site.awaitText(FIRST, "id=\"approve\"");

        assertThat(site.post(FIRST, "action", "approve").statusCode()).isEqualTo(200);

        site.awaitCall("T-1", Stage.REVIEW);
        assertThat(site.post(FIRST, "action", "approve").statusCode()).isEqualTo(409);
    }
}
