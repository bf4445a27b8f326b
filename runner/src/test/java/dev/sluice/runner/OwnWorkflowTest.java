package dev.sluice.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Emit;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.testing.LocalDesk;
import dev.sluice.testing.Rig;
import dev.sluice.testing.SignOff;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect.HoldAgent;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.WorkflowProvider;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnWorkflowTest {
    private static final WorkflowProvider DOCS = policy -> SignOff.named(policy, "docs");
    private static final WorkflowProvider EDITED = policy -> SignOff.of(policy, "docs", SignOff.Edited.values());

    @TempDir
    Path folder;

    @Test
    void aTicketInAStateThatIsGoneIsRefusedAndGoesOnOnceTheStateIsBack() {
        try (Rig rig = new Rig(folder, new LocalDesk(), project -> project.workflow(DOCS))) {
            String key = rig.add("Write the guide", "Drafts");
            List<String> rows = rig.rows(key);

            rig.restart(project -> project.workflow(EDITED));
            for (Runnable use : List.<Runnable>of(
                    rig::tick, () -> rig.status(key), () -> rig.sluice().approve(Rig.PROJECT, key))) {
                assertThatThrownBy(use::run)
                        .isInstanceOf(UsageException.class)
                        .hasMessageContainingAll("project shop", key, "state signing", "docs workflow", "Put back");
            }

            rig.restart(project -> project.workflow(DOCS));
            assertThat(rig.where(key)).isEqualTo("signing/To sign");
            assertThat(rig.rows(key)).isEqualTo(rows);
            rig.sluice().approve(Rig.PROJECT, key);
            rig.settle();
            assertThat(rig.where(key)).isEqualTo("shipped/Published");
        }
    }

    @Test
    void aTimerOfTheWorkflowsOwnOutlastsARestartAndIsMissedIfItIsGone() {
        WorkflowProvider timed = policy -> SignOff.of(
                policy,
                "docs",
                SignOff.State.values(),
                w -> w.row("nobody signed", SignOff.State.SIGNING)
                        .after(Duration.ofDays(3))
                        .fails("Nobody signed it in three days."));
        try (Rig rig = new Rig(folder, new LocalDesk(), project -> project.workflow(timed))) {
            String key = rig.add("Write the guide", "Drafts");
            rig.restart(project -> project.workflow(DOCS));
            assertThatThrownBy(rig::tick)
                    .isInstanceOf(UsageException.class)
                    .hasMessageContainingAll("project shop", key, "state signing", "timer 'nobody signed'", "Put back");

            rig.restart(project -> project.workflow(timed));
            rig.pass(Duration.ofDays(2));
            assertThat(rig.where(key)).isEqualTo("signing/To sign");
            rig.pass(Duration.ofDays(1));
            assertThat(rig.status(key).waitingFor())
                    .hasValueSatisfying(wait -> assertThat(wait).contains("Nobody signed it in three days"));
        }
    }

    @Test
    void timersThatFallDueTogetherAllFireInOnePlan() {
        WorkflowProvider timed = policy -> SignOff.of(policy, "docs", SignOff.State.values(), w -> {
            for (int hours = 1; hours <= 8; hours++) {
                w.row("hour " + hours, SignOff.State.SIGNING)
                        .after(Duration.ofHours(hours))
                        .stay();
            }
            w.row("nobody signed", SignOff.State.SIGNING)
                    .after(Duration.ofHours(9))
                    .fails("Nobody signed it.");
        });
        try (Rig rig = new Rig(folder, new LocalDesk(), project -> project.workflow(timed))) {
            String key = rig.add("Write the guide", "Drafts");

            rig.clock.advance(Duration.ofHours(10));
            rig.tick();

            assertThat(rig.state(key)).isEqualTo("stuck");
        }
    }

    @Test
    void aTimerThatIsShortenedKeepsTheDeadlinesThatAreSet() {
        IntFunction<WorkflowProvider> waiting = days -> policy -> SignOff.of(
                policy,
                "docs",
                SignOff.State.values(),
                w -> w.row("no objection", SignOff.State.SIGNING)
                        .after(Duration.ofDays(days))
                        .to(SignOff.State.SHIPPED));
        try (Rig rig = new Rig(folder, new LocalDesk(), project -> project.workflow(waiting.apply(7)))) {
            String key = rig.add("Write the guide", "Drafts");

            rig.restart(project -> project.workflow(waiting.apply(1)));
            rig.pass(Duration.ofMinutes(1));
            assertThat(rig.state(key)).isEqualTo("signing");

            rig.pass(Duration.ofDays(7));
            assertThat(rig.state(key)).isEqualTo("shipped");
        }
    }

    @Test
    void aRowMayHoldTheAgentThoughNoJobHasJustEnded() {
        WorkflowProvider holding = policy -> SignOff.of(policy, "docs", SignOff.Sorted.values(), w -> {
            w.tasks.run(Map.of(SignOff.Sorted.SORTING, Task.of(Stage.PREVALIDATE)));
            w.tasks.on(Verdict.PROCEED, "sorted", SignOff.Sorted.SORTING).to(SignOff.Sorted.SIGNING);
            w.row("night falls", SignOff.Sorted.SIGNING)
                    .after(Duration.ofHours(1))
                    .stay()
                    .emit(Emit.of("hold", (facts, cause) -> new HoldAgent("it is night", Optional.empty())));
        });
        try (Rig rig = new Rig(folder, new LocalDesk(), project -> project.workflow(holding))) {
            String key = rig.add("Write the guide", "Drafts");
            rig.restart();

            rig.pass(Duration.ofHours(1));

            assertThat(rig.state(key)).isEqualTo("signing");
            assertThat(rig.alerts).anyMatch(alert -> alert.contains("the agent can't be used (it is night)"));
        }
    }

    @Test
    void aStateWhoseConstantIsNotInCapitalsSurvivesARestart() {
        try (Rig rig = new Rig(folder, new LocalDesk(), project -> project.workflow(EDITED))) {
            String key = rig.add("Write the guide", "Drafts");
            rig.restart();

            assertThat(rig.where(key)).isEqualTo("proofing/To sign");
        }
    }

    @Test
    void aTemplateThatNoJobWouldUseIsRefused() {
        Project project =
                Project.builder().name("shop").repo(".").workflow(DOCS).build();

        assertThatThrownBy(project.toBuilder().putLenses("api", folder)::build)
                .hasMessage("project shop has lenses, but its workflow reviews nothing");
        assertThatThrownBy(project.toBuilder().putTaskPrompts("triage", folder)::build)
                .hasMessage("the workflow of project shop has no task of its own named 'triage'");
    }

    @Test
    void aWorkflowThatCannotRunIsRefusedWhenTheProjectIsBuilt() {
        var state = SignOff.State.INBOX;
        assertRefused(
                shop(policy -> SignOff.of(policy, "docs", new SignOff.State[] {state, state, state, state, state})),
                "project shop can't be declared",
                "INBOX");
        assertRefused(
                shop(policy -> SignOff.named(Policy.defaults(), "docs")), "the policy that it is given", "budget");
        assertRefused(shop(policy -> null), "project shop can't be declared", "null");
        assertRefused(shop(policy -> SignOff.named(policy, "Lifecycle")), "has the name of a bundled workflow");
        assertRefused(
                shop(policy -> answering(policy, "columns", List.of(Column.READY))),
                "needs its start column, READY, and DONE");
        assertRefused(
                shop(policy -> answering(policy, "columns", List.of(Column.DONE))),
                "needs its start column, READY, and DONE");
    }

    @Test
    void aSettingThatTheWorkflowWouldIgnoreIsRefused() {
        assertRefused(shop(DOCS).preflight("true"), "belongs to the lifecycle workflow", "runs the docs workflow");
        assertRefused(shop(DOCS).putStatuses(Column.TODO, "Queue"), "TODO", "no column of the docs workflow");
        assertRefused(
                shop(WorkflowType.PIPELINE).putStatuses(Column.READY, "Queue"), "no column of the pipeline workflow");
    }

    private static Workflow<?, ?> answering(Policy policy, String question, Object answer) {
        return (Workflow<?, ?>) Proxy.newProxyInstance(
                Workflow.class.getClassLoader(),
                new Class<?>[] {Workflow.class},
                (self, method, arguments) -> method.getName().equals(question)
                        ? answer
                        : method.invoke(SignOff.named(policy, "docs"), arguments));
    }

    private static Project.Builder shop(WorkflowProvider workflow) {
        return Project.builder().name("shop").repo(".").workflow(workflow);
    }

    private static void assertRefused(Project.Builder project, String... words) {
        assertThatThrownBy(project::build).isInstanceOf(UsageException.class).hasMessageContainingAll(words);
    }
}
