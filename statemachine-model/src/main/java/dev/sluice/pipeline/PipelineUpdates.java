package dev.sluice.pipeline;

import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Rework;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.kit.CardPart;
import dev.sluice.workflow.kit.JobPart;
import dev.sluice.workflow.kit.JobResults;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.QueuePart;
import dev.sluice.workflow.kit.TaskPart;
import java.util.List;
import java.util.Optional;

/** How the pipeline's rows change its facts. */
final class PipelineUpdates {
    private PipelineUpdates() {}

    static PipelineFacts enterAt(PipelineFacts facts, EntryPoint entry) {
        return facts.toBuilder().entryPoint(entry).build();
    }

    /** Begins a new run, at the stage that the card's column names. */
    static PipelineFacts resume(PipelineFacts facts, CardSeen seen) {
        EntryPoint afterDevelop = facts.headPassed() ? EntryPoint.PR : EntryPoint.REVIEW;
        return enterAt(
                startAgain(CardPart.see(facts, seen)),
                seen.column() == Column.IN_REVIEW ? afterDevelop : EntryPoint.FULL);
    }

    static PipelineFacts startAgain(PipelineFacts facts) {
        return QueuePart.restart(facts).toBuilder()
                .entryPoint(EntryPoint.FULL)
                .rework(openRework(facts))
                .build();
    }

    static PipelineFacts claim(PipelineFacts facts, Dispatch offer) {
        return enterAt(QueuePart.beginWork(facts, offer), EntryPoint.FULL);
    }

    /** A rework that changed nothing leaves the verdict as it was, even if it began from a person's commit. */
    static PipelineFacts takeResult(PipelineFacts facts, JobEnded ended) {
        boolean unchanged = facts.rework().isPresent()
                && JobResults.verdict(Verdict.DONE).test(facts, ended)
                && ReworkRules.NOTHING_TO_PUSH.test(facts, ended);
        return unchanged ? facts : PushPart.follow(facts, ended.result().head());
    }

    static PipelineFacts sameStageAgain(PipelineFacts facts, JobEnded ended) {
        return enterAt(facts, wasReviewing(facts) ? EntryPoint.REVIEW : EntryPoint.FULL);
    }

    static PipelineFacts reviewAgain(PipelineFacts facts, Object cause) {
        return enterAt(facts, EntryPoint.REVIEW);
    }

    static PipelineFacts developed(PipelineFacts facts, JobEnded ended) {
        return keepSummary(facts, ended).withSetback(Optional.empty());
    }

    /** Keeps what the job said, if it was the author's. */
    static PipelineFacts keepSummary(PipelineFacts facts, JobEnded ended) {
        if (wasReviewing(facts)) {
            return facts;
        }
        return facts.rework().isPresent()
                ? facts.toBuilder()
                        .reworkSummary(PushPart.summary(facts, facts.reworkSummary(), ended))
                        .build()
                : PushPart.summarize(facts, ended);
    }

    /** The run goes on where it was held, within what is left of its budget. */
    static PipelineFacts approved(PipelineFacts facts, Event event) {
        return facts.toBuilder()
                .entryPoint(EntryPoint.REVIEW)
                .barred(Optional.empty())
                .setback(Optional.empty())
                .rework(openRework(facts))
                .build();
    }

    static PipelineFacts reviewed(PipelineFacts facts, JobEnded ended) {
        boolean passed = JobResults.REVIEW_PASSED.test(facts, ended);
        return TaskPart.endRound(facts, ended).toBuilder()
                .addReviewCycles(new ReviewCycle(ended.result().head(), passed))
                .failedRounds(facts.failedRounds() + (passed ? 0 : 1))
                .build();
    }

    static PipelineFacts wasteRound(PipelineFacts facts, JobEnded ended) {
        return facts.withFailedRounds(facts.failedRounds() + 1).withSetback(Optional.of(whyWasted(facts, ended)));
    }

    static Setback whyWasted(PipelineFacts facts, JobEnded ended) {
        return wasReviewing(facts) ? Setback.of("The branch had no changes to review.") : JobResults.fruitless(ended);
    }

    static PipelineFacts interrupt(PipelineFacts facts, Event event) {
        return facts.withBarred(Optional.empty())
                .withSetback(Optional.of(Setback.of("Work stopped: " + event.summary())));
    }

    static PipelineFacts retryPush(PipelineFacts facts, Event event) {
        return JobPart.newBudget(enterAt(approved(facts, event), EntryPoint.PR));
    }

    static PipelineFacts retryJob(PipelineFacts facts, Event event) {
        return JobPart.runAgain(facts, event).toBuilder()
                .entryPoint(wasReviewing(facts) ? EntryPoint.REVIEW : EntryPoint.FULL)
                .rework(openRework(facts))
                .build();
    }

    static PipelineFacts prOpened(PipelineFacts facts, PrOpened opened) {
        return ReworkRules.notePr(facts, opened).withRetries(0);
    }

    static PipelineFacts forgetReworks(PipelineFacts facts, PrSeen seen) {
        return facts.toBuilder().reworkSummary("").handled(List.of()).build();
    }

    private static boolean wasReviewing(PipelineFacts facts) {
        return facts.stage().equals(Optional.of(Stage.REVIEW));
    }

    private static Optional<Rework> openRework(PipelineFacts facts) {
        return facts.rework().filter(why -> facts.pr().state() == PullRequest.State.OPEN);
    }
}
