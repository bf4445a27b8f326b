package dev.sluice.lifecycle;

import static dev.sluice.workflow.internal.PrRules.MAX_UNASKED_REWORKS;

import dev.sluice.lifecycle.LifecycleFacts.Rework;
import dev.sluice.lifecycle.LifecycleFacts.Setback;
import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.CycleFound;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.MergeVetoed;
import dev.sluice.workflow.Event.MoveRejected;
import dev.sluice.workflow.internal.JobRules;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.PushRules;
import dev.sluice.workflow.internal.UnkeptRules;
import java.util.List;
import java.util.function.BiFunction;

/** Says what went wrong. Whatever a command or a failed job printed goes in the detail, which the public doesn't see. */
final class Setbacks {
    private static final int LONGEST_REASON = 1500;

    private Setbacks() {}

    static String inFull(Setback setback) {
        return (setback.reason() + "\n" + setback.detail()).strip();
    }

    /** The event is the detail. */
    static BiFunction<LifecycleFacts, Event, Setback> because(String reason) {
        return (facts, event) -> new Setback(reason, event.summary());
    }

    static BiFunction<LifecycleFacts, JobEnded, Setback> agentSays(String lead) {
        return (facts, ended) -> {
            String text = JobRules.answer(ended).text();
            String line = Prose.line(text, LONGEST_REASON);
            return new Setback(lead + (line.isEmpty() ? "." : ": " + line), text.length() > LONGEST_REASON ? text : "");
        };
    }

    static Setback held(String gate, String why) {
        return plain("The pull request is held at the gate \"" + gate + "\": " + why + ".");
    }

    static Setback vetoed(LifecycleFacts facts, MergeVetoed vetoed) {
        return held(vetoed.gate(), vetoed.reason());
    }

    static Setback neverMerged(LifecycleFacts facts, Event event) {
        String why = "it is still open after " + (facts.retries() + 1) + " attempts to merge it";
        return new Setback(
                held(Gate.MERGEABLE.label(), why).reason(),
                facts.setback().map(Setback::detail).orElse(""));
    }

    static Setback moveRejected(LifecycleFacts facts, MoveRejected rejected) {
        return new Setback("The board refused to move the card.", rejected.reason());
    }

    static Setback noOwner(LifecycleFacts facts, Event event) {
        return plain("The card was in " + facts.card().column().label()
                + ", but no run owns it and there is nothing to merge.");
    }

    static Setback strayed(LifecycleFacts facts, Event event) {
        return plain("The card was moved to " + facts.card().column().label() + ", so its run stopped.");
    }

    static Setback cycle(LifecycleFacts facts, CycleFound cycle) {
        return plain("It can never start, because of a " + cycle.summary() + ".");
    }

    static Setback lastAttempt(LifecycleFacts facts, Event event) {
        return new Setback("It couldn't be started in " + facts.attempts() + " attempts.", event.summary());
    }

    static Setback jobFailed(LifecycleFacts facts, JobEnded ended) {
        String retries = facts.retries() == 0 ? "" : " (retries used: " + facts.retries() + ")";
        return new Setback("The agent's job failed" + retries + ".", ended.summary());
    }

    static Setback budgetSpent(LifecycleFacts facts, Event event) {
        return plain(JobRules.budgetSpent(facts, event));
    }

    static Setback barred(LifecycleFacts facts, JobEnded ended) {
        return plain(PushRules.whyHeld(ended));
    }

    static Setback workUnkept(LifecycleFacts facts, JobEnded ended) {
        return plain(UnkeptRules.describe(ended));
    }

    static Setback deniedTools(LifecycleFacts facts, JobEnded ended) {
        return plain("The agent changed nothing and was denied: "
                + String.join(", ", JobRules.answer(ended).deniedTools()) + ". Allow that under agent.args.");
    }

    static Setback fruitless(JobEnded ended) {
        List<String> conflicts = ended.result().conflicts();
        return plain(
                conflicts.isEmpty()
                        ? "The agent finished without changing anything."
                        : "The agent left conflict markers in " + String.join(", ", conflicts)
                                + ", so none of its work was kept.");
    }

    static Setback fruitlessRounds(LifecycleFacts facts, JobEnded ended) {
        return plain(fruitless(ended).reason() + " That makes " + (facts.failedRounds() + 1) + " failed rounds.");
    }

    static Setback fruitlessRework(LifecycleFacts facts, JobEnded ended) {
        String task = facts.owed().orElseThrow() == Rework.RED_CI
                ? failingChecks(facts).reason()
                : "The branch conflicts with the base.";
        return plain(task + " " + fruitless(ended).reason());
    }

    static Setback failingChecks(LifecycleFacts facts) {
        return plain("These checks failed: " + String.join(", ", facts.failingChecks())
                + (facts.queueFailures().isEmpty() ? "." : ", in the merge queue."));
    }

    static Setback stillRed(LifecycleFacts facts, Event event) {
        return plain(failingChecks(facts).reason() + reworksUsed(facts));
    }

    static Setback conflicts(LifecycleFacts facts, BaseConflicts conflicts) {
        return plain(held(Gate.MERGEABLE.label(), "it " + conflicts.summary()).reason() + reworksUsed(facts));
    }

    static Setback noConvergence(LifecycleFacts facts, Event event) {
        return new Setback(
                "The review didn't converge in " + (facts.failedRounds() + 1) + " rounds.",
                Prose.list(facts.findings().stream().filter(Finding::blocking).toList()));
    }

    static Setback unverified(JobEnded ended) {
        return new Setback("The pull request is merged, but the deploy watch " + outcome(ended) + ".", ended.summary());
    }

    private static String outcome(JobEnded watch) {
        Answer answer = JobRules.answer(watch);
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

    private static Setback plain(String reason) {
        return new Setback(reason, "");
    }
}
