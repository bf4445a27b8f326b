package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Triage;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedBaseTest {
    private static final PullRequest RED = PullRequest.builder()
            .mergeability(Mergeability.MERGEABLE)
            .number(1)
            .state(PullRequest.State.OPEN)
            .branch("agent/t-1")
            .head("c1")
            .createdAt(Instant.EPOCH)
            .addChecks(new Check("build", Check.State.FAILED))
            .build();

    @Test
    void aPullRequestThatWaitsForARedBaseIsUpdatedOnlyForAConflict() {
        assertThat(onSeeing(Mergeability.BEHIND, Triage.Blame.BASE)).isEmpty();
        assertThat(onSeeing(Mergeability.CONFLICTING, Triage.Blame.BASE)).containsExactly(new MergeBase("c1"));
        assertThat(onSeeing(Mergeability.BEHIND, Triage.Blame.CHANGE)).containsExactly(new MergeBase("c1"));
    }

    private static List<Effect> onSeeing(Mergeability mergeability, Triage.Blame blame) {
        PipelineFacts facts = PipelineFacts.initial().toBuilder()
                .head("c1")
                .pullRequest(RED)
                .triage(new Triage("c1", true, List.of("build"), blame))
                .build();
        PullRequest shown = RED.toBuilder().mergeability(mergeability).build();
        return Pipeline.machine(Policy.defaults())
                .step(Status.PR_OPEN, facts, new PrSeen(Instant.EPOCH, shown, false))
                .effects();
    }
}
