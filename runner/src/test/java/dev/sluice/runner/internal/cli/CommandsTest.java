package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.Project;
import dev.sluice.runner.internal.config.Config;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Isolated("a command takes over the logs of the whole process")
class CommandsTest {
    @TempDir
    Path folder;

    private Shop shop;

    @BeforeEach
    void openShop() throws IOException {
        shop = new Shop(folder);
    }

    @AfterEach
    void releaseTheAgent() throws IOException {
        shop.release();
    }

    @Test
    void badUsageExitsWithTwoAndSaysWhatWasMeant() throws IOException {
        assertThat(shop.sluice().failed(2)).contains("Usage: sluice");
        assertThat(shop.sluice("stauts").failed(2)).contains("Did you mean", "status");
        assertThat(shop.sluice("status").failed(2)).contains("sluice.yaml doesn't exist", "sluice init");
        shop.configure();
        assertThat(shop.sluice("status", "--project", "blog").failed(2)).contains("no project 'blog'", "shop");
        assertThat(shop.sluice("history", "T-9").failed(2)).contains("no ticket T-9");
        assertThat(shop.sluice("stop").failed(2)).contains("--all");
        assertThat(shop.sluice("add", "Caf\uFFFD").failed(2)).contains("UTF-8");
        assertThat(shop.sluice("demo", "--dir", ".").failed(2)).contains("isn't an empty folder");
    }

    @Test
    void aStackTraceIsShownOnlyOnRequest() {
        assertThat(shop.sluice("status", "--verbose").err()).contains("\tat dev.sluice");
    }

    @ParameterizedTest
    @CsvSource({"pipeline, claude", "lifecycle, codex"})
    void initWritesAValidFileWithADailyBudgetAndNeverOverwritesIt(String workflow, String agent) throws IOException {
        Path deeper = Files.createDirectory(shop.file("ops"));
        Shop.run(deeper, false, "init", "--workflow", workflow, "--agent", agent)
                .ok();
        String written = Files.readString(shop.file("sluice.yaml"));

        Project project = Config.load(shop.file("sluice.yaml"), Map.of(), name -> true)
                .projects()
                .get(0);
        assertThat(project.name()).isEqualTo("my-shop");
        assertThat(project.repo()).isEqualTo(shop.repository.url());
        assertThat(project.declaredWorkflow().machine().name()).isEqualToIgnoringCase(workflow);
        assertThat(project.policy().budget())
                .matches(
                        cap -> cap.usdPerDay().isPresent() || cap.tokensPerDay().isPresent());
        assertThat(Shop.run(deeper, false, "init").failed(1)).contains("already exists");
        assertThat(shop.file("sluice.yaml")).hasContent(written);
    }

    @Test
    void initOutsideARepositoryWritesNothing() {
        assertThat(Shop.run(folder, false, "init").failed(2)).contains("isn't in a git repository");
        assertThat(folder.resolve("sluice.yaml")).doesNotExist();
    }

    @Test
    void cardsAreAddedEditedMovedAndListed() throws IOException {
        shop.configure();
        Files.writeString(shop.file("body.md"), "\uFEFFone\r\ntwo\r\n");

        assertThat(shop.sluice("add", "@README.md", "--body-file", "body.md").ok())
                .isEqualTo("T-1\n");
        shop.sluice("add", "日本語", "--body-file", "-", "--priority", "2", "--blocked-by", "t-1", "--column", "backlog")
                .ok();
        shop.sluice("move", "t-1", "in", "review").ok();

        assertThat(shop.sluice("cards").ok()).isEqualTo("""
                KEY  TITLE       COLUMN     PRIORITY  BLOCKED BY
                T-1  @README.md  In Review
                T-2  日本語      Backlog    2         T-1
                """);
        assertThat(shop.sluice("show", "T-1").ok()).contains("\n    one\n    two\n");
        shop.sluice("edit", "T-2", "--title", "Renamed", "--blocked-by", "none").ok();
        assertThat(shop.sluice("show", "T-2").ok())
                .contains("Renamed", "from standard input")
                .doesNotContain("Blocked");
    }

    @Test
    void aBadCardIsRefusedAndAddsNothing() throws IOException {
        shop.configure();
        Files.write(shop.file("huge.md"), new byte[(1 << 20) + 1]);
        Files.writeString(shop.file("latin.md"), "café au lait", StandardCharsets.ISO_8859_1);

        assertThat(shop.sluice("add", "A", "--body-file", "huge.md").failed(2)).contains("huge.md", "1 MB");
        assertThat(shop.sluice("add", "A", "--body-file", "latin.md").failed(2)).contains("latin.md", "UTF-8");
        assertThat(shop.sluice("add", "A", "--column", "Soon").failed(2)).contains("Soon", "Todo");
        assertThat(shop.sluice("add", "A", "--priority", "9").failed(2)).contains("priority");
        assertThat(shop.sluice("add", "A", "--blocked-by", "T-7").failed(2)).contains("T-7");
        assertThat(shop.sluice("cards", "--json").json()).isEmpty();
    }

    @Test
    void withSeveralProjectsOnlyAnAmbiguousCommandNeedsOneNamed() throws IOException {
        Files.writeString(shop.file("sluice.yaml"), "projects: {shop: {repo: .}, blog: {repo: ../blog}}");

        assertThat(shop.sluice("add", "A").failed(2)).contains("shop, blog", "--project");
        String key = shop.sluice("add", "A", "--project", "Blog").ok().strip();
        shop.sluice("move", key, "Backlog").ok();
        assertThat(shop.sluice("cards", "--json").json().findValuesAsText("project"))
                .containsExactly("blog");
    }

    @Test
    void lookingNeedsNoTokenButWorkingDoes() throws IOException {
        shop.configure(
                "board: {type: linear, team: ENG, label: sluice, token: $LINEAR_KEY, endpoint: 'http://127.0.0.1:1'}");

        assertThat(shop.sluice("status", "--json").json()).isEmpty();
        assertThat(shop.sluice("add", "A").failed(2)).contains("local board");
        assertThat(shop.sluice("tick").failed(2)).contains("$LINEAR_KEY");
    }

    @Test
    void everyViewShowsATicketAndNoneLetsItDriveTheTerminal() throws IOException {
        String title = "Paint \033[31m it \u009b red";
        shop.configure();
        shop.sluice("add", title).ok();
        String run = shop.sluice("run", "--until-idle").ok();

        assertThat(shop.firstTicket().path("title").asText())
                .isEqualTo(shop.sluice("cards", "--json")
                        .json()
                        .path(0)
                        .path("title")
                        .asText());
        assertThat(shop.firstTicket().toString())
                .contains("\"state\":\"pr_open\",\"column\":\"In Review\"", "\"pr\":1,");
        assertThat(shop.sluice("history", "t-1", "--json").json().findValuesAsText("to"))
                .containsSubsequence("running", "reviewing", "pr_open");
        Map<String, String> expected = Map.of(
                "history", "waits for a person to merge it",
                "explain", "merge",
                "logs", "working on review",
                "diff", "+work for T-1",
                "show", "Paint");
        expected.forEach(
                (command, text) -> assertThat(shop.sluice(command, "T-1").ok())
                        .as(command)
                        .contains(text)
                        .doesNotContain("\033", "\u009b"));
        assertThat(run + shop.sluice("status").ok())
                .contains("#1 open", "$0.50")
                .doesNotContain("\033", "\u009b");
        assertThat(Shop.run(shop.repository.folder(), true, "status").ok())
                .contains("\033[33mpr_open\033[0m")
                .doesNotContain("\033[31m");
        assertThat(shop.sluice("logs", "T-1", "-f").ok()).containsSubsequence("job 1: develop", "job 2: review");
    }

    @Test
    void aMergeThatIsRedOnTodaysBaseShowsWhyAndNeedsForce() throws IOException {
        shop.configure("forge: {type: local, checkCommand: '! cat renamed.txt'}");
        shop.sluice("add", "Do the work").ok();
        shop.sluice("run", "--until-idle").ok();
        String base = shop.repository.commit("main", "renamed.txt", "no such function\n");
        shop.repository.git("reset", "--hard");

        assertThat(shop.sluice("merge", "T-1").failed(1))
                .containsSubsequence("The base has moved", "the check fails", "no such function", "--force");
        assertThat(shop.repository.head("main")).isEqualTo(base);
        assertThat(shop.sluice("merge", "T-1", "--force").ok()).startsWith("Merged #1 (T-1)");
    }

    @Test
    void aConflictingMergeChangesNothingAndClosingParksTheTicket() throws IOException {
        shop.configure();
        shop.sluice("add", "Do the work").ok();
        shop.sluice("run", "--until-idle").ok();
        String head = shop.repository.commit("main", "work.txt", "someone else's\n");
        shop.repository.git("reset", "--hard");

        assertThat(shop.sluice("merge", "T-1").failed(1)).contains("conflict");
        assertThat(shop.repository.head("main")).isEqualTo(head);
        shop.sluice("close", "T-1").ok();
        shop.sluice("run", "--until-idle").ok();
        assertThat(shop.firstTicket().path("state").asText()).isEqualTo("paused");
    }

    @Test
    void doctorPassesASoundSetUpAndSaysHowToMendABrokenOne() throws IOException {
        shop.configure();
        shop.sluice("add", "Do the work").ok();
        assertThat(shop.sluice("doctor").ok())
                .contains("1 new card", "warn  shop budget", "Ready to run")
                .doesNotContain("FAIL");

        Files.delete(shop.agent);
        Outcome broken = shop.sluice("doctor");

        assertThat(broken.status()).isEqualTo(1);
        assertThat(broken.out()).contains("FAIL  shop agent", "agent.sh");
    }

    @Test
    void aDryRunShowsTheDispatchAndChangesNothing() throws IOException {
        shop.configure();
        assertThat(shop.sluice("run", "--dry-run").ok()).contains("would do nothing");
        assertThat(shop.file(".sluice")).doesNotExist();
        shop.sluice("add", "Do the work").ok();

        assertThat(shop.sluice("run", "--dry-run").ok()).contains("T-1  Sluice picks the ticket up");

        assertThat(shop.calls()).isEmpty();
        assertThat(shop.sluice("status", "--json").json()).isEmpty();
        assertThat(shop.sluice("cards", "--json").json().findValuesAsText("column"))
                .containsExactly("Todo");
    }

    @Test
    void pauseHoldsJobsUntilResumeAndStopParksThem() throws IOException {
        shop.configure();
        shop.hold();
        shop.sluice("add", "Do the work").ok();
        shop.sluice("pause").ok();
        assertThat(shop.sluice("run", "--until-idle").err()).contains("paused");
        assertThat(shop.calls()).isEmpty();

        shop.sluice("resume").ok();
        shop.sluice("tick", "--no-chain").ok();
        shop.awaitCall("T-1 develop");
        assertThat(shop.agentIsAlive()).isTrue();
        shop.configure("slack: {webhook: $NOT_IN_THIS_SHELL}");
        assertThat(shop.sluice("stop", "--all").ok()).contains("Stopped T-1");
        assertThat(shop.agentIsAlive()).isFalse();
        assertThat(shop.firstTicket().path("state").asText()).isEqualTo("paused");

        shop.configure();

        assertThat(shop.sluice("run", "--until-idle").ok()).doesNotContain("Still running");
        assertThat(shop.firstTicket().path("column").asText()).isEqualTo("Backlog");
        assertThat(shop.calls()).containsExactly("T-1 develop");
    }

    @Test
    void stopAllParksARunThatWaitsForItsChecks() throws IOException {
        shop.configure("workflow: lifecycle");
        shop.sluice("add", "Do the work").ok();
        shop.sluice("run", "--until-idle").ok();
        assertThat(shop.firstTicket().path("waitingFor").asText()).startsWith("CI");

        assertThat(shop.sluice("stop", "--all").ok()).contains("Stopped T-1");
        assertThat(shop.sluice("stop", "--all").ok()).contains("No ticket is being worked on.");
    }

    @Test
    void approveLetsAHeldCommitThroughOnce() throws IOException {
        shop.configure("protectedPaths: [work.txt]");
        shop.sluice("add", "Do the work").ok();
        shop.sluice("run", "--until-idle").ok();
        assertThat(shop.sluice("explain", "T-1").ok()).contains("work.txt", "sluice approve T-1");

        shop.sluice("approve", "t-1").ok();
        shop.sluice("run", "--until-idle").ok();

        assertThat(shop.calls()).containsExactly("T-1 develop", "T-1 review");
        assertThat(shop.sluice("approve", "T-1").failed(1)).contains("T-1", "pr_open");
    }

    @Test
    void reviseReachesTheAgentAndAnOrderThatDoesNotApplyIsRefused() throws IOException {
        shop.configure();
        shop.sluice("add", "Do the work").ok();
        shop.sluice("run", "--until-idle").ok();

        assertThat(shop.sluice("retry", "T-1").failed(1)).contains("T-1", "pr_open");
        shop.sluice("revise", "T-1", "Use", "tabs").ok();
        shop.sluice("run", "--until-idle").ok();

        assertThat(shop.lastPrompt("develop")).contains("Use tabs");
    }

    @Test
    void aRepositoryThatCannotBeClonedFailsTheCommand() throws IOException {
        Files.writeString(
                shop.file("sluice.yaml"),
                "projects: {shop: {repo: ../missing, sandbox: {enabled: false}, agent: {type: command, command: ../agent.sh}}}");
        shop.sluice("add", "Do the work").ok();

        Outcome run = shop.sluice("run", "--until-idle");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("missing");
    }

    @Test
    void theMachinesAreDrawnWithoutAConfiguration() {
        assertThat(shop.sluice("diagram", "pipeline").ok()).contains("stateDiagram", "pr_open");
        assertThat(shop.sluice("diagram", "Lifecycle", "--format", "DOT").ok()).contains("digraph", "Needs Human");
        assertThat(shop.sluice("diagram", "kanban").failed(2)).contains("pipeline", "lifecycle");
    }

    @Test
    void completionKnowsTheCommandsAndTheirOptions() {
        assertThat(shop.sluice("completion").ok()).contains("history", "--until-idle", "--blocked-by");
    }
}
