package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Background;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Task;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An agent in the host's process and a command are told the same. */
class AssignmentTest extends JobsFixture {
    @Test
    void eachAttributeIsSomethingThatACommandGetsAndTheOtherWayRound() throws IOException {
        project.putLenses("changelog", Files.writeString(root.resolve("lens.md"), "Is it in the changelog?"));
        project.agentTimeout(Duration.ofMinutes(7));
        project.agentProgram(program("env >\"$T/env\"; pwd -P >\"$T/pwd\"; answer pass")
                .putModels(Stage.REVIEW, "large")
                .putEffort(Stage.REVIEW, "high")
                .build());
        JobRequest first = withEverything();
        run(first);
        Path attachments = jobFolder(first).toRealPath().resolve("attachments");
        CompletableFuture<Assignment> told = new CompletableFuture<>();
        project.agent(assignment -> {
            told.complete(assignment);
            return Answer.of(Verdict.PASS);
        });
        run(withEverything());
        Assignment it = told.join();

        Map<String, String> variables = new TreeMap<>();
        Map<String, String> attributes = new TreeMap<>();
        Stream.of(
                        List.of("stage", "STAGE", it.stage().key()),
                        List.of("task", "TASK", it.task()),
                        List.of("lens", "LENS", it.lens().orElseThrow()),
                        List.of("ticket", "TICKET", it.ticket()),
                        List.of("branch", "BRANCH", it.branch()),
                        List.of("base", "BASE", it.base()),
                        List.of("mergeCommit", "MERGE_SHA", it.mergeCommit().orElseThrow()),
                        List.of("attachments", "ATTACHMENTS", attachments.toString()),
                        List.of("answerSchema", "SCHEMA", it.answerSchema()),
                        List.of("model", "MODEL", it.model().orElseThrow()),
                        List.of("effort", "EFFORT", it.effort().orElseThrow()),
                        List.of("timeout", "TIMEOUT_SECONDS", "" + it.timeout().toSeconds()),
                        List.of(
                                "remainingUsd",
                                "REMAINING_USD",
                                "" + it.remainingUsd().orElseThrow()),
                        List.of(
                                "remainingTokens",
                                "REMAINING_TOKENS",
                                "" + it.remainingTokens().orElseThrow()))
                .forEach(row -> {
                    variables.put("SLUICE_" + row.get(1), row.get(2));
                    attributes.put(row.get(0), row.get(2));
                });

        // The answer's file and the processes' mark mean nothing to an agent that returns its answer from a thread.
        assertThat(lines("env").stream().filter(line -> line.matches("SLUICE_(?!ANSWER=|JOB=).*")))
                .containsExactlyInAnyOrderElementsOf(
                        variables.entrySet().stream().map(Object::toString).toList());
        assertThat(Stream.of(Assignment.class.getDeclaredMethods())
                        .filter(method -> Modifier.isPublic(method.getModifiers()))
                        .map(Method::getName)
                        .filter(name ->
                                !Set.of("builder", "prompt", "worktree", "log").contains(name)))
                .containsExactlyInAnyOrderElementsOf(attributes.keySet());
        assertThat(attributes)
                .containsAllEntriesOf(Map.of("branch", BRANCH, "base", "main", "timeout", "420", "task", "changelog"));
        assertThat(it.answerSchema()).contains("findings");
        assertThat(lines("pwd")).containsExactly(it.worktree().toRealPath().toString());
        assertThat(beforeHowToAnswer(it.prompt())).isEqualTo(beforeHowToAnswer(prompt()));
    }

    private JobRequest withEverything() {
        JobOrder order = order(Stage.REVIEW)
                .task(Task.lens("changelog"))
                .mergeCommit("c0ffee")
                .build();
        return new JobRequest(
                BRANCH,
                order,
                Set.of(),
                List.of(),
                Map.of(),
                OptionalDouble.of(1.25),
                OptionalLong.of(900),
                Background.builder().build(),
                List.of());
    }

    /** Each prompt has a random mark of its own. */
    private static String beforeHowToAnswer(String prompt) {
        return prompt.substring(0, prompt.indexOf("Finish by")).replaceAll("-\\p{XDigit}{8}\\b", "");
    }
}
