package dev.sluice.pipeline;

import dev.sluice.fsm.Emit;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.kit.JobPart;
import dev.sluice.workflow.kit.PersonPart;
import dev.sluice.workflow.kit.Proposals;
import dev.sluice.workflow.kit.PullRequestPart;
import dev.sluice.workflow.kit.PushPart;

/** What the pipeline's rows ask for, and the words that people read. */
final class PipelineEffects {
    static final Emit<PipelineFacts, Object, Effect> OPEN_PR = PushPart.openPr(PipelineEffects::proposal);

    static final Emit<PipelineFacts, Object, Effect> ALERT_FAILURE = PersonPart.alert((facts, cause) ->
            "failed. " + facts.setback().orElseThrow().inFull() + retry(facts) + PushPart.wayThrough(facts));

    static final Emit<PipelineFacts, PrOpened, Effect> ALERT_FLAGGED =
            PersonPart.alert((facts, opened) -> "didn't pass review in " + facts.failedRounds()
                    + " rounds, so it is flagged. What is still open is in `sluice diff`, and the draft is "
                    + opened.summary());

    private PipelineEffects() {}

    static JobOrder.Builder review(PipelineFacts facts, JobOrder.Builder order) {
        return JobPart.judging(facts, develop(facts, order), facts.rework().isPresent() ? facts.reworkSummary() : "");
    }

    static JobOrder.Builder develop(PipelineFacts facts, JobOrder.Builder order) {
        return order.findings(facts.findings())
                .opensRun(facts.head().isEmpty())
                .reworks(facts.pullRequest()
                        .filter(pr -> facts.rework().isPresent())
                        .map(PullRequestPart::withoutQueue));
    }

    private static String retry(PipelineFacts facts) {
        if (facts.jobFailed()) {
            return "\n`sluice retry` runs that job again.";
        }
        return PullRequestRows.canRetry(facts) ? "\n`sluice retry` repeats the push, with no agent call." : "";
    }

    /** Whatever led here, a head that didn't pass is proposed only as a draft. */
    private static OpenPr proposal(PipelineFacts facts) {
        return facts.headPassed()
                ? Proposals.of(
                        facts,
                        false,
                        facts.summary(),
                        "An agent reviewed commit " + facts.head().orElseThrow() + " and passed it.")
                : Proposals.of(
                        facts,
                        true,
                        "**This change did not pass review** in " + facts.failedRounds() + " rounds.",
                        facts.summary());
    }
}
