package dev.sluice.testing;

import static org.awaitility.Awaitility.await;

import dev.sluice.Sluice;
import dev.sluice.port.Agent;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Listener;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.LocalForge;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.TickResult;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Transition;
import dev.sluice.simulators.ManualClock;
import dev.sluice.workflow.WorkflowProvider;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** The real engine on a real repository and database, with a clock and an agent that the test works by hand. */
public final class Rig implements AutoCloseable {
    public static final String PROJECT = "shop";

    /** Every row that any rig in this process has seen taken, by workflow. */
    private static final Map<WorkflowProvider, Set<String>> ROWS_TAKEN = new ConcurrentHashMap<>();

    public final ManualClock clock = new ManualClock();
    public final Puppet agent = new Puppet().always(Stage.PREVALIDATE, Puppet.says(Verdict.PROCEED));
    public final List<Transition> transitions = new CopyOnWriteArrayList<>();
    public final List<String> alerts = new CopyOnWriteArrayList<>();
    public final TestRepository repo;
    public final Desk desk;
    public final Path state;

    private Project project;
    private List<Project> beside = List.of();
    private Sluice sluice;

    public Rig(Path dir, Desk desk, UnaryOperator<Project.Builder> settings) {
        this.repo = TestRepository.bare(dir.resolve("shop.git"));
        this.state = dir.resolve("state");
        this.desk = desk;
        Project.Builder builder = Project.builder()
                .sandbox(Sandbox.disabled())
                .name(PROJECT)
                .repo(repo.url())
                .agent(agent);
        desk.equip(builder, this);
        this.project = settings.apply(builder).build();
        this.sluice = builder().build();
    }

    public static Rig local(Path dir) {
        return new Rig(dir, new LocalDesk(), project -> project);
    }

    public static Set<String> rowsTaken(WorkflowProvider workflow) {
        return ROWS_TAKEN.computeIfAbsent(workflow, any -> ConcurrentHashMap.newKeySet());
    }

    /** Builds what this rig runs, for a test that wants a second instance or another project beside it. */
    public Sluice.Builder builder() {
        Sluice.Builder builder = Sluice.builder()
                .state(state)
                .clock(clock)
                .maxWorkers(16)
                .project(project)
                .listener(new Listener() {
                    @Override
                    public void onTransition(Transition transition) {
                        transitions.add(transition);
                        rowsTaken(project.workflow()).add(transition.row());
                    }

                    @Override
                    public void onAlert(String name, String text) {
                        alerts.add(text);
                    }
                });
        beside.forEach(builder::project);
        return builder;
    }

    public Sluice sluice() {
        return sluice;
    }

    public LocalBoard board() {
        return sluice.localBoard(PROJECT);
    }

    public LocalForge forge() {
        return sluice.localForge(PROJECT);
    }

    /** Starts afresh from the database. A call that was waiting is lost, as the puppet lives in this process. */
    public void restart() {
        restart(builder -> builder);
    }

    public void restart(UnaryOperator<Project.Builder> change) {
        sluice.close();
        project = change.apply(project.toBuilder()).build();
        sluice = builder().build();
    }

    /** From now on, the engine runs this project too. */
    public void restartBeside(Project other) {
        beside = List.of(other);
        restart();
    }

    /** One sweep. */
    public TickResult tick() {
        return sluice.tick().get(0);
    }

    /** Sweeps until nothing more happens without an answer, a person or the clock. */
    public void settle() {
        awaitJobs();
        for (int sweeps = 0; sweeps < 200; sweeps++) {
            int before = transitions.size() + agent.calls().size();
            tick();
            awaitJobs();
            if (transitions.size() + agent.calls().size() == before) {
                return;
            }
        }
        throw new AssertionError(
                "the engine never came to rest: " + transitions.subList(transitions.size() - 10, transitions.size()));
    }

    /** Waits until each job has ended or waits for its answer. */
    public void awaitJobs() {
        until(() -> sluice.runningJobs().stream()
                .allMatch(job -> agent.waitingAt(job.key()).isPresent()));
    }

    public static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(60))
                .until(condition);
    }

    /** Lets time pass, and settles. */
    public void pass(Duration time) {
        clock.advance(time);
        settle();
    }

    /** Adds a card, and settles. */
    public String add(String title, String column) {
        String key = desk.add(title, column);
        settle();
        return key;
    }

    /** Moves a card as a person, and settles. */
    public void move(String key, String column) {
        desk.drag(key, column);
        settle();
    }

    /** Answers the ticket's waiting call, which must be of this stage, and settles. */
    public void answer(String key, Stage stage, Agent script) {
        agent.release(key, stage, script);
        settle();
    }

    public TicketStatus status(String key) {
        return sluice.status(PROJECT, key);
    }

    public String state(String key) {
        return status(key).state();
    }

    /** The state and the board's own column, such as {@code running/In Progress}. */
    public String where(String key) {
        return state(key) + "/" + desk.column(key);
    }

    public PullRequest pr(String key) {
        return status(key).pullRequest().orElseThrow();
    }

    /** The rows that the ticket's machine took, oldest first. */
    public List<String> rows(String key) {
        return sluice.history(PROJECT, key).stream().map(Transition::row).toList();
    }

    @Override
    public void close() {
        sluice.close();
        desk.close();
    }
}
