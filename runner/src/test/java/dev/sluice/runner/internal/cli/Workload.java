package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Keeps both workflows busy with tickets while a test kills things, and then counts what was done. */
final class Workload {
    private static final int TICKETS_UNDER_WAY = 3;
    private static final Map<String, List<String>> STAGES = Map.of(
            "pipeline", List.of("develop", "review"),
            "lifecycle", List.of("prevalidate", "plan", "develop", "review", "lessons"));

    final Works works;

    private final Map<String, TestRepository> repositories = new TreeMap<>();
    private final Map<String, List<String>> added = new TreeMap<>();

    /** One project is in the sandbox, where there can be one, so that both kinds of job meet the kills. */
    Workload(Path folder, String settings, String agentsFirstLines) throws IOException {
        works = new Works(folder, agentsFirstLines);
        for (String workflow : STAGES.keySet()) {
            repositories.put(workflow, TestRepository.bare(folder.resolve(workflow + ".git")));
            added.put(workflow, new ArrayList<>());
        }
        works.configure(settings + """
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

    void keepBusy() {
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

    void mergeWhatIsOpen() {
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
                .allMatch(Workload::isFinished);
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

    boolean isFinished() {
        List<JsonNode> tickets = tickets();
        return tickets.size() == added.values().stream().mapToInt(List::size).sum()
                && tickets.stream().allMatch(Workload::isFinished);
    }

    void assertEachTicketWasDoneOnce() {
        repositories.keySet().forEach(this::assertEachTicketWasDoneOnce);
    }

    void assertNoProcessIsLeft() {
        await().atMost(Shop.PATIENCE)
                .untilAsserted(() -> assertThat(works.processes()).isEmpty());
    }

    @Override
    public String toString() {
        return "%d tickets, %d agent calls"
                .formatted(tickets().size(), works.calls().size());
    }
}
