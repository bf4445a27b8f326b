package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Hooks;
import dev.sluice.workflow.JobResult;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HooksTest extends JobsFixture {
    @Test
    void hooksRunInOrderAndTheirFilesLastButAreNeverCommitted() {
        project.hooks(Hooks.builder()
                .afterCreate(traced("afterCreate", "echo secret >.env"))
                .beforeRun(traced("beforeRun", "echo x >before.txt"))
                .afterRun(traced("afterRun", "echo x >after.txt; exit 1"))
                .beforeRemove(traced("beforeRemove", "exit 1"))
                .build());
        agent("answer planned");
        run(Stage.PLAN);
        agent(
                "cp .env \"$T/seen\"; echo cart >cart.txt; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm All; answer done");
        JobRequest request = request(order(Stage.DEVELOP));

        JobResult result = run(request);
        jobs.collect(request.id());
        jobs.dropWorktree(BRANCH, false);
        jobs.dropWorktree(BRANCH, false);

        assertThat(answer(result).verdict()).contains(Verdict.DONE);
        assertThat(lines("seen")).containsExactly("secret");
        assertThat(publishedFiles(result)).containsExactly("README.md", "cart.txt");
        assertThat(clone.worktree(BRANCH)).isEmpty();
        assertThat(lines("calls"))
                .containsExactly(
                        "afterCreate T-1",
                        "beforeRun T-1",
                        "plan",
                        "afterRun T-1",
                        "beforeRun T-1",
                        "develop",
                        "afterRun T-1",
                        "beforeRemove T-1");
    }

    @Test
    void aHooksIgnoredFileStaysOutEvenIfTheAgentStopsIgnoringIt() {
        repository.commit("main", ".gitignore", ".env\n");
        project.hooks(Hooks.builder().afterCreate("echo secret >.env").build());
        agent("rm .gitignore; answer done");

        assertThat(publishedFiles(run(Stage.DEVELOP))).containsExactly("README.md");
    }

    @Test
    void aFailedSetUpFailsTheJobAndIsTriedAgainByTheNext() {
        project.hooks(Hooks.builder()
                .afterCreate(traced(
                        "afterCreate",
                        "[ -e \"$T/mended\" ] || { touch \"$T/mended\" half.txt; echo no registry; exit 7; }"))
                .build());

        JobResult failed = run(Stage.DEVELOP);
        assertThat(answer(failed))
                .isEqualTo(
                        Answer.failed(Failure.AGENT_ERROR, "the afterCreate hook exited with status 7\n\nno registry"));
        assertThat(failed.differsFromBase()).isFalse();

        run(Stage.DEVELOP);
        assertThat(lines("calls")).containsExactly("afterCreate T-1", "afterCreate T-1", "develop");
    }

    @Test
    void aHookThatHangsTimesOutAndNoAgentIsCalled() {
        project.hooks(Hooks.builder()
                .beforeRun(script("hold"))
                .timeout(Duration.ofSeconds(1))
                .build());

        Answer answer = answer(run(Stage.DEVELOP));

        assertThat(answer.failure()).contains(Failure.TIMEOUT);
        assertThat(answer.text()).startsWith("the beforeRun hook ran out of time");
        assertThat(lines("calls")).isEmpty();
    }

    @Test
    void aRestartWaitsForARunningHookInsteadOfRepeatingIt() throws Exception {
        project.hooks(Hooks.builder()
                .afterCreate(traced("afterCreate", "echo x >made.txt; hold"))
                .build());
        agent("cp made.txt \"$T/seen\"; answer done");
        JobRequest request = request(order(Stage.DEVELOP));
        ExecutorService firstRunner = Executors.newSingleThreadExecutor();
        firstRunner.execute(() ->
                assertThatThrownBy(() -> open().start(request, () -> true)).isInstanceOf(ServiceException.class));
        awaitHeld();
        firstRunner.shutdownNow();
        assertThat(firstRunner.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        assertThat(jobs.hasEnded(request.id())).isFalse();
        release();

        assertThat(run(request).differsFromBase()).isFalse();
        assertThat(lines("calls")).containsExactly("afterCreate T-1", "develop");
        assertThat(lines("seen")).containsExactly("x");
    }

    @Test
    void aJobThatIsUnwantedByTheEndOfItsHooksCallsNoAgent() {
        project.hooks(Hooks.builder().beforeRun(traced("beforeRun", "true")).build());
        JobRequest request = request(order(Stage.DEVELOP));

        open().start(request, () -> !Files.exists(jobFolder(request).resolve("2-ready.json")));

        assertThat(answer(finish(request)).failure()).contains(Failure.LOST);
        assertThat(lines("calls")).containsExactly("beforeRun T-1");
    }

    private String traced(String name, String body) {
        return script("echo \"" + name + " $SLUICE_TICKET\" >>\"$T/calls\"; " + body);
    }
}
