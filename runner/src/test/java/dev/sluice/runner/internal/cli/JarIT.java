package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.cli.Processes.Running;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Drives the shaded jar on a real repository. Only looking and setting the scene happen in this process. */
@Execution(ExecutionMode.CONCURRENT)
class JarIT {
    @RegisterExtension
    final Processes processes = new Processes();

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
    void aMergeThatIsStoppedOrKilledDuringItsCheckMergesNothingAndLeavesNothingRunning() throws Exception {
        Path pid = folder.resolve("check-pid");
        shop.configure(
                "forge: {type: local, checkCommand: 'test -e slow || exit 0; echo $$ >%1$s.new; mv %1$s.new %1$s; sleep 600'}"
                        .formatted(pid));
        shop.sluice("add", "Do the work").ok();
        shop.sluice("run", "--until-idle").ok();
        String base = shop.repository.commit("main", "slow", "");
        shop.repository.git("reset", "--hard");

        for (boolean killed : new boolean[] {false, true}) {
            Processes.Running merge = processes.startJar(shop.repository.folder(), "merge", "T-1");
            await().atMost(Shop.PATIENCE).until(() -> Files.exists(pid));
            ProcessHandle check = ProcessHandle.of(
                            Long.parseLong(Files.readString(pid).strip()))
                    .orElseThrow();
            Files.delete(pid);
            if (killed) {
                merge.process().destroyForcibly().waitFor();
                shop.sluice("tick");
            } else {
                merge.process().destroy();
                assertThat(merge.finish().failed(1)).contains("it was interrupted");
            }

            assertThat(check.info().command()).isEmpty();
            assertThat(shop.repository.head("main")).isEqualTo(base);
        }
    }

    @Test
    void theJarRunsAPluginsWorkflow() throws Exception {
        shop.configurePlugin();
        jar("add", "Write the guide").ok();
        jar("run", "--until-idle").ok();
        jar("approve", "T-1").ok();
        jar("tick").ok();

        assertThat(jar("status").ok()).contains("shipped");
        assertThat(jar("diagram").ok()).contains("signing");
    }

    @Test
    void aNewUserTakesATicketFromInitToMerged() throws Exception {
        Confiners.require();
        jar("init").ok();
        Path config = shop.file("sluice.yaml");
        Files.writeString(
                config,
                Files.readString(config).replace("type: claude", "type: command\n      command: [../agent.sh]"));

        assertThat(jar("add", "Do the work").ok()).isEqualTo("T-1\n");
        Outcome run = jar("run", "--until-idle");
        jar("merge", "T-1").ok();
        jar("run", "--until-idle").ok();

        assertThat(run.ok())
                .containsSubsequence("picks the ticket up", "a review is next", "waits for a person to merge it");
        assertThat(run.err()).isEmpty();
        assertThat(shop.file("work.txt")).hasContent("work for T-1");
        assertThat(shop.firstTicket().path("state").asText()).isEqualTo("merged");
        assertThat(shop.repository.git("status", "--short")).isEqualTo("?? sluice.yaml");
    }

    @Test
    void afterAKillInTheMiddleOfAJobTheAgentHasRunOnceAndTheTicketCompletes() throws Exception {
        runUntilTheAgentIsAtWork().process().destroyForcibly().waitFor();

        Running restarted = start("run");
        await().atMost(Shop.PATIENCE).until(() -> restarted.err().contains("Sluice is running"));
        shop.release();
        shop.awaitState("pr_open");
        shop.sluice("merge", "T-1").ok();
        shop.awaitState("merged");
        restarted.process().destroy();

        restarted.finish().ok();
        assertThat(shop.calls()).containsExactly("T-1 develop", "T-1 review");
        assertThat(shop.repository.show("main", "work.txt")).isEqualTo("work for T-1\n");
    }

    @Test
    void sigtermLeavesTheJobRunningAndSaysSo() throws Exception {
        Running run = runUntilTheAgentIsAtWork();

        run.process().destroy();

        assertThat(run.finish().ok()).containsSubsequence("Still running", "shop/T-1", "develop");
        assertThat(shop.agentIsAlive()).isTrue();
        shop.release();
        shop.sluice("run", "--until-idle").ok();
        assertThat(shop.firstTicket().path("state").asText()).isEqualTo("pr_open");
        assertThat(shop.calls()).containsExactly("T-1 develop", "T-1 review");
    }

    @Test
    void aSecondRunIsRefusedAndATickStandsAside() throws Exception {
        shop.configure();
        Running first = start("run");
        await().atMost(Shop.PATIENCE).until(() -> first.err().contains("Sluice is running"));

        assertThat(jar("run").failed(1)).containsIgnoringCase("another").contains(".sluice");
        assertThat(jar("tick").json().path("status").asText()).isEqualTo("lock_held");
        assertThat(first.process().isAlive()).isTrue();
    }

    @Test
    void aCorruptDatabaseIsReportedAndLeftUntouched() throws Exception {
        shop.configure();
        shop.sluice("add", "Do the work").ok();
        byte[] damaged = Files.readAllBytes(database());
        Arrays.fill(damaged, 4096, damaged.length, (byte) 'x');
        Files.write(database(), damaged);

        assertThat(jar("run", "--until-idle").failed(1)).contains("sluice.db");
        assertThat(database()).hasBinaryContent(damaged);
    }

    @Test
    void aNewerDatabaseIsReportedAndLeftUntouched() throws Exception {
        shop.configure();
        shop.sluice("add", "Do the work").ok();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database());
                Statement sql = connection.createStatement()) {
            sql.execute("""
                    INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success)
                    VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', '', 0, 1)""");
        }
        byte[] newer = Files.readAllBytes(database());

        assertThat(jar("run", "--until-idle").failed(1)).contains("sluice.db", "newer");
        assertThat(database()).hasBinaryContent(newer);
    }

    @Test
    void oneTickChainsThroughEveryJobToThePullRequest() throws Exception {
        shop.configure();
        shop.sluice("add", "Do the work").ok();

        assertThat(jar("tick").json().path("status").asText()).isEqualTo("spawned_worker");

        shop.awaitState("pr_open");
        assertThat(shop.calls()).containsExactly("T-1 develop", "T-1 review");
        // The last tick of the chain must be done with the folder before it is deleted.
        await().atMost(Shop.PATIENCE)
                .until(() -> !shop.sluice("tick", "--no-chain").ok().contains("lock_held"));
    }

    @Test
    void aLifecycleTicketGoesFromReadyToDoneOnTicksAlone() throws Exception {
        shop.configure(
                "workflow: lifecycle",
                "forge: {checkCommand: test -f work.txt}",
                "verify: {type: command, command: 'test -n \"$SLUICE_MERGE_SHA\"'}");
        shop.sluice("add", "Do the work").ok();

        await().atMost(Shop.PATIENCE.multipliedBy(2)).until(() -> {
            jar("tick", "--no-chain").ok();
            return shop.sluice("cards", "--json")
                    .json()
                    .path(0)
                    .path("archived")
                    .asBoolean();
        });

        assertThat(shop.firstTicket().path("state").asText()).isEqualTo("done");
        assertThat(shop.calls())
                .containsExactly(
                        "T-1 prevalidate", "T-1 plan", "T-1 develop", "T-1 review", "T-1 review", "T-1 lessons");
        assertThat(shop.repository.show("main", "work.txt")).isEqualTo("work for T-1\n");
    }

    @Test
    void thePipelineDemoShowsAFailedReviewARetryADependencyAndACorrectedDrift() throws Exception {
        Outcome demo = processes.startCopy(folder, "demo").finish();

        assertThat(demo.ok())
                .contains("scripted")
                .contains("T-1  A reviewer asked for changes")
                .containsPattern("T-2 .* tries again later")
                .containsPattern("T-2 .* moves the card back")
                .containsPattern("(?s)T-1  Pull request \\d+ was merged.*T-3  Sluice picks the ticket up")
                .containsSubsequence("git log", "README.md", "greet.sh", "farewell.sh");
        assertThat(demo.err()).isEmpty();
    }

    @Test
    void theLifecycleDemoShowsADoneADeferAHoldAndAnAnsweredEscalation() throws Exception {
        ProcessBuilder jar = processes.jar(folder, "demo", "--workflow", "lifecycle", "--dir", "it's a demo");
        Path signsAndFails =
                Files.writeString(folder.resolve("gitconfig"), "[commit]\ngpgsign\n[gpg]\nprogram = false\n");
        jar.environment().put("GIT_CONFIG_GLOBAL", signsAndFails.toString());

        String shown = processes.start(jar).finish().ok();

        Path demo = folder.resolve("it's a demo");
        assertThat(shown)
                .containsPattern("(?s)T-1  The deploy is verified.*T-1  The board shows the issue as closed")
                .containsPattern("T-2 .* goes to the back of the queue")
                .contains("T-3  The change is larger than the project allows")
                .containsPattern("(?s)T-4  The agent asked for help.*T-4  An operator replied");
        assertThat(Shop.run(demo, false, "status", "--json").json().findValuesAsText("state"))
                .containsExactly("done", "done", "needs_human", "done");
        assertThat(TestRepository.gitIn(demo.resolve("shop"), "ls-files").lines())
                .containsExactly("README.md", "farewell.sh", "greet.sh", "price.sh");
    }

    private Running runUntilTheAgentIsAtWork() throws IOException {
        shop.configure();
        shop.hold();
        shop.sluice("add", "Do the work").ok();
        Running run = start("run");
        shop.awaitCall("T-1 develop");
        return run;
    }

    private Path database() {
        return shop.file(".sluice/sluice.db");
    }

    private Running start(String... args) throws IOException {
        return processes.startJar(shop.repository.folder(), args);
    }

    private Outcome jar(String... args) throws IOException, InterruptedException {
        return start(args).finish();
    }
}
