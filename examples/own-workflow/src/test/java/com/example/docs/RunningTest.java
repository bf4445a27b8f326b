package com.example.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sluice.Sluice;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.TicketStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class RunningTest {
    private static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final String PROJECT = "handbook";

    @TempDir
    Path folder;

    private Path state;
    private String repository;
    private String agent;

    @BeforeEach
    void createRepository() throws Exception {
        state = folder.resolve("state");
        repository = folder.resolve("handbook.git").toString();
        agent = Files.copy(Path.of("src/test/resources/agent.sh"), folder.resolve("agent.sh"), StandardCopyOption.COPY_ATTRIBUTES)
                .toString();
        run("git", "init", "--bare", "--initial-branch=main", repository);
        String tree = git("write-tree");
        git("update-ref", "refs/heads/main", git("-c", "user.name=A", "-c", "user.email=a@example.com", "commit-tree", tree, "-m", "Begin"));
    }

    @Test
    void embeddedItPushesNothingUntilAPersonApproves() throws Exception {
        try (Sluice sluice = Desk.sluice(state, repository, agent)) {
            sluice.localBoard(PROJECT).add(CardEdit.titled("Explain returns"));
            sluice.localBoard(PROJECT).add(CardEdit.titled("Speed up the checkout"));
            sluice.runUntilIdle();
            assertEquals(List.of("approval", "stuck"), states(sluice));
            assertEquals("main", git("branch", "--format=%(refname:short)"));

            sluice.revise(PROJECT, "T-1", "Mention the fee");
            sluice.runUntilIdle();
            approveAndMerge(sluice);

            assertEquals("Returns take a week.\nThere is a fee.", git("show", "main:docs/returns.md"));
        }
    }

    @Test
    void aKilledHostLosesNoWorkAndPaysForNoneTwice() throws Exception {
        try (Sluice sluice = Desk.sluice(state, repository, agent)) {
            sluice.localBoard(PROJECT).add(CardEdit.titled("Explain returns, slowly"));
        }
        Process host = new ProcessBuilder(JAVA, "-cp", System.getProperty("java.class.path"), Desk.class.getName(), state.toString(), repository, agent)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("host.log").toFile())
                .start();
        Optional<Path> writing;
        while ((writing = find("writing")).isEmpty()) {
            assertTrue(host.isAlive(), Files.readString(folder.resolve("host.log")));
            host.waitFor(20, TimeUnit.MILLISECONDS);
        }

        host.destroyForcibly().waitFor();
        Files.createFile(writing.get().resolveSibling("go-on"));

        try (Sluice sluice = Desk.sluice(state, repository, agent)) {
            sluice.runUntilIdle();
            approveAndMerge(sluice);
            assertEquals(List.of("triage", "write", "proofread"), sluice.jobs(PROJECT, "T-1").stream().map(JobStatus::task).toList());
            assertEquals("Returns take a week.", git("show", "main:docs/returns.md"));
        }
    }

    @Test
    void asAPluginItRunsUnderTheJar() throws Exception {
        String plugin = Files.createDirectory(folder.resolve("plugins")).resolve("docs.jar").toString();
        assertEquals(0, ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, "cf", plugin, "-C", "target/classes", "."));
        Files.writeString(folder.resolve("sluice.yaml"), """
                plugins: [plugins]
                projects:
                  handbook:
                    repo: handbook.git
                    workflow: docs
                    agent: {type: command, command: ./agent.sh}
                """);

        sluice("add", "Explain returns");
        sluice("run", "--until-idle");
        assertTrue(sluice("status").contains("a person's approval"));
        assertTrue(sluice("explain", "T-1").contains("sluice approve T-1"));
        assertTrue(sluice("diagram").contains("proofreading"));
        sluice("approve", "T-1");
        sluice("run", "--until-idle");
        sluice("merge", "T-1");
        sluice("run", "--until-idle");

        assertTrue(sluice("history", "T-1").contains("was merged, so the ticket is done"));
        assertEquals("Returns take a week.", git("show", "main:docs/returns.md"));
    }

    private static void approveAndMerge(Sluice sluice) {
        sluice.approve(PROJECT, "T-1");
        sluice.runUntilIdle();
        var pullRequest = sluice.status().get(0).pullRequest().orElseThrow();
        assertFalse(pullRequest.draft());
        sluice.localForge(PROJECT).merge(pullRequest.number());
        sluice.runUntilIdle();
        assertEquals("Published", sluice.status().get(0).column());
    }

    private static List<String> states(Sluice sluice) {
        return sluice.status().stream().map(TicketStatus::state).toList();
    }

    /** Looks in the tickets' worktrees, which come and go. */
    private Optional<Path> find(String name) {
        try (Stream<Path> worktrees = Files.list(state.resolve("projects/handbook/worktrees"))) {
            return worktrees.map(worktree -> worktree.resolve(name)).filter(Files::exists).findFirst();
        } catch (IOException notYet) {
            return Optional.empty();
        }
    }

    private String sluice(String... arguments) throws Exception {
        return run(Stream.concat(Stream.of(JAVA, "-jar", System.getProperty("sluice.jar")), Stream.of(arguments)).toArray(String[]::new));
    }

    private String git(String... arguments) throws Exception {
        return run(Stream.concat(Stream.of("git", "-C", repository), Stream.of(arguments)).toArray(String[]::new));
    }

    private String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        assertEquals(0, process.waitFor(), output);
        return output;
    }
}
