package dev.sluice.services;

import dev.sluice.port.Assignment;
import dev.sluice.port.Stage;
import dev.sluice.runner.WorkflowType;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.github.PullRequests;
import dev.sluice.testing.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test a rig on GitHub Projects, whose agent always succeeds and whose one required check passes on every head. */
abstract class OnGitHub {
    static final String CHECK = "build";

    Rig rig;
    GitHubSimulator github;

    @TempDir
    private Path folder;

    private String queue;

    void start(WorkflowType workflow) {
        ProjectsDesk desk = new ProjectsDesk();
        rig = Rigs.of(folder, desk, workflow, List.of(CHECK));
        github = desk.github;
        github.checks().onEachHead(head -> github.checks().pass(head, CHECK));
        queue = Rigs.queueColumn(workflow);
        Rigs.giveColumns(github, workflow);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    /** Queues an issue and returns its number. */
    long queue(String title) {
        return github.project().add(title, "Details", queue);
    }

    void requeue(long issue) {
        github.project().move(issue, queue);
    }

    void polls(int count) {
        IntStream.range(0, count).forEach(poll -> Rigs.poll(rig));
    }

    void pollUntil(String what, BooleanSupplier condition) {
        Rigs.pollUntil(rig, what, condition);
    }

    void pollUntilIn(long issue, String column) {
        pollUntil("#" + issue + " is in " + column, () -> column(issue).equals(column));
    }

    /** Polls until an issue's branch has a pull request. */
    PullRequests.View pullRequest(long issue) {
        Supplier<Optional<PullRequests.View>> found = () -> github.pulls().all().stream()
                .filter(pull -> pull.branch().equals("agent/issue-" + issue))
                .findFirst();
        pollUntil("#" + issue + " has a pull request", () -> found.get().isPresent());
        return found.get().orElseThrow();
    }

    String column(long issue) {
        return github.project().get(issue).column().orElseThrow();
    }

    List<String> prompts(Stage stage) {
        return rig.agent.calls().stream()
                .filter(call -> call.stage() == stage)
                .map(Assignment::prompt)
                .toList();
    }
}
