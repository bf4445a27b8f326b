package dev.sluice.lifecycle;

import static dev.sluice.workflow.kit.PullRequestPart.MAX_UNASKED_REWORKS;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Rework;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.kit.JobResults;

/** Says what went wrong. Whatever a command or a failed job printed goes in the detail, which the public doesn't see. */
final class Setbacks {

    private Setbacks() {}

    static Setback held(String gate, String why) {
        return Setback.of("The pull request is held at the gate \"" + gate + "\": " + why + ".");
    }

    static Setback neverMerged(LifecycleFacts facts, Object cause) {
        String why = "it is still open after " + (facts.retries() + 1) + " attempts to merge it";
        return new Setback(
                held(Gate.MERGEABLE.label(), why).reason(),
                facts.setback().map(Setback::detail).orElse(""));
    }

    static Setback noOwner(LifecycleFacts facts, Object cause) {
        return Setback.of("The card was in " + facts.card().column().label()
                + ", but no run owns it and there is nothing to merge.");
    }

    static Setback strayed(LifecycleFacts facts, Object cause) {
        return Setback.of("The card was moved to " + facts.card().column().label() + ", so its run stopped.");
    }

    static Setback lastAttempt(LifecycleFacts facts, Event event) {
        return new Setback("It couldn't be started in " + facts.attempts() + " attempts.", event.summary());
    }

    static Setback fruitlessRounds(LifecycleFacts facts, JobEnded ended) {
        return Setback.of(
                JobResults.fruitless(ended).reason() + " That makes " + (facts.failedRounds() + 1) + " failed rounds.");
    }

    static Setback fruitlessRework(LifecycleFacts facts, JobEnded ended) {
        String task = facts.rework().orElseThrow() == Rework.RED_CI
                ? failingChecks(facts).reason()
                : "The branch conflicts with the base.";
        return Setback.of(task + " " + JobResults.fruitless(ended).reason());
    }

    static Setback failingChecks(LifecycleFacts facts) {
        return Setback.of("These checks failed: " + String.join(", ", facts.failingChecks())
                + (facts.queueFailures().isEmpty() ? "." : ", in the merge queue."));
    }

    static Setback stillRed(LifecycleFacts facts, Object cause) {
        return Setback.of(failingChecks(facts).reason() + reworksUsed(facts));
    }

    static Setback conflicts(LifecycleFacts facts, BaseConflicts conflicts) {
        return Setback.of(
                held(Gate.MERGEABLE.label(), "it " + conflicts.summary()).reason() + reworksUsed(facts));
    }

    static Setback noConvergence(LifecycleFacts facts, Object cause) {
        return new Setback(
                "The review didn't converge in " + (facts.failedRounds() + 1)
                        + (facts.failedRounds() == 0 ? " round." : " rounds."),
                Prose.list(facts.blockingFindings()));
    }

    static Setback unverified(JobEnded ended) {
        return new Setback("The pull request is merged, but the deploy watch " + outcome(ended) + ".", ended.summary());
    }

    private static String outcome(JobEnded watch) {
        Answer answer = JobResults.answer(watch);
        if (answer.verdict().isPresent()) {
            return answer.verdict().get() == Verdict.FAILED ? "failed" : "stood down";
        }
        return answer.failure().orElseThrow() == Failure.TIMEOUT ? "ran out of time" : "ended without a verdict";
    }

    private static String reworksUsed(LifecycleFacts facts) {
        return facts.unaskedReworks() < MAX_UNASKED_REWORKS
                ? " The agent has had this commit already, and changed nothing."
                : " The agent has had its " + MAX_UNASKED_REWORKS + " reworks.";
    }
}
