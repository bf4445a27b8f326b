package dev.sluice.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sluice.port.Stage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskTest {
    private static final Task TRIAGE = Task.like(Stage.PREVALIDATE, "triage", "Is this a docs ticket?");

    @Test
    void theThreeKindsAreToldApart() {
        List<Task> tasks = List.of(Task.of(Stage.REVIEW), Task.lens("api-docs"), Task.like(Stage.REVIEW, "a", "Look."));

        assertThat(tasks).extracting(Task::name).containsExactly("review", "api-docs", "a");
        assertThat(tasks).extracting(Task::builtIn).containsExactly(true, false, false);
        assertThat(tasks).extracting(Task::fromLens).containsExactly(false, true, false);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "Docs", " docs", "docs\n", "a/b", "..", "1st", "a_b", "a234567890123456789012345678901"})
    void aNameThatFilesAndKeysCannotHoldIsRefused(String name) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Task.like(Stage.PLAN, name, "Plan."))
                .withMessageStartingWith("'" + name + "' can't be a name: use at most 30 lower-case");
    }

    @ParameterizedTest
    @ValueSource(strings = {"review", "develop"})
    void aStagesNameIsTaken(String name) {
        String message = "'" + name + "' is the name of a built-in stage: choose another";

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Task.like(Stage.REVIEW, name, "Look."))
                .withMessage(message);
        assertThatIllegalArgumentException().isThrownBy(() -> Task.lens(name)).withMessage(message);
    }

    @Test
    void aBuiltInLensAWatchAndAnEmptyPromptAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Task.lens("security"))
                .withMessageContaining("a built-in lens");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Task.like(Stage.WATCH, "smoke", "Look."))
                .withMessageContaining("can't be like WATCH");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Task.like(Stage.REVIEW, "style", ""))
                .withMessage("task 'style' needs a prompt");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Task("docs", Stage.DEVELOP, ""))
                .withMessage("task 'docs' needs a prompt");
    }

    @Test
    void anOrderGoesByItsTasksName() {
        assertThat(new Effect.StartJob(order(Stage.PREVALIDATE).task(TRIAGE).build()).summary())
                .isEqualTo("start triage");
        assertThat(order(Stage.PLAN).build().name()).isEqualTo("plan");
    }

    @Test
    void anOrderForABuiltInStageHasNoTask() {
        assertThat(order(Stage.PLAN).task(Task.of(Stage.PLAN)).build())
                .isEqualTo(order(Stage.PLAN).build());
    }

    @Test
    void anOrdersStageIsTheOneItsTaskIsLike() {
        assertThatIllegalStateException()
                .isThrownBy(() -> order(Stage.DEVELOP).task(TRIAGE).build())
                .withMessage("task 'triage' is like PREVALIDATE, not DEVELOP");
    }

    private static JobOrder.Builder order(Stage stage) {
        return JobOrder.builder().number(1).stage(stage).brief(new Brief("T-1", "Title", "Body"));
    }
}
