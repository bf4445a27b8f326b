package dev.sluice.runner.internal.dashboard;

import static dev.sluice.runner.internal.dashboard.Browser.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Agent;
import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.Change;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BrowserTest extends InBrowser {
    @Test
    void aCardAddedOnThePageMovesAcrossItWithoutAReloadAndIsMerged() {
        site = Served.pipeline(dir);
        browser.open(site.link("/"));
        browser.awaitText(".empty", "No cards yet");

        browser.click(".add summary");
        browser.type(Browser.TAB + "Add a greeting");
        browser.reload();
        assertThat(browser.value(".add [name=title]")).isEqualTo("Add a greeting");
        browser.run("window.neverReloaded = true");
        browser.click(".add button");
        Rig.until(() -> browser.run("return sessionStorage.length").asInt() == 0);
        browser.awaitText("[data-column='In Progress'] .card", "Add a greeting");
        browser.run("document.querySelector('.card').focus()");
        site.answer("T-1", Stage.DEVELOP, Puppet.develops());
        site.answer("T-1", Stage.REVIEW, Puppet.says(Verdict.PASS));

        browser.awaitText("[data-column='In Review'] .card:focus", "a person to merge pull request 1");
        assertThat(browser.texts(".card")).hasSize(1);
        assertThat(browser.run("return window.neverReloaded").asBoolean()).isTrue();
        assertThat(browser.run("return document.title").asText()).isEqualTo("(1) Sluice");

        browser.type(Browser.ENTER);
        browser.click("#merge button");
        browser.confirm();
        browser.awaitText(".map .current", "Merged");
        assertThat(arrowsTaken())
                .containsExactlyInAnyOrder(
                        "pending running", "running reviewing", "reviewing pr_open", "pr_open merged");
    }

    @Test
    void anEscalationIsAnsweredAndAnUpdateMeanwhileKeepsTheTyping() {
        site = Served.lifecycle(dir);
        String key = site.add("Show prices", "Ready");
        site.answer(key, Stage.PLAN, asks("Which currency?"));
        site.awaitState(key, "needs_human");
        browser.open(site.link("/tickets/shop/" + key));
        browser.awaitText("#message", "Which currency?");

        browser.click("#reply-text");
        browser.type("Use ");
        site.board()
                .edit(
                        key,
                        CardEdit.builder()
                                .title("Show all prices")
                                .body("On each page.")
                                .build());
        site.sluice.pause();
        browser.awaitText("#paused", "Paused");
        site.sluice.resume();
        Rig.until(() -> browser.texts("#paused").isEmpty());
        browser.awaitText("#description", "On each page.");
        browser.type("euros" + Browser.TAB + Browser.ENTER);

        site.awaitCall(key, Stage.PLAN);
        assertThat(site.rig.agent.lastPrompt(key, Stage.PLAN)).contains("Use euros");
        browser.awaitText(".map .current", "Planning");
        assertThat(arrowsTaken())
                .containsExactlyInAnyOrder("ready planning", "planning needs_human", "needs_human ready");
        Rig.until(() -> browser.texts("#reply").isEmpty());
    }

    @Test
    void aDraftOutlivesAReloadAndNeverAnswersAnotherQuestion() {
        site = Served.lifecycle(dir);
        String key = site.add("Show prices", "Ready");
        site.answer(key, Stage.PLAN, asks("Which currency?"));
        site.awaitState(key, "needs_human");
        browser.open(site.link("/tickets/shop/" + key));
        browser.click("#reply-text");
        browser.type("Use euros");
        browser.reload();
        assertThat(browser.value("#reply-text")).isEqualTo("Use euros");
        String first = browser.value("[name=question]");

        site.sluice.reply(Rig.PROJECT, key, "Someone else was quicker");
        site.answer(key, Stage.PLAN, asks("With tax?"));
        browser.awaitText("#message", "With tax?");

        assertThat(browser.value("#reply-text")).isEmpty();
        assertThat(browser.texts("#drafts .prose")).containsExactly("Use euros");
        assertThat(site.post("/tickets/shop/" + key, "action", "reply", "question", first, "text", "Use euros")
                        .body())
                .contains("has moved on since that question");
        browser.click("#drafts button");
        browser.reload();
        assertThat(browser.texts("#drafts .prose")).isEmpty();
    }

    @Test
    void aSecondClickOnPauseUndoesNothingAndAMergeSaysWhatStandsAgainstIt() {
        site = Served.pipeline(dir);
        site.rig.agent.always(Stage.DEVELOP, Puppet.develops()).always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        site.awaitState(site.add("One", "Todo"), "pr_open");
        browser.open(site.link("/tickets/shop/T-1"));
        browser.awaitText("#merge .primary", "Merge");
        String seen = browser.value("[name=head]");

        browser.click("#hold-button");
        browser.awaitText("#paused", "Paused");
        browser.run("document.getElementById('toast').textContent = ''");
        browser.click("#hold-button");
        browser.awaitText("#toast", "Paused");
        assertThat(site.sluice.isPaused()).isTrue();
        assertThat(browser.texts("#merge button:not(.primary)")).containsExactly("Merge all the same");
        assertThat(site.post("/tickets/shop/T-1", "action", "merge", "head", seen)
                        .body())
                .contains("because Sluice is paused");

        site.rig.repo.commit("agent/t-1", "unseen.txt", "nobody looked\n");
        browser.awaitText("#objection", "no agent has reviewed");
        assertThat(browser.texts("#merge")).isEmpty();
        browser.click("#force button");
        assertThat(browser.question())
                .contains(
                        "Sluice is paused",
                        "no agent has reviewed",
                        "a push since you opened this page at " + seen.substring(0, 7));
        browser.confirm();
        browser.awaitText(".map .current", "Merged");
        browser.click("#resume");
        Rig.until(() -> !site.sluice.isPaused());
    }

    @Test
    void aLongFailureLeavesRetryInView() {
        site = Served.scripted(dir, "seq 200; echo 'Error: no room' >&2; exit 1");
        browser.open(site.link("/tickets/shop/" + site.add("One", "Todo")));
        browser.awaitText("#message", "Error: no room");

        assertThat(browser.run("return document.getElementById('retry').getBoundingClientRect().top")
                        .asInt())
                .isLessThan(1000);
    }

    @Test
    void aHeldReworkCanBeReadAndOnlyThatCommitIsApproved() {
        site = Served.pipeline(dir);
        site.rig.agent.always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        String key = site.add("One", "Todo");
        site.answer(key, Stage.DEVELOP, Puppet.writes("a.txt", "a\n"));
        site.awaitState(key, "pr_open");
        site.sluice.revise(Rig.PROJECT, key, "Poll faster");
        site.answer(key, Stage.DEVELOP, Puppet.writes("sluice.yaml", "poll: 1s\n"));
        site.awaitState(key, "failed");
        Change change = site.sluice.change(Rig.PROJECT, key);
        String held = change.unpushed().orElseThrow();
        browser.open(site.link("/tickets/shop/" + key));

        browser.awaitText("#approve", "Approve");
        assertThat(browser.run("return document.getElementById('approve').dataset.confirm")
                        .asText())
                .contains(held.substring(0, 7), "isn't in the diff");
        assertThat(site.post(
                                "/tickets/shop/T-1",
                                "action",
                                "approve",
                                "commit",
                                change.head().orElseThrow())
                        .body())
                .contains("wasn't approved");
        browser.click("#to-approve a");
        browser.awaitText("#changes", "poll: 1s");
        assertThat(site.get(browser.run("return document.getElementById('patch').pathname")
                                .asText())
                        .body())
                .contains("+poll: 1s");
        assertThat(browser.run("return document.getElementById('force').dataset.confirm")
                        .asText())
                .contains("not the pull request's");

        browser.click("#approve button");
        assertThat(browser.question()).contains(held.substring(0, 7)).doesNotContain("isn't in the diff");
        browser.confirm();
        site.awaitState(key, "pr_open");
    }

    @Test
    void markupInATitleALogAndAFindingIsShownAsTextAndTheLogIsFollowed() throws IOException {
        Files.writeString(dir.resolve("markup"), MARKUP + "\n");
        Files.writeString(
                dir.resolve("review"),
                "{\"verdict\": \"fail\", \"findings\": [{\"title\": \"%s\", \"detail\": \"%s\", \"blocking\": true}]}"
                        .formatted(MARKUP, MARKUP));
        site = Served.scripted(dir, """
                d='%s'
                if [ "$SLUICE_STAGE" = review ]; then cp "$d/review" "$SLUICE_ANSWER"; exit; fi
                if [ ! -f made ]; then touch made; echo '{"verdict": "done"}' >"$SLUICE_ANSWER"; exit; fi
                echo reworking
                while [ -f "$d/markup" ] && [ ! -f "$d/speak" ]; do sleep 0.1; done
                cat "$d/markup"
                while [ -f "$d/markup" ]; do sleep 0.1; done
                """.formatted(dir));
        String key = site.add(MARKUP, "Todo");
        browser.open(site.link("/"));
        browser.awaitText(".card .title", MARKUP);
        browser.assertNoMarkupTookEffect();

        browser.open(site.link("/tickets/shop/" + key));
        browser.awaitText("#log pre", "reworking");
        Files.createFile(dir.resolve("speak"));

        browser.awaitText("#log pre", MARKUP);
        for (String place : List.of("h1", "#findings h3", "#findings p")) {
            browser.awaitText(place, MARKUP);
        }
        browser.assertNoMarkupTookEffect();

        browser.click("#stop button");
        browser.confirm();
        browser.awaitText(".map .current", "Paused");
        Rig.until(() -> site.sluice.runningJobs().isEmpty());
    }

    @Test
    void aCommentIsWrittenWhileAnothersArrives() {
        site = Served.lifecycle(dir);
        browser.open(site.link("/tickets/shop/" + site.add("One", "Backlog")));
        browser.click("#comment-text");
        browser.type("Use euros");

        site.board().commentAs("Ada", "T-1", MARKUP, List.of());
        browser.awaitText("#discussion", MARKUP);
        browser.assertNoMarkupTookEffect();
        browser.click("#comment button");

        browser.awaitText("#discussion", "a dashboard user");
        assertThat(browser.texts("#discussion .markdown")).containsExactly(MARKUP, "Use euros");
    }

    @Test
    void aLinkClickedOnAnotherSiteLogsInAndLeavesTheTokenNowhereInThePage() throws IOException {
        site = Served.pipeline(dir);
        String key = site.add("Show prices", "Backlog");
        try (Neighbour other = new Neighbour("<a href='" + site.link("/tickets/shop/" + key) + "'>Open</a>")) {
            browser.go("http://localhost:" + other.port());
            browser.click("a");

            browser.awaitText("#link", "Live");
        }
        assertThat(browser.texts("h1").get(0)).contains("Show prices");
        assertThat(browser.run("return location.href").asText()).isEqualTo(site.origin() + "/tickets/shop/" + key);
        assertThat(browser.run("return document.cookie + document.referrer + document.documentElement.outerHTML")
                        .asText())
                .doesNotContain(
                        site.token(),
                        "sluice-" + WebToken.read(site.rig.state).orElseThrow().fingerprint());
    }

    @Test
    void theLoginPageTakesAPastedLinkAndGoesOnToThePageThatWasAskedFor() {
        site = Served.pipeline(dir);
        String key = site.add("Show prices", "Backlog");
        browser.go(site.origin() + "/tickets/shop/" + key);
        browser.awaitText("main", "sluice web");

        browser.click("#token");
        browser.type("a guess" + Browser.ENTER);
        browser.awaitText("#reason", "isn't this dashboard's token");
        browser.click("#token");
        browser.type(site.dashboard.link() + Browser.ENTER);

        browser.awaitText("h1", "Show prices");
        assertThat(browser.run("return location.search").asText()).isEmpty();
    }

    @Test
    void aLoginToOneDashboardKeepsThatToAnother() throws IOException {
        site = Served.pipeline(dir);
        try (Served second = Served.pipeline(Files.createDirectory(dir.resolve("second")))) {
            browser.open(site.link("/"));
            browser.open(second.link("/"));

            browser.open(site.origin());
            browser.open(second.origin());
            assertThat(browser.texts("#token")).isEmpty();
        }
    }

    @Test
    void aPageOnAnotherPortCanNeitherReadNorActAndItsServerNeverSeesTheToken() throws IOException {
        site = Served.pipeline(dir);
        browser.open(site.link("/"));
        try (Neighbour other =
                new Neighbour("<form method=post action='" + site.origin() + "/pause'><button>Go</button></form>")) {
            browser.go("http://127.0.0.1:" + other.port());
            JsonNode outcomes = browser.run("""
                    const attempt = (path, options) => fetch(arguments[0] + path, { credentials: "include", ...options })
                      .then((response) => response.text(), () => "");
                    return Promise.all([
                      attempt("/api/tickets", {}),
                      attempt("/api/tickets", { mode: "no-cors" }),
                      attempt("/pause", { method: "POST", mode: "no-cors" }),
                    ]);
                    """, site.origin());
            assertThat(outcomes.valueStream().map(JsonNode::asText)).containsExactly("", "", "");
            browser.click("button");
            browser.awaitText(".problem", "only from its own pages");

            assertThat(site.sluice.isPaused()).isFalse();
            assertThat(other.headers()).contains("sluice-").doesNotContain(site.token());
        }
        // The browser reports the reads that it refused.
        assertThat(browser.errors()).allMatch(error -> error.contains("CORS"));
    }

    @Test
    void anOpenPageSaysThatItsLoginHasLapsedAndGoesOnAfterANewOne() throws IOException {
        site = Served.pipeline(dir);
        browser.open(site.link("/"));
        browser.run("window.neverReloaded = true");

        Files.delete(site.tokenFile());
        site.restartDashboard();
        browser.awaitText("#link", "Logged out: run \"sluice web\"");
        browser.click("#hold-button");
        browser.awaitText("#toast", "You aren't logged in");
        assertThat(site.sluice.isPaused()).isFalse();

        // As opening the link in another tab does.
        browser.run("return fetch(arguments[0]).then(() => true)", site.link("/"));
        browser.awaitText("#link", "Live");
        assertThat(browser.run("return window.neverReloaded").asBoolean()).isTrue();
    }

    private static Agent asks(String question) {
        return call ->
                Answer.builder().verdict(Verdict.NEEDS_HUMAN).text(question).build();
    }

    private Stream<String> arrowsTaken() {
        return browser.run("return [...document.querySelectorAll('.arrow.taken')].map(it => it.dataset.edge)")
                .valueStream()
                .map(JsonNode::asText);
    }
}
