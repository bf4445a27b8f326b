package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.Failure;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.Verify;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkerStep;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Shell;
import dev.sluice.testing.TestWorker;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Objection;
import dev.sluice.workflow.Task;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What only jobs on workers meet. The engine's own agent is never the one that runs. */
class ManyWorkersTest extends JobsFixture {
    private TestFleet fleet;
    private int connected;

    @BeforeEach
    void startServer() {
        fleet = new TestFleet(this);
        agent("echo 'the engine' >>\"$T/calls\"");
    }

    @Override
    @AfterEach
    void leaveNothingRunning() {
        if (fleet != null) {
            fleet.close();
        }
    }

    @Override
    Jobs runner(Project built, Path folder, List<String> afterJob) {
        return fleet.open(built, connected);
    }

    /** Where the engine looks for the secrets that it has learnt. */
    @Override
    Path projectFolder() {
        return StateFolder.project(root, "shop");
    }

    private TestWorker addWorker(String script) {
        return addWorker(withAgent(program(script)));
    }

    private TestWorker addWorker(Project own) {
        connected++;
        return fleet.addWorker(1, own);
    }

    private Project withAgent(AgentProgram.Builder program) {
        return project.build().toBuilder().agentProgram(program.build()).build();
    }

    private void retire(TestWorker worker) {
        worker.worker().drain();
    }

    private JobRequest onBranch(String branch) {
        JobRequest usual = request(order(Stage.DEVELOP));
        return new JobRequest(
                branch,
                usual.order(),
                Set.of(),
                List.of(),
                Map.of(),
                usual.remainingUsd(),
                usual.remainingTokens(),
                usual.background(),
                List.of());
    }

    @Test
    void theNextJobGoesWhereTheWorktreeIsThoughAnotherWorkerIsEmptier() {
        fleet.addWorker(2, withAgent(program("answer done")));
        fleet.addWorker(2, withAgent(program("answer done")));
        connected = 2;
        JobRequest first = request(order(Stage.DEVELOP));
        run(first);
        String home = jobs.worker(first.id()).orElseThrow();
        TestWorker busy = fleet.workers.stream()
                .filter(worker -> worker.name().equals(home))
                .findFirst()
                .orElseThrow();
        busy.worker()
                .begin(new WorkerStep.Claim(
                        UUID.randomUUID(),
                        UUID.randomUUID(),
                        "shop",
                        new JobId("agent/t-9", 1),
                        "T-9",
                        "main",
                        List.of()))
                .join();

        JobRequest second = request(order(Stage.REVIEW));
        run(second);

        assertThat(jobs.worker(second.id())).contains(home);
    }

    @Test
    void unpushedWorkAndItsLfsContentFollowTheTicketToAnotherWorkerAndReachTheRepositoryOnlyByThePush() {
        Programs.require("git-lfs");
        repository.commit("main", ".gitattributes", "*.bin filter=lfs diff=lfs merge=lfs -text\n");
        TestWorker first = addWorker(
                "head -c 3000000 /dev/urandom >logo.bin; sha256sum <logo.bin >\"$T/made\"; echo cart >cart.txt; answer done");
        String refs = repository.git("for-each-ref");
        String objects = repository.git("count-objects", "-v");
        run(Stage.DEVELOP);

        retire(first);
        TestWorker second = addWorker("sha256sum <logo.bin >\"$T/seen\"; echo more >>cart.txt; answer done");
        JobResult result = run(Stage.DEVELOP);

        assertThat(lines("seen")).isEqualTo(lines("made"));
        assertThat(repository.git("for-each-ref")).isEqualTo(refs);
        assertThat(repository.git("count-objects", "-v")).isEqualTo(objects);
        assertThat(repository.folder().resolve("lfs")).doesNotExist();
        publishedFiles(result);
        assertThat(repository.show(BRANCH, "cart.txt")).isEqualTo("cart\nmore\n");
        String id = lines("made").get(0).substring(0, 64);
        assertThat(repository.folder().resolve(Path.of("lfs/objects", id.substring(0, 2), id.substring(2, 4), id)))
                .hasSize(3_000_000);
        await().atMost(PATIENCE).until(() -> !Files.exists(first.worktree(BRANCH)));
        assertThat(second.worktree(BRANCH)).exists();
        assertThat(lines("calls")).containsExactly("develop", "develop");
    }

    @Test
    void aChangePastTheLimitIsPaidForOnceNamedAndKeptOnTheWorker() {
        fleet.settings.maxTransferMb(1);
        TestWorker worker = addWorker(
                "head -c 2000000 /dev/urandom >data.raw; echo '{\"verdict\":\"done\",\"costUsd\":2}' >\"$SLUICE_ANSWER\"");

        JobResult result = run(Stage.DEVELOP);

        assertThat(result.spend().usd()).isEqualTo(2);
        assertThat(result.differsFromBase()).isFalse();
        String kept = worker.git("for-each-ref", "--format=%(refname:short)", "refs/heads/set-aside");
        assertThat(result.unkept())
                .singleElement()
                .asString()
                .contains("it is 2 MB", "maxTransferMb lets 1 MB", kept, worker.name());
        assertThat(worker.git("ls-tree", "--name-only", kept)).contains("data.raw");
        jobs.dropWorktree(BRANCH, false);
        assertThat(worker.projectFolder().resolve("kept/agent+t-1.1/data.raw")).exists();
    }

    @Test
    void codePastTheLimitIsNotSentToAWorker() {
        addWorker("head -c 2000000 /dev/urandom >data.raw; answer done");
        run(Stage.DEVELOP);
        retire(fleet.workers.get(0));
        addWorker("answer done");
        fleet.settings.maxTransferMb(1);

        assertThatThrownBy(() -> open().start(request(order(Stage.DEVELOP)), () -> true))
                .hasMessageContaining("maxTransferMb lets 1 MB")
                .isInstanceOfSatisfying(
                        ServiceException.class, e -> assertThat(e.kind()).isEqualTo(ServiceException.Kind.REJECTED));
        assertThat(lines("calls")).hasSize(1);
    }

    @Test
    void onlyWhatAWorkerLacksCountsAgainstTheLimit() {
        Shell.run(
                root,
                "git clone -q shop.git copy; cd copy; head -c 2000000 /dev/urandom >data.raw; git add .; git -c user.name=A -c user.email=a@b commit -qm Data; git push -q");
        repository.commit("main", "later.txt", "newer than the worker's copy\n");
        Shell.run(root.resolve("copy"), "git -c user.name=A -c user.email=a@b commit -q --allow-empty -m 'Only here'");
        fleet.settings.maxTransferMb(1);
        addWorker(withAgent(program("cp later.txt seen.txt; answer done")).toBuilder()
                .repo(root.resolve("copy").toString())
                .build());

        assertThat(publishedFiles(run(Stage.DEVELOP))).contains("seen.txt");
        assertThat(repository.git("log", "--format=%s", BRANCH)).doesNotContain("Only here");
    }

    @Test
    void commitsAreTheOperatorsWhoeverTheWorkersGitSaysItIs() {
        Shell.run(root, "git clone -q --bare shop.git copy.git; git -C copy.git config user.name Worker");
        repository.git("config", "user.name", "Operator");
        repository.git("config", "format.signOff", "true");
        addWorker(withAgent(program("echo cart >cart.txt; answer done")).toBuilder()
                .repo(root.resolve("copy.git").toString())
                .build());

        publishedFiles(run(Stage.DEVELOP));

        assertThat(repository.git("log", "-1", "--format=%an %cn %b", BRANCH))
                .startsWith("Operator Operator Signed-off-by: Operator");
    }

    @Test
    void theEnginesRulesHoldThoughTheWorkersAreLooser() {
        project.addProtectedPaths("infra/**");
        addWorker(withAgent(program(
                        "mkdir -p infra; echo $SLUICE_STAGE >infra/$SLUICE_STAGE; echo learnt >AGENTS.md; answer done"))
                .toBuilder()
                .protectedPaths(List.of())
                .lessonPaths(List.of("CLAUDE.md", "AGENTS.md", "**"))
                .build());

        assertThat(publishedFiles(run(Stage.LESSONS))).containsExactly("AGENTS.md", "README.md");
        assertThat(run(Stage.DEVELOP).protectedPaths()).containsExactly("infra/develop");
    }

    @Test
    void aSecretThatOnlyOneWorkerKnowsIsNeitherPushedNorShownNorStoredByTemporal() throws IOException {
        TestWorker first = addWorker(withAgent(program(
                        "echo \"using $TEST_PASSED\"; hold; echo \"$TEST_PASSED\" >key.txt; echo cart >cart.txt; "
                                + "echo \"{\\\"verdict\\\":\\\"done\\\",\\\"text\\\":\\\"$TEST_PASSED\\\"}\" >\"$SLUICE_ANSWER\"")
                .addEnv("TEST_PASSED")));
        JobRequest request =
                request(order(Stage.DEVELOP).brief(new Brief("T-1", "Add a cart", "The plan is confidential.")));
        open().start(request, () -> true);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(jobs.logs(request.id()).get(0)).hasContent("using $TEST_PASSED"));
        release();
        JobResult leaked = finish(request);
        assertThat(answer(leaked).text()).isEqualTo("$TEST_PASSED");

        retire(first);
        TestWorker second = addWorker("echo more >>key.txt; answer done");
        JobResult stubborn = run(Stage.DEVELOP);
        assertThat(stubborn.objections()).extracting(Objection::kind).containsExactly(Objection.Kind.SECRET_VALUE);
        assertThatThrownBy(() -> publishedFiles(stubborn)).hasMessageContaining("key.txt holds the value of");

        second.configure(withAgent(program("rm key.txt; answer done")));
        assertThat(publishedFiles(run(Stage.DEVELOP))).containsExactly("README.md", "cart.txt");
        assertThat(repository.git("log", "-p", BRANCH)).doesNotContain("a-listed-value");
        String stored = fleet.server.stored();
        assertThat(Stream.of(first.name(), "a-listed-value", "confidential", "using $TEST")
                        .filter(stored::contains))
                .containsExactly(first.name());
    }

    @Test
    void theEnginesSecretsAreTakenOutOfTheTicketAndItsFilesBeforeTheyLeave() {
        project.hooks(Hooks.builder().addEnv("TEST_PASSED").build());
        addWorker(withAgent(
                        program(
                                "cat \"$(grep -o '/.*attachments/[^ ]*txt' \"$T/prompt\" | head -n 1)\" >\"$T/seen\"; answer done"))
                .toBuilder()
                .hooks(Hooks.builder().build())
                .build());
        Attachment trace = new Attachment("trace.txt", "https://board.example/1");

        run(new JobRequest(
                BRANCH,
                order(Stage.DEVELOP)
                        .brief(new Brief("T-1", "Add a cart", "Use a-listed-value."))
                        .build(),
                Set.of(),
                List.of(),
                Map.of(),
                OptionalDouble.empty(),
                OptionalLong.empty(),
                Background.builder().addAttachments(trace).build(),
                List.of(new Download.Fetched(
                        trace, ByteBuffer.wrap("key a-listed-value".getBytes(StandardCharsets.UTF_8))))));

        assertThat(prompt()).contains("Use $TEST_PASSED.");
        assertThat(lines("seen")).containsExactly("key $TEST_PASSED");
    }

    @Test
    void aFullWorkerTakesNoMoreUntilAJobEnds() throws IOException {
        TestWorker worker = addWorker("hold; answer done");
        JobRequest first = onBranch("agent/t-1");
        JobRequest second = onBranch("agent/t-2");
        assertThat(open().start(first, () -> true)).isTrue();

        assertThat(fleet.capacity.now().free()).isZero();
        assertThat(jobs.start(second, () -> true)).isFalse();
        assertThat(jobs.wasLaunched(second.id())).isFalse();
        assertThat(worker.worker()
                        .begin(new WorkerStep.Claim(
                                UUID.randomUUID(), UUID.randomUUID(), "shop", second.id(), "T-2", "main", List.of()))
                        .join())
                .isEqualTo(new StepReply.Refused("it is full"));

        release();
        finish(first);
        assertThat(jobs.start(second, () -> true)).isTrue();
        assertThat(answer(finish(second)).verdict()).contains(Verdict.DONE);
    }

    @Test
    void aWorkerThatStaysAwayLosesItsJobAndItsLateResultIsIgnoredButKept() throws IOException {
        fleet.settings.workerTimeout(Duration.ofSeconds(2));
        String usage =
                "{\"type\":\"result\",\"subtype\":\"error_during_execution\",\"is_error\":true,\"total_cost_usd\":1.5}";
        TestWorker away = addWorker("echo '" + usage + "'; hold; echo late >late.txt; answer done");
        project.agentProgram(AgentProgram.of(AgentProgram.Type.CLAUDE, "never-run"));
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        await().atMost(PATIENCE)
                .until(() -> jobs.logs(request.id()).get(0).toFile().length() > 0);
        away.cutOff();
        addWorker("echo retry >retry.txt; answer done");

        JobResult lost = finish(request);
        release();
        await().atMost(PATIENCE).until(() -> away.worker().runningJobs() == 0);
        JobRequest retry = request(order(Stage.DEVELOP));
        assertThat(jobs.start(retry, () -> true)).isTrue();
        JobResult retried = finish(retry);
        away.returnUntilReleased();

        assertThat(answer(lost).failure()).contains(Failure.LOST);
        assertThat(answer(lost).text()).contains(away.name());
        assertThat(lost.spend().usd()).isEqualTo(1.5);
        assertThat(jobs.collect(request.id())).isEqualTo(lost);
        assertThat(publishedFiles(retried)).containsExactly("README.md", "retry.txt");
        assertThat(away.git(
                        "ls-tree",
                        "--name-only",
                        away.git("for-each-ref", "--format=%(refname)", "refs/heads/set-aside")))
                .contains("late.txt");
    }

    @Test
    void theOnlyWorkerIsWaitedForHoweverLongItIsAway() throws IOException {
        fleet.settings.workerTimeout(Duration.ofMillis(1));
        TestWorker away = addWorker("hold; echo cart >cart.txt; answer done");
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        awaitHeld();
        away.cutOff();
        fleet.awaitWorkers(0);
        fleet.capacity.awaitFirstRound();
        fleet.capacity.awaitFirstRound();

        assertThat(fleet.capacity.now().delays()).containsOnlyKeys(request.id());
        assertThat(jobs.hasEnded(request.id())).isFalse();
        release();
        away.connect();

        assertThat(publishedFiles(finish(request))).contains("cart.txt");
    }

    @Test
    void aStopThatCannotBeDeliveredEndsTheJobHereAndOnTheWorkerOnceItIsBack() {
        fleet.settings.workerTimeout(Duration.ofSeconds(2));
        TestWorker away = addWorker("hold");
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        awaitHeld();
        away.cutOff();

        await().atMost(PATIENCE).ignoreException(WorkerAway.class).untilAsserted(() -> jobs.stop(request.id()));
        assertThat(answer(jobs.collect(request.id())).failure()).contains(Failure.LOST);
        assertThat(away.worker().runningJobs()).isOne();
        away.returnUntilReleased();
    }

    @Test
    void aWorkerThatCannotReadTheRepositoryIsPassedOverAndReportedOnlyIfNoOtherCan() {
        TestWorker blind = addWorker(withAgent(program("answer done")).toBuilder()
                .repo(root.resolve("nowhere").toString())
                .build());
        JobRequest request = request(order(Stage.DEVELOP));
        assertThatThrownBy(() -> open().start(request, () -> true))
                .hasMessageContainingAll("on worker " + blind.name(), "can't find a git repository")
                .isInstanceOfSatisfying(
                        ServiceException.class,
                        e -> assertThat(e.kind()).isEqualTo(ServiceException.Kind.UNAUTHORIZED));
        assertThat(jobs.diagnose())
                .filteredOn(it -> it.level() == Diagnosis.Level.FAILURE)
                .extracting(Diagnosis::subject)
                .containsExactly("worker " + blind.name() + " repository");

        TestWorker sound = addWorker("answer done");
        fleet.awaitWorkers(2);

        assertThat(jobs.start(request, () -> true)).isTrue();
        assertThat(jobs.worker(request.id())).contains(sound.name());
        await().atMost(PATIENCE).until(() -> blind.worker().heldJobs() == 0);
    }

    @Test
    void theRetryAfterAMissingProgramAvoidsThatWorkerEvenInALaterEngine() {
        TestWorker broken = addWorker(
                withAgent(AgentProgram.builder().type(AgentProgram.Type.COMMAND).addCommand("no-such-agent")));
        assertThat(answer(run(Stage.DEVELOP)).text()).startsWith("on worker " + broken.name());
        addWorker("answer done");

        JobRequest retry = request(order(Stage.DEVELOP));
        open().start(retry, () -> true);

        assertThat(answer(finish(retry)).verdict()).contains(Verdict.DONE);
    }

    @Test
    void aReviewerOnAWorkerSeesOnlyTheBranchsChangeAfterTheBaseWasReworded() {
        repository.commit("main", "old.txt", "from the base\n");
        TestWorker first = addWorker("echo cart >cart.txt; answer done");
        publishedFiles(run(Stage.DEVELOP));
        repository.git(
                "update-ref",
                "refs/heads/main",
                repository.git("commit-tree", "-p", "main^", "-m", "Reworded", "main^{tree}"));
        retire(first);
        addWorker("answer pass");

        run(request(order(Stage.REVIEW).needsChanges(true)));

        assertThat(prompt()).contains("+cart").doesNotContain("from the base");
    }

    @Test
    void aJobThatWasLaunchedHereIsFinishedHereAfterTheExecutorChanges() throws IOException {
        agent("hold; echo cart >cart.txt; answer done");
        JobRequest request = request(order(Stage.DEVELOP));
        open();
        super.runner(project.build(), projectFolder(), List.of()).start(request, () -> true);
        awaitHeld();

        assertThat(open().start(request, () -> true)).isTrue();
        release();

        assertThat(publishedFiles(finish(request))).contains("cart.txt");
        assertThat(lines("calls")).hasSize(1);
    }

    @Test
    void theLocalExecutorNeitherRepeatsNorSilentlyAwaitsAJobThatIsOnAWorker() {
        TestWorker worker = addWorker("hold");
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        awaitHeld();
        jobs.close();

        Jobs local = super.runner(project.build(), projectFolder(), List.of());
        local.start(request, () -> true);

        assertThatThrownBy(() -> local.hasEnded(request.id()))
                .hasMessageContainingAll(worker.name(), "Put the executor back");
        assertThat(lines("calls")).containsExactly("develop");
        local.stop(request.id());
        assertThat(local.hasEnded(request.id())).isTrue();
    }

    @Test
    void collectingAgainAfterACrashMakesNoSecondCommit() throws IOException {
        addWorker("echo cart >cart.txt; answer done");
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        await().atMost(PATIENCE).until(() -> jobs.hasEnded(request.id()));
        Shell.run(jobFolder(request), "cp -R arrival ../arrival");
        JobResult first = jobs.collect(request.id());

        Shell.run(jobFolder(request), "rm 5-result.json; mv ../arrival arrival");

        assertThat(open().collect(request.id())).isEqualTo(first);
    }

    @Test
    void aWorkerThatDecryptsWhatTheEngineCannotCheckGetsNoJob() {
        repository.commit("main", ".gitattributes", "*.secret filter=cipher\n");
        Shell.run(
                root,
                "git clone -q shop.git copy; cd copy; git config filter.cipher.clean 'tr a-y b-z'; git config filter.cipher.smudge 'tr b-z a-y'");
        addWorker(withAgent(program("answer done")).toBuilder()
                .repo(root.resolve("copy").toString())
                .build());

        assertThatThrownBy(() -> open().start(request(order(Stage.DEVELOP)), () -> true))
                .hasMessageContaining("git runs the filters [cipher], but the engine's runs []");
        assertThat(lines("calls")).isEmpty();
    }

    @Test
    void aWorkerWhoseConfigurationLacksALensLeavesTheTicketToAnother() throws IOException {
        TestWorker stale = addWorker("answer pass");
        project.putLenses("speed", Files.writeString(root.resolve("speed.md"), "Is it fast?"));
        JobRequest request = request(order(Stage.REVIEW).task(Task.lens("speed")));
        assertThatThrownBy(() -> open().start(request, () -> true))
                .hasMessageContainingAll(stale.name(), "differs from the engine's")
                .isInstanceOfSatisfying(
                        ServiceException.class, e -> assertThat(e.kind()).isNotEqualTo(ServiceException.Kind.REJECTED));

        addWorker("answer pass");

        assertThat(answer(run(request)).verdict()).contains(Verdict.PASS);
    }

    @Test
    void aWorkerThatAnswersButKeepsRefusingBecomesAnOutageWithItsReason() {
        connected++;
        TestWorker worker = fleet.addWorker(2, withAgent(program("answer done")));
        JobRequest request = request(order(Stage.DEVELOP));
        worker.worker()
                .begin(new WorkerStep.Claim(
                        UUID.randomUUID(), UUID.randomUUID(), "shop", request.id(), "T-1", "main", List.of()))
                .join();
        open();

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThatThrownBy(() -> jobs.start(request, () -> true))
                        .hasMessageContaining("no job can be handed over: it still has an earlier job on the branch"));
    }

    @Test
    void commitsThatTheEngineRefusesAreKeptOnTheWorker() {
        TestWorker worker = addWorker(
                "echo cart >cart.txt; printf '[submodule \"a\"]\\n\\tpath = a\\n\\turl = -bad\\n' >.gitmodules; answer done");

        assertThatThrownBy(() -> run(Stage.DEVELOP))
                .hasMessageContainingAll("index-pack", worker.name() + " keeps its commits");

        await().atMost(PATIENCE).until(() -> worker.worker().heldJobs() == 0);
        assertThat(worker.git(
                        "ls-tree",
                        "--name-only",
                        worker.git("for-each-ref", "--format=%(refname)", "refs/heads/set-aside")))
                .contains("cart.txt");
    }

    @Test
    void aLaunchThatWasStillOnItsWayIsWithdrawnByALaterEngine() {
        fleet.settings.workerTimeout(Duration.ofSeconds(2));
        TestWorker away = addWorker("answer done");
        JobRequest request = request(order(Stage.DEVELOP));
        away.beforeStep(step -> {
            if (step instanceof WorkerStep.Attend) {
                throw new IllegalStateException("the worker dies here");
            }
        });
        open().start(request, () -> true);
        away.cutOff();
        away.beforeStep(step -> {});
        connected--;
        addWorker("answer done");
        open();

        assertThat(answer(finish(request)).failure()).contains(Failure.LOST);
        jobs.close();

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(
                                fleet.server.running(fleet.settings.build().queue()))
                        .contains("SluiceWorker")
                        .doesNotContain("SluiceAttend"));
        assertThat(lines("calls")).isEmpty();
    }

    @Test
    void aWorkerOfAnotherReleaseKeepsItsJob() throws IOException {
        fleet.settings.workerTimeout(Duration.ofMillis(1));
        TestWorker old = addWorker("hold; echo cart >cart.txt; answer done");
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        awaitHeld();
        addWorker("answer done");
        fleet.awaitWorkers(2);

        old.fallBehind(1);
        fleet.awaitWorkers(1);
        for (int look = 0; look < 20; look++) {
            fleet.capacity.awaitFirstRound();
        }

        assertThat(fleet.capacity.now().delays().get(request.id())).contains("another release");
        assertThat(jobs.hasEnded(request.id())).isFalse();
        old.fallBehind(0);
        release();
        assertThat(publishedFiles(finish(request))).contains("cart.txt");
    }

    @Test
    void aJobWhoseOutputCannotBeCleanedIsHeldUpUntilAStopGivesItUp() {
        fleet.settings.workerTimeout(Duration.ofSeconds(2));
        TestWorker worker = addWorker(withAgent(program(
                        "echo \"$TEST_PASSED\"; mkdir -p \"${SLUICE_ANSWER%/*}/stdout.scrubbed/in-the-way\"; answer done")
                .addEnv("TEST_PASSED")));
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(fleet.capacity.now().delays().get(request.id()))
                        .contains("the secrets can't be taken out"));
        assertThat(worker.worker().runningJobs()).isZero();

        await().atMost(PATIENCE).ignoreException(WorkerAway.class).untilAsserted(() -> jobs.stop(request.id()));

        assertThat(answer(jobs.collect(request.id())).failure()).contains(Failure.LOST);
        assertThat(jobs.logs(request.id()).get(0)).hasContent("$TEST_PASSED");
        Disk.delete(worker.projectFolder().resolve("jobs/agent+t-1/1/stdout.scrubbed"));
    }

    @Test
    void thePreflightPassesOnlyOnAWorkerThatRunsItAndTheJobGoesToOneOfThose() {
        project.preflight("true");
        Project usual = withAgent(program("answer done"));
        connected = 1;
        fleet.addWorker(3, usual.toBuilder().preflight(Optional.empty()).build());
        assertThatThrownBy(() -> open().preflight()).hasMessageContaining("it has no preflight");

        connected = 2;
        fleet.addWorker(2, usual.toBuilder().preflight("false").build());
        TestWorker sound = addWorker(usual);
        assertThat(open().preflight()).isEmpty();

        JobRequest request = request(order(Stage.PLAN));
        jobs.start(request, () -> true);
        assertThat(jobs.worker(request.id())).contains(sound.name());
    }

    @Test
    void aWorkerThatWouldDropLessonsGetsNone() {
        addWorker("answer done");
        project.lessonPaths(List.of("docs/**"));

        assertThatThrownBy(() -> open().start(request(order(Stage.LESSONS)), () -> true))
                .hasMessageContaining("lessonPaths lacks some of [docs/**]");
    }

    @Test
    void aDeployWatchThatOneWorkersSandboxWouldBlindGoesToAnotherAndIsRefusedOnlyIfNoneCanSee() throws IOException {
        Programs.require("bwrap");
        Path outage = Files.createFile(root.resolve("outage"));
        project.verify(Verify.builder()
                .type(Verify.Type.COMMAND)
                .command("test -e " + outage)
                .build());
        TestWorker blind = addWorker(
                project.build().toBuilder().sandbox(Sandbox.builder().build()).build());
        connected++;
        TestWorker sighted = fleet.addWorker(2, project.build());
        // The emptier worker is tried first.
        sighted.worker()
                .begin(new WorkerStep.Claim(
                        UUID.randomUUID(),
                        UUID.randomUUID(),
                        "shop",
                        new JobId("agent/t-9", 1),
                        "T-9",
                        "main",
                        List.of()))
                .join();
        String merged = repository.git("rev-parse", "main");

        assertThat(answer(run(request(order(Stage.WATCH).mergeCommit(merged)))).verdict())
                .contains(Verdict.HEALTHY);

        retire(sighted);
        assertThatThrownBy(() -> open().start(request(order(Stage.WATCH).mergeCommit(merged)), () -> true))
                .hasMessageContainingAll("on worker " + blind.name(), "which jobs don't see")
                .isInstanceOfSatisfying(
                        ServiceException.class, e -> assertThat(e.kind()).isEqualTo(ServiceException.Kind.REJECTED));
    }

    @Test
    void aDisabledProjectsResultHoldsUpNoDrainAndIsUsedOnceItIsEnabled() throws IOException {
        TestWorker worker = addWorker("hold; echo cart >cart.txt; answer done");
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        awaitHeld();
        project.enabled(false);
        open();

        release();

        await().atMost(Duration.ofSeconds(30)).until(() -> worker.worker().heldJobs() == 0);
        worker.cutOff();
        connected--;
        project.enabled(true);
        assertThat(publishedFiles(open().collect(request.id()))).contains("cart.txt");
    }
}
