package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.runner.internal.cli.Processes.Running;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Kills the jar again and again while both workflows have work, and then counts what was done. */
class CrashIT {
    private static final int KILLS = Integer.getInteger("crash.kills", 10);
    private static final long SEED = Long.getLong("crash.seed", 1);
    private static final int TICKETS_UNDER_WAY = 3;
    private static final Map<String, List<String>> STAGES = Map.of(
            "pipeline", List.of("develop", "review"),
            "lifecycle", List.of("prevalidate", "plan", "develop", "review", "lessons"));

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    private final Map<String, TestRepository> repositories = new TreeMap<>();
    private final Map<String, List<String>> added = new TreeMap<>();
    private Works works;

    @Test
    void killsAtRandomMomentsLoseNoTicketRepeatNoCallAndOrphanNoProcess() throws Exception {
        setUp();
        Random random = new Random(SEED);

        for (int kill = 0; kill < KILLS; kill++) {
            keepBusy();
            Running run = processes.startJar(folder, "run");
            if (random.nextInt(5) > 0) {
                Works.awaitLine(run, "Sluice is running");
            }
            boolean endedByItself = run.process().waitFor(random.nextInt(1500), TimeUnit.MILLISECONDS);
            assertThat(endedByItself)
                    .as("ended by itself, saying%n%s", run.err())
                    .isFalse();
            run.process().destroyForcibly().waitFor();
        }
        int callsBetweenKills = works.calls().size();
        finishEverything();

        assertThat(callsBetweenKills).isPositive();
        repositories.keySet().forEach(this::assertEachTicketWasDoneOnce);
        await().atMost(Shop.PATIENCE)
                .untilAsserted(() -> assertThat(works.processes()).isEmpty());
        Works.assertSound(folder.resolve(".sluice/sluice.db"));
        System.out.printf(
                "%d kills, %d tickets, %d agent calls%n",
                KILLS, tickets().size(), works.calls().size());
    }

    /** One project is in the sandbox, where there can be one, so that both kinds of job meet the kills. */
    private void setUp() throws IOException {
        works = new Works(folder, "sleep 0.2");
        for (String workflow : STAGES.keySet()) {
            repositories.put(workflow, TestRepository.bare(folder.resolve(workflow + ".git")));
            added.put(workflow, new ArrayList<>());
        }
        works.configure("""
                poll: 1s
                maxWorkers: 6
                projects:
                  pipeline:
                    repo: pipeline.git
                    sandbox: {enabled: false}
                    workers: {slots: 3}
                    agent: {type: command, command: [./agent.sh, pipeline]}
                  lifecycle:
                    workflow: lifecycle
                    repo: lifecycle.git
                    sandbox: {enabled: %s, write: [calls]}
                    workers: {slots: 3}
                    agent: {type: command, command: [./agent.sh, lifecycle]}
                    checks: {required: []}
                """.formatted(Confiners.canStart()));
    }

    private void keepBusy() {
        mergeWhatIsOpen();
        List<JsonNode> tickets = tickets();
        added.forEach((project, keys) -> {
            long finished = tickets.stream()
                    .filter(ticket -> ticket.path("project").asText().equals(project) && isFinished(ticket))
                    .count();
            while (keys.size() - finished < TICKETS_UNDER_WAY) {
                keys.add(works.sluice("add", "A change", "--project", project)
                        .ok()
                        .strip());
            }
        });
    }

    private void finishEverything() {
        works.sluice("run", "--until-idle").ok();
        mergeWhatIsOpen();
        works.sluice("run", "--until-idle").ok();
    }

    private void mergeWhatIsOpen() {
        tickets().stream()
                .filter(ticket -> ticket.path("state").asText().equals("pr_open"))
                .map(ticket -> ticket.path("key").asText())
                .filter(key -> !repositories.get("pipeline").files("main").contains(key + ".txt"))
                .forEach(key ->
                        works.sluice("merge", key, "--project", "pipeline").ok());
    }

    private void assertEachTicketWasDoneOnce(String project) {
        List<String> keys = added.get(project);
        TestRepository repository = repositories.get(project);
        List<String> subjects =
                repository.git("log", "--format=%s", "main").lines().toList();
        assertThat(tickets())
                .filteredOn(ticket -> ticket.path("project").asText().equals(project))
                .hasSameSizeAs(keys)
                .allMatch(CrashIT::isFinished);
        for (String key : keys) {
            assertThat(works.stages(project, key))
                    .as("calls for %s %s", project, key)
                    .isEqualTo(STAGES.get(project));
            assertThat(repository.show("main", key + ".txt")).isEqualTo("work\n");
            assertThat(subjects)
                    .filteredOn(subject -> subject.startsWith(key + ":"))
                    .hasSize(1);
        }
    }

    private List<JsonNode> tickets() {
        return works.tickets();
    }

    private static boolean isFinished(JsonNode ticket) {
        return Set.of("merged", "done").contains(ticket.path("state").asText());
    }
}
