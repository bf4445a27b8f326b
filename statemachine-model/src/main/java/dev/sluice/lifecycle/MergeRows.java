package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.*;
import static dev.sluice.lifecycle.LifecycleGuards.*;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Steps.IN_LINE;
import static dev.sluice.lifecycle.TrainRules.*;
import static dev.sluice.workflow.kit.CardPart.*;
import static dev.sluice.workflow.kit.PullRequestPart.*;
import static dev.sluice.workflow.kit.QueuePart.REST;
import static dev.sluice.workflow.kit.RowBuilder.*;

import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Request;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.InspectReply;
import dev.sluice.workflow.Event.Inspected;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.MergeDue;
import dev.sluice.workflow.Event.MergeLapsed;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Event.MergeVetoed;
import dev.sluice.workflow.Event.MergeVetted;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.kit.BasePart;
import dev.sluice.workflow.kit.RowBuilder;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.time.Duration;
import java.util.List;

/** The gated merge. The gates are asked twice: of the last poll, and again of fresh reads just before the call. */
final class MergeRows {
    /** How long the reads before a merge may take, so that one unreadable ticket doesn't keep the others from merging. */
    static final Duration TURN = Duration.ofMinutes(5);

    private static final Request<LifecycleFacts, InspectReply, Effect> INSPECTION = Request.<LifecycleFacts, Effect>of(
                    "inspection",
                    (facts, asking) ->
                            new Inspect(facts.pr().number(), facts.approved().orElseThrow()))
            .answeredByAny(InspectReply.class);

    private static final Guard<LifecycleFacts, Object> INSPECTED =
            Guard.onFacts("just inspected", facts -> facts.size().isPresent());

    private MergeRows() {}

    // spotless:off
    static void hold(WorkflowBuilder<Step, LifecycleFacts> w) {
        Policy policy = w.policy;
        for (Gate gate : List.of(Gate.OPEN, Gate.LABEL, Gate.REQUIRED_CHECKS, Gate.PROTECTED_PATHS, Gate.SIZE)) {
            var held = w.next("held: " + gate.label(), IN_LINE).when(gate.shut(policy)).fails(gate.hold(policy));
            if (gate == Gate.PROTECTED_PATHS) {
                held.update(PrUpdates::holdForApproval);
            }
        }
        w.next("wait for a gate", IN_LINE).when(Gate.anyPending(policy), not(CLOCK_RUNS))
            .stay().update(PrUpdates::startClock);
        w.next("waited for a gate", IN_LINE).when(not(Gate.anyPending(policy)), CLOCK_RUNS)
            .stay().update(PrUpdates::stopClock);
    }

    /** Only the pull request whose turn it is gets updated, so each costs one further run of CI. */
    static void bringUpToDate(WorkflowBuilder<Step, LifecycleFacts> w) {
        Policy policy = w.policy;
        w.next("bring up to date", GATING).when(INSPECTED, Gate.allOpen(policy), not(upToDate(policy)), UPDATES_LEFT)
            .to(UPDATING).update(TrainRules::update).emit(BasePart.mergeBase());
        w.next("overtaken too often", GATING).when(INSPECTED, Gate.allOpen(policy), not(upToDate(policy)))
            .fails(TrainRules::overtaken);
        w.next("approval dismissed", IN_LINE).when(HAD_APPROVAL, SHOWS_HEAD, not(Gate.APPROVAL.open(policy)))
            .to(MERGE_READY).update(TrainRules::lostApproval).emit(COMMENT_DISMISSED, ALERT_DISMISSED, TrainRules.EXPLAIN_DISMISSED);
        w.next("approval withdrawn", UPDATING).when(SHOWS_HEAD, not(Gate.APPROVAL.open(policy)))
            .to(MERGE_READY).update(TrainRules::leaveLine);
    }

    static void gate(WorkflowBuilder<Step, LifecycleFacts> w) {
        Policy policy = w.policy;
        throughEachGate(w.row("turn to merge", IN_LINE).on(MergeTurn.class).when(IDLE, SETTLED), policy).when(w.queue.rested())
            .to(GATING).update(PrUpdates::takeTurn).emit(rereadCard());
        w.row("inspect", GATING).onReply(CARD_READ, CardConfirmed.class)
            .stay().ask(INSPECTION);
        w.row("inspected", GATING).onReply(INSPECTION, Inspected.class)
            .stay().update((facts, inspected) -> PrUpdates.inspected(facts, inspected, policy));
        w.row("inspection rejected", GATING).onReply(INSPECTION, RequestRejected.class).when(rejects(RequestRejected.Awaited.INSPECTION))
            .fails(because("The pull request couldn't be inspected."));
        w.row("give up the turn", GATING).after(TURN).when(not(IDLE))
            .to(MERGE_READY).start(REST, (facts, tick) -> tick.at().plus(TURN));
        throughEachGate(w.row("merge", GATING).eventless().when(IDLE, SETTLED, INSPECTED), policy).when(upToDate(policy))
            .to(MERGING).update(MergeQueueRows::noteEntry).emit(LifecycleEffects.merge(policy));
        w.next("back to the gates", GATING)
            .to(MERGE_READY);
    }

    static void merge(WorkflowBuilder<Step, LifecycleFacts> w) {
        Policy policy = w.policy;
        w.row("gates read too long ago", MERGING).onReply(MERGE, MergeDue.class).when(Guard.of("gates are stale", (facts, due) -> !due.at().isBefore(due.until())))
            .to(MERGE_READY).emit(rereadPr());
        // A rate limit says nothing of this pull request, so it uses up no attempt.
        w.row("merge rate-limited", MERGING).onReply(MERGE, MergeAnswered.class).when(Guard.of("forge is rate-limited", (facts, answer) -> answer.rateLimited()))
            .to(MERGE_READY).emit(rereadPr());
        w.row("read the merge back", MERGING).onReply(MERGE, MergeAnswered.class)
            .stay().update(PrUpdates::mergeAnswered).emit(rereadPr());
        w.row("merge lapsed", MERGING).onReply(MERGE, MergeLapsed.class)
            .to(MERGE_READY).emit(rereadPr());
        w.row("read the gates again", MERGING).onReply(MERGE, MergeVetted.class)
            .to(GATING).update(PrUpdates::takeTurn).update(PrUpdates::vetted).emit(rereadCard());
        w.row("held: the host's gate", MERGING).onReply(MERGE, MergeVetoed.class)
            .fails((facts, vetoed) -> Setbacks.held(vetoed.gate(), vetoed.reason()));
        w.row("a gate shut meanwhile", MERGING).eventless().when(IDLE, SETTLED, not(Gate.allOpen(policy)))
            .to(MERGE_READY);
        RunUpdates.tryLater(w.next("not merged", MERGING).when(w.jobs.retriesLeft()).to(MERGE_READY), policy);
        w.next("held: never merged", MERGING)
            .fails(Setbacks::neverMerged);
    }
    // spotless:on

    /** Each gate is a guard of its own, so that a refusal names the one that is shut. */
    private static <T> RowBuilder<Step, LifecycleFacts, T> throughEachGate(
            RowBuilder<Step, LifecycleFacts, T> row, Policy policy) {
        Gate.ALL.forEach(gate -> row.when(gate.open(policy)));
        return row;
    }
}
