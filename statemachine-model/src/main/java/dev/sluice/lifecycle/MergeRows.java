package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.CONFIRM_CARD;
import static dev.sluice.lifecycle.LifecycleEffects.INSPECT;
import static dev.sluice.lifecycle.LifecycleEffects.MERGE_BASE;
import static dev.sluice.lifecycle.LifecycleEffects.READ_PR;
import static dev.sluice.lifecycle.LifecycleGuards.CLOCK_RUNS;
import static dev.sluice.lifecycle.LifecycleGuards.IDLE;
import static dev.sluice.lifecycle.LifecycleGuards.INSPECTED;
import static dev.sluice.lifecycle.LifecycleGuards.REJECTS_AWAITED;
import static dev.sluice.lifecycle.LifecycleGuards.SHOWS_HEAD;
import static dev.sluice.lifecycle.LifecycleGuards.TURN_IS_OVER;
import static dev.sluice.lifecycle.LifecycleGuards.awaiting;
import static dev.sluice.lifecycle.LifecycleGuards.due;
import static dev.sluice.lifecycle.LifecycleGuards.retriesLeft;
import static dev.sluice.lifecycle.Step.GATING;
import static dev.sluice.lifecycle.Step.MERGE_READY;
import static dev.sluice.lifecycle.Step.MERGING;
import static dev.sluice.lifecycle.Step.UPDATING;
import static dev.sluice.lifecycle.Steps.IN_LINE;
import static dev.sluice.lifecycle.TrainRules.ALERT_DISMISSED;
import static dev.sluice.lifecycle.TrainRules.COMMENT_DISMISSED;
import static dev.sluice.lifecycle.TrainRules.HAD_APPROVAL;
import static dev.sluice.lifecycle.TrainRules.UPDATES_LEFT;
import static dev.sluice.lifecycle.TrainRules.upToDate;
import static dev.sluice.workflow.internal.CardRules.SETTLED;

import dev.sluice.lifecycle.LifecycleFacts.Awaiting;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.Inspected;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.MergeLapsed;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Event.MergeVetoed;
import dev.sluice.workflow.Event.MergeVetted;
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.Policy;
import java.util.List;

/** The gated merge. The gates are asked twice: of the last poll, and again of fresh reads just before the call. */
final class MergeRows {
    private MergeRows() {}

    static void declare(Table table) {
        holds(table, table.policy);
        train(table, table.policy);
        gate(table, table.policy);
        merge(table, table.policy);
    }

    // spotless:off
    private static void holds(Table table, Policy policy) {
        for (Gate gate : List.of(Gate.OPEN, Gate.LABEL, Gate.REQUIRED_CHECKS, Gate.PROTECTED_PATHS, Gate.SIZE)) {
            var held = table.escalate(table.next("held: " + gate.label(), IN_LINE).when(gate.shut(policy)), gate.hold(policy));
            if (gate == Gate.PROTECTED_PATHS) {
                held.update(HoldUpdates::holdAtTheGate);
            }
        }
        table.next("wait for a gate", IN_LINE).when(Gate.anyPending(policy), not(CLOCK_RUNS))
                .stay().update(PrUpdates::startClock);
        table.next("waited for a gate", IN_LINE).when(not(Gate.anyPending(policy)), CLOCK_RUNS)
                .stay().update(PrUpdates::stopClock);
    }

    /** Only the pull request whose turn it is gets updated, so each costs one further run of CI. */
    private static void train(Table table, Policy policy) {
        table.next("bring up to date", GATING).when(INSPECTED, Gate.allOpen(policy), not(upToDate(policy)), UPDATES_LEFT)
                .to(UPDATING).update(TrainRules::update).emit(MERGE_BASE);
        table.escalate(table.next("overtaken too often", GATING).when(INSPECTED, Gate.allOpen(policy), not(upToDate(policy))),
                TrainRules::overtaken);
        table.next("approval dismissed", IN_LINE).when(HAD_APPROVAL, SHOWS_HEAD, not(Gate.APPROVAL.open(policy)))
                .to(MERGE_READY).update(TrainRules::lostApproval).emit(COMMENT_DISMISSED, ALERT_DISMISSED);
        table.next("approval withdrawn", UPDATING).when(SHOWS_HEAD, not(Gate.APPROVAL.open(policy)))
                .to(MERGE_READY).update(TrainRules::leaveLine);
    }

    private static void gate(Table table, Policy policy) {
        var turn = table.row("turn to merge").from(IN_LINE).on(MergeTurn.class).when(IDLE, SETTLED);
        Gate.ALL.forEach(gate -> turn.when(gate.open(policy)));
        turn.when(due(policy)).to(GATING).update(PrUpdates::takeTurn).emit(CONFIRM_CARD);

        table.row("inspect").from(GATING).on(CardConfirmed.class).when(awaiting(Awaiting.CARD))
                .stay().emit(INSPECT);
        table.row("inspected").from(GATING).on(Inspected.class).when(awaiting(Awaiting.INSPECTION))
                .stay().update((facts, inspected) -> PrUpdates.inspected(facts, inspected, policy));
        table.escalate(table.row("inspection rejected").from(GATING).on(RequestRejected.class).when(REJECTS_AWAITED),
                Setbacks.because("The pull request couldn't be inspected."));

        table.row("give up the turn").from(GATING).on(Pulse.class).when(not(IDLE), TURN_IS_OVER)
                .to(MERGE_READY).update(PrUpdates::giveUpTurn);

        var merge = table.row("merge").from(GATING).on(Pulse.class).when(IDLE, SETTLED, INSPECTED);
        Gate.ALL.forEach(gate -> merge.when(gate.open(policy)));
        merge.when(upToDate(policy)).to(MERGING).update(QueueRows::noteEntry).emit(LifecycleEffects.merge(policy));

        table.next("back to the gates", GATING)
                .to(MERGE_READY);
    }

    private static void merge(Table table, Policy policy) {
        var awaited = awaiting(Awaiting.MERGE);
        table.row("read the merge back").from(MERGING).on(MergeAnswered.class).when(awaited)
                .stay().update(PrUpdates::mergeAnswered).emit(READ_PR);
        table.row("merge lapsed").from(MERGING).on(MergeLapsed.class).when(awaited)
                .to(MERGE_READY).emit(READ_PR);
        table.row("read the gates again").from(MERGING).on(MergeVetted.class).when(awaited)
                .to(GATING).update(PrUpdates::takeTurn).update(PrUpdates::vetted).emit(CONFIRM_CARD);
        table.escalate(table.row("held: the host's gate").from(MERGING).on(MergeVetoed.class).when(awaited), Setbacks::vetoed);
        table.row("a gate shut meanwhile").from(MERGING).on(Pulse.class).when(IDLE, SETTLED, not(Gate.allOpen(policy)))
                .to(MERGE_READY);
        table.next("not merged", MERGING).when(retriesLeft(policy))
                .to(MERGE_READY).update((facts, pulse) -> RunUpdates.tryLater(facts, pulse, policy));
        table.escalate(table.next("held: never merged", MERGING), Setbacks::neverMerged);
    }
    // spotless:on
}
