package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;

/** Runs the cases for each part of the table, and fails if they leave any row untaken. */
class LifecycleRowsTest {
    @Nested
    class Cards extends CardCases {}

    @Nested
    class Work extends WorkCases {}

    @Nested
    class OpenPullRequests extends PullRequestCases {}

    @Nested
    class Finishing extends FinishCases {}

    @Nested
    class Holds extends HoldCases {}

    @Nested
    class Caps extends CapCases {}

    @Nested
    class Train extends TrainCases {}

    @Nested
    class RedCi extends RedCiCases {}

    @Nested
    class Edits extends TextCases {}

    @Nested
    class Comments extends CommentCases {}

    @Nested
    class Retries extends RetryCases {}

    @AfterAll
    static void everyRowWasTaken() {
        assertThat(Lifecycle.machine().rows().stream().map(Row::name))
                .filteredOn(row -> !Run.ROWS_TAKEN.contains(row))
                .as("rows that no case takes")
                .isEmpty();
    }
}
