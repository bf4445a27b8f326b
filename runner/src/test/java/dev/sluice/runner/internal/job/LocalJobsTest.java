package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.port.Stage;
import dev.sluice.workflow.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocalJobsTest extends JobsContract {
    @Test
    void collectingAgainAfterACrashAtAnyStepGivesTheSameResult() throws IOException {
        agent(
                "echo a >a.txt; git add .; git -c user.name=A -c user.email=a@example.com commit -qm First; echo b >b.txt; answer done");
        JobRequest request = request(order(Stage.DEVELOP));
        JobResult first = run(request);

        assertThat(open().collect(request.id())).isEqualTo(first);
        Files.delete(jobFolder(request).resolve("5-result.json"));
        assertThat(open().collect(request.id())).isEqualTo(first);
        Files.delete(jobFolder(request).resolve("5-result.json"));
        Files.delete(jobFolder(request).resolve("4-answer.json"));
        assertThat(open().collect(request.id())).isEqualTo(first);
        assertThat(publishedFiles(first)).contains("a.txt", "b.txt");
    }

    @Test
    void aJobCountsAsLaunchedBeforeItsSupervisorHasMadeItsLogs() throws IOException {
        JobRequest request = request(order(Stage.DEVELOP));
        open();
        // The supervisor can't write this file, and waits as it would for a full disk.
        Path obstacle = Files.createDirectories(jobFolder(request).resolve("result.part"));

        jobs.start(request, () -> true);
        boolean launched = jobs.wasLaunched(request.id());
        assertThat(jobs.logs(request.id())).noneMatch(Files::exists);
        Files.delete(obstacle);
        finish(request);

        assertThat(launched).isTrue();
    }

    @Test
    void aJobCountsAsLaunchedBeforeItsHookHasMadeItsLogs() throws IOException {
        JobRequest request = request(order(Stage.DEVELOP));
        open();
        Path hook = JobFolders.in(projectFolder())
                .of(request.id())
                .hook(Hook.BEFORE_RUN)
                .folder();

        Files.createSymbolicLink(Files.createDirectories(hook).resolve("claim"), Path.of("0 token"));

        assertThat(jobs.wasLaunched(request.id())).isTrue();
    }

    @Test
    void theCommandThatFollowsAJobGetsTheRunnersWholeEnvironment() {
        open(List.of("sh", "-c", script("echo \"$TEST_WITHHELD\" >\"$T/chained\"")))
                .start(request(order(Stage.DEVELOP)), () -> true);

        await().atMost(PATIENCE).until(() -> lines("chained").equals(List.of("an-unlisted-value")));
    }

    @Test
    void collectingAgainStillNamesTheConflictsForWhichWorkWasDropped() throws IOException {
        repository.commit(BRANCH, "README.md", "# Ours\n");
        repository.commit("main", "README.md", "# Theirs\n");
        JobRequest request = request(order(Stage.DEVELOP).mergesBase(true));
        JobResult careless = run(request);

        Files.delete(jobFolder(request).resolve("5-result.json"));

        assertThat(careless.conflicts()).containsExactly("README.md");
        assertThat(open().collect(request.id())).isEqualTo(careless);
    }

    @Test
    void aStartThatWasMeantForAWorkerGetsAWorktreeHere() {
        agent("pwd >\"$T/folder\"; answer done");
        JobRequest request = request(order(Stage.DEVELOP));
        open();
        JobFolders.in(projectFolder())
                .of(request.id())
                .start()
                .write(new Beginnings(project.build(), clone).fetch(request));

        run(request);

        assertThat(lines("folder")).containsExactly(worktree().orElseThrow().toString());
    }
}
