package dev.sluice.runner.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.fsm.Row;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.runner.WorkflowType;
import dev.sluice.testing.Rig;
import dev.sluice.workflow.Policy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Isolated classes run last, after the tests whose rows this one counts. */
@Isolated
class RowCoverageTest {
    /** These rows change nothing, so no listener hears of them. CardTest and DispatchTest check what they hold back. */
    private static final List<String> UNJOURNALED = List.of("doubt the read", "wait for the next day's budget");

    @Test
    void theEngineTookEveryRowOfThePipeline() {
        assumeTrue(
                Grid.RAN.get()
                        && PipelineCase.RAN.containsAll(List.of(
                                CardTest.class,
                                CapTest.class,
                                CommentTest.class,
                                DispatchTest.class,
                                EditTest.class,
                                RedCiTest.class,
                                StrandedTest.class,
                                HoldTest.class,
                                JobTest.class,
                                OperatorTest.class,
                                PullRequestTest.class,
                                RetryTest.class,
                                ReworkTest.class)),
                "only some of the pipeline's tests were run");

        assertThat(Pipeline.machine(Policy.builder().obeyHumanMoves(true).build())
                        .rows())
                .extracting(Row::name)
                .filteredOn(row -> !Rig.rowsTaken(WorkflowType.PIPELINE).contains(row))
                .as("rows that no test took")
                .containsExactlyInAnyOrderElementsOf(UNJOURNALED);
    }
}
