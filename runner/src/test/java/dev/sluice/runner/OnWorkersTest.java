package dev.sluice.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.Sluice;
import dev.sluice.port.Answer;
import dev.sluice.port.Verdict;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.runner.internal.temporal.WorkerConnection;
import dev.sluice.runner.internal.worker.Worker;
import dev.sluice.runner.internal.worker.WorkerFolder;
import dev.sluice.simulators.ManualClock;
import dev.sluice.testing.Gateway;
import dev.sluice.testing.Rig;
import dev.sluice.testing.TemporalServer;
import dev.sluice.testing.TestRepository;
import dev.sluice.testing.TestWorker;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Spend;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine as a host builds it, with its jobs on workers behind a real server. */
@Timeout(180)
class OnWorkersTest {
    private static final String KEY = "made-up-temporal-key-123456";
    private static final String AGENT = """
            cat >/dev/null
            echo "$SLUICE_STAGE $SLUICE_REMAINING_USD" >>"$0/calls"
            case $SLUICE_STAGE in
              prevalidate) verdict=proceed ;;
              plan) verdict=planned ;;
              develop) echo work >>cart.txt; verdict=done ;;
              review) verdict=pass ;;
              *) verdict=done ;;
            esac
            echo "{\\"verdict\\": \\"$verdict\\", \\"lane\\": \\"small\\", \\"costUsd\\": 1}" >"$SLUICE_ANSWER"
            """;

    @TempDir
    Path folder;

    private final ManualClock clock = new ManualClock();
    private final List<String> alerts = new CopyOnWriteArrayList<>();
    private final List<AutoCloseable> opened = new ArrayList<>();
    private TemporalExecutor.Builder temporal;
    private TestRepository repository;
    private Project.Builder project;

    @BeforeEach
    void makeProject() {
        temporal = TemporalServer.shared().newQueue();
        repository = TestRepository.bare(folder.resolve("shop.git"));
        project = Project.builder()
                .name("shop")
                .repo(repository.url())
                .sandbox(Sandbox.disabled())
                .agentProgram(AgentProgram.of(AgentProgram.Type.COMMAND, "sh", "-c", AGENT, folder.toString()));
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    private Sluice engine(Clock time) {
        Sluice sluice = Sluice.builder()
                .state(folder.resolve("state"))
                .clock(time)
                .poll(Duration.ofMillis(200))
                .executor(temporal.build())
                .project(project.build())
                .listener(new Listener() {
                    @Override
                    public void onTransition(Transition transition) {}

                    @Override
                    public void onAlert(String name, String text) {
                        alerts.add(text);
                    }
                })
                .build();
        opened.add(0, sluice);
        return sluice;
    }

    private TestWorker worker() {
        TestWorker worker = new TestWorker(temporal.build(), folder.resolve("worker"), 2, project.build());
        opened.add(0, worker);
        return worker;
    }

    private static String add(Sluice sluice) {
        return sluice.localBoard("shop")
                .add(CardEdit.builder().title("Add a cart").build())
                .key();
    }

    private static void awaitState(Sluice sluice, String state) {
        await().atMost(Duration.ofSeconds(90))
                .untilAsserted(() -> assertThat(sluice.status())
                        .extracting(TicketStatus::state)
                        .containsExactly(state));
    }

    private List<String> calls() {
        return Disk.read(folder.resolve("calls"))
                .orElse("")
                .lines()
                .map(String::strip)
                .toList();
    }

    private static List<String> failures(Sluice sluice) {
        return sluice.diagnose().stream()
                .filter(it -> it.level() == Diagnosis.Level.FAILURE)
                .map(Diagnosis::message)
                .toList();
    }

    @Test
    void withNoWorkerEveryoneIsToldOnceAndTheTicketGoesOnWithoutARetryWhenOneComes() {
        Sluice sluice = engine(clock);
        String key = add(sluice);

        assertThat(sluice.tick().get(0).detail().orElseThrow()).contains("no worker is there");
        assertThat(sluice.status("shop", key).waitingFor().orElseThrow()).contains("Start one with `sluice worker`");
        assertThat(sluice.status("shop", key).needsPerson()).isTrue();
        assertThat(sluice.troubles())
                .singleElement()
                .extracting(Trouble::text)
                .asString()
                .contains("No worker");
        assertThat(failures(sluice)).singleElement().asString().contains("no worker is there");
        assertThat(alerts).isEmpty();
        for (int minutes = 0; minutes < 3; minutes++) {
            clock.advance(Duration.ofMinutes(1));
            sluice.tick();
        }
        assertThat(alerts).singleElement().asString().contains("no worker is there");
        assertThat(sluice.runUntilIdle()).isEqualTo(List.of("shop: " + alerts.get(0)));

        TestWorker worker = worker();
        sluice.start();
        awaitState(sluice, "pr_open");

        assertThat(calls()).containsExactly("develop", "review");
        assertThat(sluice.jobs("shop", key))
                .extracting(JobStatus::worker)
                .containsExactly(Optional.of(worker.name()), Optional.of(worker.name()));
        assertThat(sluice.workers()).extracting(WorkerStatus::name).containsExactly(worker.name());
        assertThat(sluice.troubles()).isEmpty();
        assertThat(failures(sluice)).isEmpty();
    }

    @Test
    void aServerThatIsDownIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            temporal.address("127.0.0.1:" + taken.getLocalPort());
        }
        Sluice sluice = engine(clock);
        add(sluice);

        assertThat(sluice.tick().get(0).detail().orElseThrow()).contains("Temporal at 127.0.0.1", "can't be reached");
        assertThat(failures(sluice)).singleElement().asString().contains("can't be reached");
    }

    @Test
    void aBudgetReachesTheWorkersAgentAndStopsTheTicket() {
        project.workflow(WorkflowType.LIFECYCLE)
                .policy(Policy.defaults().toBuilder()
                        .budget(Budget.builder().usdPerTicket(2).build())
                        .build());
        worker();
        Sluice sluice = engine(Clock.systemUTC());
        String key = add(sluice);

        sluice.start();
        awaitState(sluice, "needs_human");

        assertThat(calls()).containsExactly("prevalidate 2.00", "plan 1.00");
        assertThat(sluice.status("shop", key).waitingFor().orElseThrow()).contains("budget is spent");
    }

    /** An engine whose one ticket waits for its retry, and the worker that went on with the job and spent $5. */
    private record GivenUp(Sluice sluice, String key, TestWorker away) {}

    private GivenUp giveUpAJob(Budget.Builder budget) throws IOException {
        String slow = """
                cat >/dev/null
                echo "$SLUICE_STAGE" >>"$0/calls"
                until [ -e "$0/released" ]; do sleep 0.05; done
                if [ $SLUICE_STAGE = review ]; then verdict=pass; else verdict=done; echo work >>cart.txt; fi
                echo '{"verdict": "'$verdict'", "costUsd": 5, "tokens": 700}' >"$SLUICE_ANSWER"
                """;
        project.agentProgram(AgentProgram.of(AgentProgram.Type.COMMAND, "sh", "-c", slow, folder.toString()))
                .policy(Policy.defaults().toBuilder().budget(budget.build()).build());
        temporal.workerTimeout(Duration.ofSeconds(2));
        TestWorker away = worker();
        Sluice sluice = engine(clock);
        String key = add(sluice);
        sluice.start();
        Rig.until(() -> !calls().isEmpty());
        away.cutOff();
        opened.add(0, new TestWorker(temporal.build(), folder.resolve("other"), 1, project.build()));
        awaitState(sluice, "pending");
        Files.createFile(folder.resolve("released"));
        Rig.until(() -> away.worker().runningJobs() == 0);
        return new GivenUp(sluice, key, away);
    }

    private static void awaitLateSpend(GivenUp job) {
        job.away().returnUntilReleased();
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(
                                job.sluice().jobs("shop", job.key()).get(0).spend())
                        .isEqualTo(new Spend(700, 5)));
    }

    @Test
    void lateSpendCountsWhileTheTicketIsQueuedButNotForABudgetThatAPersonHasReset() throws IOException {
        GivenUp job = giveUpAJob(Budget.builder().usdPerTicket(4));
        Sluice sluice = job.sluice();
        sluice.pause();
        sluice.localBoard("shop").move(job.key(), "Backlog");
        awaitState(sluice, "paused");
        sluice.localBoard("shop").move(job.key(), "Todo");
        awaitState(sluice, "pending");

        awaitLateSpend(job);
        sluice.resume();
        clock.advance(Duration.ofMinutes(30));

        Rig.until(() -> calls().size() >= 2);
    }

    @Test
    void lateSpendFollowsATicketThatHasLeftItsBranchToAPerson() throws IOException {
        project.branchPrefix("feature/");
        GivenUp job = giveUpAJob(Budget.builder());
        repository.commit("feature/t-1", "mine.txt", "A person's work\n");
        clock.advance(Duration.ofMinutes(30));
        Rig.until(() -> job.sluice().status("shop", job.key()).branch().startsWith("feature/t-1-"));

        awaitLateSpend(job);
    }

    @Test
    void whatAJobSpentAfterItWasGivenUpReachesBothBudgetsOnceThoughTheEngineRestarts() throws IOException {
        GivenUp job = giveUpAJob(Budget.builder().usdPerTicket(4).usdPerDay(5));
        String key = job.key();
        job.away().returnUntilReleased();
        job.sluice().close();

        clock.advance(Duration.ofMinutes(30));
        Sluice second = engine(clock);
        second.start();
        Rig.until(() -> alerts.stream().anyMatch(alert -> alert.contains("the day's budget is spent")));
        clock.advance(Duration.ofDays(1));
        await().atMost(Duration.ofSeconds(90))
                .until(() -> second.status("shop", key).needsPerson());
        second.close();
        Sluice third = engine(clock);
        third.tick();

        assertThat(calls()).containsExactly("develop");
        assertThat(third.status("shop", key).waitingFor().orElseThrow()).contains("budget is spent: 700 tokens, $5.00");
        assertThat(third.jobs("shop", key).get(0).spend()).isEqualTo(new Spend(700, 5));
        assertThat(third.report(Instant.EPOCH).costByModel().get(0).cost().spend())
                .isEqualTo(new Spend(700, 5));
        assertThat(alerts)
                .filteredOn(alert -> alert.contains("the day's budget is spent (700 tokens, $5.00)"))
                .hasSize(1);
    }

    @Test
    void aRedLocalCheckIsReworkedOnAWorkerAndTheDeployIsWatchedThere() {
        project.workflow(WorkflowType.LIFECYCLE)
                .checkCommand("test ! -e cart.txt || test $(wc -l <cart.txt) -gt 1")
                .preflight("echo preflight >>" + Invocation.quote(folder + "/calls"))
                .verify(Verify.builder()
                        .type(Verify.Type.COMMAND)
                        .command("test -e cart.txt && pwd >" + Invocation.quote(folder + "/watched"))
                        .build());
        TestWorker worker = worker();
        Sluice sluice = engine(Clock.systemUTC());
        add(sluice);

        sluice.start();
        awaitState(sluice, "done");

        assertThat(repository.show("main", "cart.txt")).isEqualTo("work\nwork\n");
        assertThat(calls()).startsWith("prevalidate", "preflight");
        assertThat(folder.resolve("watched"))
                .content()
                .startsWith(worker.projectFolder().toString());
        await().atMost(Duration.ofSeconds(60)).until(() -> !Files.exists(worker.worktree("agent/t-1")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTicketGoesThroughAServerThatDemandsTlsAndAKeyOrACertificate(boolean byKey) throws IOException {
        Gateway gateway = gateway(Optional.of(KEY).filter(any -> byKey));
        if (byKey) {
            temporal.apiKey(KEY);
        } else {
            temporal.clientCertificate(folder.resolve("client.pem")).clientKey(folder.resolve("client.key"));
        }
        temporal.address(gateway.address())
                .caCertificate(folder.resolve("server.pem"))
                .serverName(Gateway.NAME);
        worker();
        Sluice sluice = engine(Clock.systemUTC());
        add(sluice);

        sluice.start();

        awaitState(sluice, "pr_open");
        assertThat(TemporalServer.shared().stored().contains(KEY)).isFalse();
    }

    @Test
    void aWrongKeyOrAnUntrustedServerIsNamedWithoutTheKey() throws IOException {
        temporal.address(gateway(Optional.of(KEY)).address())
                .apiKey("a-wrong-made-up-key-654321")
                .serverName(Gateway.NAME);
        assertThat(failures(engine(clock)))
                .singleElement()
                .asString()
                .contains("can't be reached", "certification path");

        temporal.caCertificate(folder.resolve("server.pem"));
        assertThat(failures(engine(clock)))
                .singleElement()
                .asString()
                .contains("refuses the executor's apiKey")
                .doesNotContain("654321");

        temporal.apiKey(KEY).serverName("another.example");
        assertThat(failures(engine(clock))).singleElement().asString().contains("can't be reached", "another.example");
    }

    @Test
    void twoProjectsShareOneSlotAcrossAReload() {
        project.slots(1);
        Project other = project.build().toBuilder()
                .name("docs")
                .repo(TestRepository.bare(folder.resolve("docs.git")).url())
                .build();
        WorkerFolder state = WorkerFolder.lock(StateFolder.makePrivate(folder.resolve("worker")));
        Worker worker = new Worker(state, 1, List.of(project.build(), other), List.of(), KnownSecrets.NONE);
        WorkerConnection connection = new WorkerConnection(temporal.build(), state.name(), 1, worker);
        opened.addAll(List.of(connection, worker, state));
        connection.announce();
        Sluice.Builder both = Sluice.builder()
                .state(folder.resolve("state"))
                .poll(Duration.ofMillis(200))
                .executor(temporal.build())
                .project(project.build())
                .project(other);
        Sluice sluice = both.build();
        opened.add(0, sluice);
        add(sluice);
        sluice.localBoard("docs").add(CardEdit.builder().title("Write a guide").build());

        sluice.start();
        Rig.until(() -> !calls().isEmpty());
        assertThat(sluice.reload(both.maxWorkers(3))).isTrue();

        await().atMost(Duration.ofSeconds(90))
                .untilAsserted(() -> assertThat(sluice.status())
                        .extracting(TicketStatus::state)
                        .containsExactly("pr_open", "pr_open"));
        assertThat(calls()).containsExactlyInAnyOrder("develop", "develop", "review", "review");
    }

    @Test
    void anAgentInThisProcessIsRefused() {
        project.agentProgram(AgentProgram.of(AgentProgram.Type.CLAUDE)).agent(assignment -> Answer.of(Verdict.DONE));

        assertThatThrownBy(() -> engine(clock))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("no worker can run");
    }

    private Gateway gateway(Optional<String> key) throws IOException {
        Gateway gateway = new Gateway(TemporalServer.shared(), folder, key);
        opened.add(gateway);
        return gateway;
    }
}
