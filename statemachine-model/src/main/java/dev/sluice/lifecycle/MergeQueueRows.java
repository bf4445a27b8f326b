package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleGuards.CLOCK_RUNS;
import static dev.sluice.lifecycle.LifecycleGuards.overdue;
import static dev.sluice.lifecycle.Step.ENQUEUED;
import static dev.sluice.lifecycle.Step.MERGE_READY;
import static dev.sluice.lifecycle.Step.MERGING;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.lifecycle.LifecycleFacts.QueueEntry;
import dev.sluice.port.MergeQueue;
import dev.sluice.port.MergeQueue.Removal;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Dequeue;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.kit.CardPart;
import dev.sluice.workflow.kit.RedCiPart;
import dev.sluice.workflow.kit.RowBuilder;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** Following a pull request through the forge's merge queue. */
final class MergeQueueRows {
    private static final Duration LATE_ENTRY = Duration.ofMinutes(10);

    private static final Guard<LifecycleFacts, Object> ENTERED = Guard.onFacts(
            "Sluice asked to enqueue it", facts -> facts.queueEntry().isPresent());

    private static final Guard<LifecycleFacts, Object> QUEUED = Guard.onFacts(
            "it is in the queue",
            facts -> facts.pr().mergeQueue().filter(MergeQueue::queued).isPresent());

    /** A read may lag behind the call, and a call whose answer was lost may have worked. */
    private static final Guard<LifecycleFacts, Object> TAKEN_IN =
            Guard.onFacts("the queue took it", facts -> facts.setback().isEmpty() || QUEUED.test(facts, facts));

    private static final Guard<LifecycleFacts, Object> REMOVED = Guard.onFacts(
            "it was removed from the queue", facts -> removal(facts).isPresent());

    private static final Guard<LifecycleFacts, Object> FAILED_THERE = Guard.onFacts(
            "checks failed in the queue",
            facts -> removal(facts)
                    .filter(removal -> !removal.failedChecks().isEmpty())
                    .isPresent());

    private static final Guard<LifecycleFacts, PrSeen> TOO_LATE_TO_ENTER = Guard.of(
            "no request can still take effect",
            (facts, seen) -> facts.lateEntryUntil()
                    .filter(until -> !seen.at().isBefore(until))
                    .isPresent());

    private static final Emit<LifecycleFacts, Object, Effect> DEQUEUE = Emit.noted(
            "dequeue",
            MergeQueueRows::left,
            (facts, cause) -> new Dequeue(facts.pr().number()));

    private MergeQueueRows() {}

    // spotless:off
    /** The forge would merge it whatever has become of the ticket, so this comes before anything else. */
    static void leave(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.row("leave the merge queue", w.allBut(MERGING, ENQUEUED)).eventless().when(ENTERED)
            .stay().emit(DEQUEUE);
    }

    static void follow(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.next("red in the merge queue", MERGING, ENQUEUED).when(REMOVED, FAILED_THERE)
            .to(MERGE_READY).update(MergeQueueRows::failed);
        w.next("removed from the merge queue", MERGING, ENQUEUED).when(REMOVED)
            .fails(MergeQueueRows::removed);
        w.next("enqueued", MERGING).when(ENTERED, TAKEN_IN)
            .to(ENQUEUED);
        w.next("a gate shut in the merge queue", ENQUEUED).when(not(Gate.openInQueue(w.policy)))
            .to(MERGE_READY).update(PrUpdates::stopClock);
        w.next("missing from the merge queue", ENQUEUED).when(not(QUEUED), not(CLOCK_RUNS))
            .stay().update(PrUpdates::startClock);
        w.next("seen in the merge queue", ENQUEUED).when(QUEUED, CLOCK_RUNS)
            .stay().update(PrUpdates::stopClock);
        w.pullRequests.seen("never seen in the merge queue again", Set.of(ENQUEUED)).when(CardPart.SETTLED, not(QUEUED), overdue(w.policy))
            .fails("The pull request left the merge queue, and no reason is given.");
        w.pullRequests.seen("no late entry", w.allBut()).when(TOO_LATE_TO_ENTER)
            .stay().update(MergeQueueRows::endLateEntries);
    }
    // spotless:on

    static LifecycleFacts noteEntry(LifecycleFacts facts, Object cause) {
        return facts.toBuilder().queueEntry(entry(facts.pr().mergeQueue())).build();
    }

    /** A new stay in the queue is Sluice's own if a request may have taken effect since the last read. Any other is a person's, and stands. */
    static LifecycleFacts noteLateEntry(LifecycleFacts facts, PrSeen seen) {
        Optional<MergeQueue> shown = facts.asOwn(seen.pullRequest()).mergeQueue();
        boolean late = facts.queueEntry().isEmpty()
                && facts.lateEntryUntil().isPresent()
                && shown.filter(MergeQueue::queued).isPresent()
                && !shown.equals(facts.pr().mergeQueue());
        return endLateEntries(late ? facts.toBuilder().queueEntry(entry(shown)).build() : facts, seen);
    }

    private static LifecycleFacts endLateEntries(LifecycleFacts facts, PrSeen seen) {
        return TOO_LATE_TO_ENTER.test(facts, seen)
                ? facts.toBuilder().lateEntryUntil(Optional.empty()).build()
                : facts;
    }

    private static Optional<QueueEntry> entry(Optional<MergeQueue> queue) {
        return queue.map(shown -> new QueueEntry(shown.removal().map(Removal::id)));
    }

    /** An entry that no read has shown may yet take effect. */
    private static LifecycleFacts left(LifecycleFacts facts, Object cause) {
        boolean unseen = !QUEUED.test(facts, cause) && removal(facts).isEmpty();
        return facts.toBuilder()
                .queueEntry(Optional.empty())
                .lateEntryUntil(
                        unseen ? Optional.of(RowBuilder.timeOf(cause).plus(LATE_ENTRY)) : facts.lateEntryUntil())
                .build();
    }

    /** The removal that ended this stay in the queue. */
    private static Optional<Removal> removal(LifecycleFacts facts) {
        return facts.queueEntry()
                .flatMap(entry -> facts.pr()
                        .mergeQueue()
                        .filter(queue -> !queue.queued())
                        .flatMap(MergeQueue::removal)
                        .filter(removal -> !entry.earlierRemoval().equals(Optional.of(removal.id()))));
    }

    /**
     * The merge queue may have tested a newer base than the branch holds, so after a failure there the base is merged in
     * again before anything is blamed. That is capped, since a busy base always has newer commits.
     */
    private static LifecycleFacts failed(LifecycleFacts facts, Object cause) {
        boolean again = RedCiPart.CAUGHT_UP.test(facts, cause) && TrainRules.UPDATES_LEFT.test(facts, cause);
        return (again ? TrainRules.update(RedCiPart.fallBehind(facts), cause) : facts)
                .toBuilder()
                        .queueFailures(removal(facts).orElseThrow().failedChecks())
                        .queueEntry(Optional.empty())
                        .waitingSince(Optional.empty())
                        .build();
    }

    private static Setback removed(LifecycleFacts facts, Object cause) {
        return Setback.of("The pull request was removed from the merge queue: "
                + Prose.line(removal(facts).orElseThrow().reason(), 500) + ".");
    }
}
