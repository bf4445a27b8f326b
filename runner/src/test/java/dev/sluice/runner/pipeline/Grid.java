package dev.sluice.runner.pipeline;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static dev.sluice.testing.Puppet.develops;
import static dev.sluice.testing.Puppet.fails;
import static dev.sluice.testing.Puppet.finds;
import static dev.sluice.testing.Puppet.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Agent;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.testing.Desk;
import dev.sluice.testing.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the pipeline must do for each status and column, through the real engine. The expectations are written by hand
 * and owe nothing to the machine's table. A subclass supplies the board and the forge.
 */
public abstract class Grid {
    private static final List<String> COLUMNS = List.of("Backlog", "Todo", "In Progress", "In Review", "Done");

    static final AtomicBoolean RAN = new AtomicBoolean();

    private Rig rig;

    protected abstract Desk desk();

    @BeforeEach
    void open(@TempDir Path dir) {
        RAN.set(true);
        rig = new Rig(dir, desk(), project -> project);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    /**
     * A ticket is brought to a status, its card is put in a column, and the engine comes to rest. It must then be where
     * the row says, with exactly that job begun. If the row has a next step, that is taken, and the last cell holds.
     */
    @ParameterizedTest(name = "{0} in {1}, then {4}")
    @CsvSource(delimiter = '|', textBlock = """
        # status           | column      | at rest               | new job | next    | after that
        pending            | Backlog     | paused/Backlog        |         |         |
        pending            | Todo        | running/In Progress   | DEVELOP |         |
        pending            | In Progress | running/In Progress   | DEVELOP |         |
        pending            | In Review   | running/In Progress   | DEVELOP | develop | reviewing/In Review
        pending            | Done        | running/Done          | DEVELOP | develop | reviewing/In Review
        pending on a timer | Todo        | pending/Todo          |         | wait    | running/In Progress
        pending on a timer | In Progress | pending/In Progress   |         | wait    | running/In Progress
        pending on a timer | In Review   | pending/In Review     |         | wait    | running/In Progress
        pending on a timer | Done        | pending/Done          |         | wait    | running/Done
        pending on a timer | Backlog     | paused/Backlog        |         | wait    | paused/Backlog
        paused             | Backlog     | paused/Backlog        |         |         |
        paused             | Todo        | running/In Progress   | DEVELOP |         |
        paused             | In Progress | running/In Progress   | DEVELOP |         |
        paused in review   | In Review   | reviewing/In Review   | REVIEW  | pass    | pr_open/In Review
        paused after pass  | In Review   | pr_open/In Review     |         |         |
        paused             | Done        | paused/Done           |         |         |
        running            | Backlog     | running/Backlog       |         | develop | reviewing/In Review
        running            | Todo        | running/Todo          |         | develop | reviewing/In Review
        running            | In Progress | running/In Progress   |         | develop | reviewing/In Review
        running            | In Review   | running/In Review     |         | develop | reviewing/In Review
        running            | Done        | running/Done          |         | develop | reviewing/In Review
        reviewing          | In Review   | reviewing/In Review   |         | pass    | pr_open/In Review
        reviewing          | In Review   | reviewing/In Review   |         | fail    | running/In Progress
        reviewing          | In Progress | reviewing/In Progress |         | pass    | pr_open/In Review
        reviewing          | In Progress | reviewing/In Progress |         | fail    | running/In Progress
        reviewing          | Backlog     | reviewing/Backlog     |         | pass    | pr_open/In Review
        reviewing          | Todo        | reviewing/Todo        |         | pass    | pr_open/In Review
        reviewing          | Done        | reviewing/Done        |         | pass    | pr_open/In Review
        pr_open            | In Review   | pr_open/In Review     |         | merge   | merged/Done
        pr_open            | Backlog     | pr_open/In Review     |         |         |
        pr_open            | Todo        | pr_open/In Review     |         |         |
        pr_open            | In Progress | pr_open/In Review     |         |         |
        pr_open            | Done        | pr_open/In Review     |         | merge   | merged/Done
        merged             | Done        | merged/Done           |         |         |
        merged             | Backlog     | merged/Done           |         |         |
        merged             | Todo        | merged/Done           |         |         |
        merged             | In Progress | merged/Done           |         |         |
        merged             | In Review   | merged/Done           |         |         |
        failed             | Backlog     | failed/Backlog        |         |         |
        failed             | Todo        | running/In Progress   | DEVELOP |         |
        failed             | In Progress | running/In Progress   | DEVELOP |         |
        failed in review   | In Review   | reviewing/In Review   | REVIEW  | pass    | pr_open/In Review
        failed after fail  | In Review   | reviewing/In Review   | REVIEW  | pass    | pr_open/In Review
        failed after pass  | In Review   | pr_open/In Review     |         |         |
        failed             | Done        | failed/Backlog        |         |         |
        """)
    void statusAndColumn(String status, String column, String atRest, Stage newJob, String next, String afterThat) {
        String key = reach(status);
        assertThat(rig.state(key)).isEqualTo(status.split(" ", -1)[0]);
        List<Stage> jobs = new ArrayList<>(rig.agent.stages(key));
        boolean drifts = !rig.desk.column(key).equals(column)
                && atRest.equals(rig.state(key) + "/" + column)
                && !status.startsWith("pending");

        rig.desk.drag(key, column);
        rig.sluice().resume();
        rig.settle();

        assertThat(rig.where(key)).isEqualTo(atRest);
        assertThat(rig.status(key).column()).isEqualTo(rig.desk.column(key)).isIn(COLUMNS);
        Optional.ofNullable(newJob).ifPresent(jobs::add);
        assertThat(rig.agent.stages(key)).isEqualTo(jobs);
        assertThat(rig.sluice().history(Rig.PROJECT, key))
                .filteredOn(step ->
                        step.row().equals("card moved") && !step.fromState().equals("pending"))
                .hasSize(drifts ? 1 : 0);
        if (next != null) {
            take(next, key);
            assertThat(rig.where(key)).isEqualTo(afterThat);
        }
    }

    @Test
    void aCycleFailsItsMembersAndAlertsOnce() {
        String first = rig.desk.add("First", "Todo");
        String second = rig.desk.add("Second", "Todo");
        String bystander = rig.desk.add("Waits on the cycle", "Todo");
        rig.desk.block(first, second);
        rig.desk.block(second, first);
        rig.desk.block(bystander, first);

        rig.settle();

        assertThat(Stream.of(first, second, bystander).map(rig::where))
                .containsExactly("failed/Backlog", "failed/Backlog", "pending/Todo");
        assertThat(rig.alerts).singleElement().asString().contains("circular", first, second);
        assertThat(rig.agent.calls()).isEmpty();
    }

    @Test
    void aClosedPullRequestPausesUntilAPersonRestartsIt() {
        String key = Tickets.closed(rig);
        long closed = rig.pr(key).number();
        assertThat(rig.where(key)).isEqualTo("paused/Backlog");

        rig.move(key, "Todo");
        assertThat(rig.agent.lastPrompt(key, DEVELOP)).contains("closed pull request " + closed);
        Tickets.finish(rig, key);

        assertThat(rig.where(key)).isEqualTo("pr_open/In Review");
        assertThat(rig.pr(key).number()).isGreaterThan(closed);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "RATE_LIMIT, 300, 300, 300",
        "SCHEMA_INVALID, 30, 30, 30",
        "TIMEOUT, 60, 300, 900",
        "NETWORK, 60, 300, 900"
    })
    void aTransientFailureBacksOffThreeTimesAndThenFails(Failure failure, int first, int second, int third) {
        String key = Tickets.running(rig);
        Path worktree = rig.agent.calls().get(0).worktree();

        for (int seconds : new int[] {first, second, third}) {
            rig.answer(key, DEVELOP, fails(failure));
            rig.pass(Duration.ofSeconds(seconds - 1));
            assertThat(rig.where(key)).isEqualTo("pending/In Progress");
            assertThat(worktree).exists();
            rig.pass(Duration.ofSeconds(1));
            assertThat(rig.where(key)).isEqualTo("running/In Progress");
        }
        assertThat(rig.alerts).isEmpty();
        rig.answer(key, DEVELOP, fails(failure));

        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(rig.alerts).hasSize(1);
    }

    @Test
    void aPermanentFailureDropsTheWorktreeAndTellsPeople() {
        String key = Tickets.failed(rig);
        rig.pass(Duration.ofDays(2));

        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(rig.agent.calls())
                .singleElement()
                .satisfies(call -> assertThat(call.worktree()).doesNotExist());
        assertThat(rig.alerts).singleElement().asString().contains(key, "it went wrong");
        assertThat(rig.desk.comments(key)).singleElement().asString().contains("it went wrong");
    }

    @Test
    void aDependentStartsInTheSweepThatSeesItsBlockerMergeAndFromThatCode() {
        String blocker = Tickets.prOpen(rig);
        String dependent = rig.desk.add("Use the basket", "Todo");
        rig.desk.block(dependent, blocker);
        rig.settle();
        assertThat(rig.where(dependent)).isEqualTo("pending/Todo");
        assertThat(rig.status(dependent).waitingFor()).contains("blocker " + blocker);

        rig.desk.merge(rig.pr(blocker).number());
        rig.tick();

        assertThat(rig.where(dependent)).isEqualTo("running/In Progress");
        rig.awaitJobs();
        assertThat(rig.agent.calls().get(2).worktree().resolve(blocker.replace("#", "issue-") + ".txt"))
                .exists();
    }

    private String reach(String status) {
        return switch (status) {
            case "pending" -> {
                rig.sluice().pause();
                yield rig.add("Add a basket", "Todo");
            }
            case "pending on a timer" -> after(Tickets.running(rig), DEVELOP, fails(Failure.NETWORK));
            case "paused" -> rig.add("Add a basket", "Backlog");
            case "paused in review" -> {
                String key = after(Tickets.reviewing(rig), REVIEW, fails(Failure.NETWORK));
                rig.move(key, "Backlog");
                yield key;
            }
            case "paused after pass" -> Tickets.closed(rig);
            case "running" -> Tickets.running(rig);
            case "reviewing" -> Tickets.reviewing(rig);
            case "pr_open" -> Tickets.prOpen(rig);
            case "merged" -> Tickets.merged(rig);
            case "failed" -> Tickets.failed(rig);
            case "failed in review" -> after(Tickets.reviewing(rig), REVIEW, fails(Failure.AGENT_ERROR));
            case "failed after fail" ->
                after(after(Tickets.reviewing(rig), REVIEW, finds("No test")), DEVELOP, fails(Failure.AGENT_ERROR));
            case "failed after pass" -> {
                String key = Tickets.closed(rig);
                rig.move(key, "Todo");
                yield after(key, DEVELOP, fails(Failure.AGENT_ERROR));
            }
            default -> throw new IllegalArgumentException(status);
        };
    }

    private String after(String key, Stage stage, Agent script) {
        rig.answer(key, stage, script);
        return key;
    }

    private void take(String step, String key) {
        switch (step) {
            case "develop" -> rig.answer(key, DEVELOP, develops());
            case "pass" -> rig.answer(key, REVIEW, says(Verdict.PASS));
            case "fail" -> rig.answer(key, REVIEW, finds("No test"));
            case "wait" -> rig.pass(Duration.ofMinutes(1));
            case "merge" -> {
                rig.desk.merge(rig.pr(key).number());
                rig.settle();
            }
            default -> throw new IllegalArgumentException(step);
        }
    }
}
