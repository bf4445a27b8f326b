package dev.sluice.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Lane;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.WorkflowType;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.testing.Desk;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import dev.sluice.workflow.Policy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What the tests on simulated services have in common. */
final class Rigs {
    private static final Duration POLL = Duration.ofSeconds(30);
    private static final int PATIENCE = 10;

    private Rigs() {}

    /** A rig whose agent succeeds unless a test says otherwise. Only the lifecycle requires the checks. */
    static Rig of(Path folder, Desk desk, WorkflowType workflow, List<String> checks, String... operators) {
        Policy policy = workflow == WorkflowType.PIPELINE
                ? Policy.defaults()
                : Policy.builder().requiredChecks(checks).build();
        Rig rig = new Rig(
                folder,
                desk,
                project -> project.workflow(workflow).addOperators(operators).policy(policy));
        rig.agent
                .always(
                        Stage.PLAN,
                        plan -> Answer.builder()
                                .verdict(Verdict.PLANNED)
                                .lane(Lane.SMALL)
                                .build())
                .always(Stage.DEVELOP, Puppet.develops())
                .always(Stage.REVIEW, Puppet.says(Verdict.PASS))
                .always(Stage.LESSONS, Puppet.says(Verdict.DONE));
        return rig;
    }

    static void giveColumns(GitHubSimulator github, WorkflowType workflow) {
        if (workflow == WorkflowType.LIFECYCLE) {
            github.project()
                    .columns(
                            "Ready",
                            "Planning",
                            "In progress",
                            "AI reviewing",
                            "Building & Deploying",
                            "Done",
                            "Needs Human");
        }
    }

    static String queueColumn(WorkflowType workflow) {
        return workflow == WorkflowType.PIPELINE ? "Todo" : "Ready";
    }

    static void poll(Rig rig) {
        rig.pass(POLL);
    }

    static void pollUntil(Rig rig, String what, BooleanSupplier condition) {
        for (int poll = 0; poll < PATIENCE && !condition.getAsBoolean(); poll++) {
            poll(rig);
        }
        assertThat(condition.getAsBoolean())
                .as(() -> what + "\n" + rig.sluice().status() + "\n" + rig.alerts)
                .isTrue();
    }
}
