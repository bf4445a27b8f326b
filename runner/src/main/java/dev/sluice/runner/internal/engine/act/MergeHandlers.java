package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Card;
import dev.sluice.port.Forge;
import dev.sluice.port.MergeGate;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.workflow.BaseTip;
import dev.sluice.workflow.Effect.DeleteBranch;
import dev.sluice.workflow.Effect.Dequeue;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Event.Inspected;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.MergeDue;
import dev.sluice.workflow.Event.MergeLapsed;
import dev.sluice.workflow.Event.MergeVetoed;
import dev.sluice.workflow.Event.MergeVetted;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.Size;
import java.util.Optional;

/** The reads before a merge, the merge, and the clean-up after it. */
final class MergeHandlers {
    private MergeHandlers() {}

    /** Measures the change, and only then reads the pull request, so that the read is as fresh as can be. */
    static void inspect(Attempt attempt, Inspect inspect) {
        attempt.ifRejected((now, reason) -> new RequestRejected(now, RequestRejected.Awaited.INSPECTION, reason));
        Branches.Change change = attempt.project.git.call(git -> git.measure(attempt.branch(), inspect.commit()));
        BaseTip tip = attempt.project.git.call(git -> baseTip(git, attempt.branch(), inspect.commit()));
        PullRequest pr = ForgeHandlers.read(attempt, inspect.number());
        requireBase(attempt.ticket().facts().asOwn(pr), attempt.project.git.call(Branches::base));
        attempt.tell(
                now -> new Inspected(now, pr, new Size(change.lines(), change.protectedPaths()), Optional.of(tip)));
    }

    /** Merges, and tells the machine of any failure, so that the gates are passed again before another try. */
    static void merge(Attempt attempt, Merge merge) {
        if (isStale(attempt, merge)) {
            return;
        }
        try {
            if (!merge.vetted() && !attempt.project.config.mergeGates().isEmpty()) {
                askGates(attempt);
                return;
            }
            Wording wording = Wording.of(attempt, merge.title());
            boolean baseMoved = merge.baseTip().isPresent()
                    && !merge.baseTip().get().equals(attempt.project.git.call(Branches::fetchBase));
            boolean sent = !baseMoved && attempt.project.forge.call(forge -> send(attempt, forge, merge, wording));
            attempt.tell(now -> sent ? new MergeAnswered(now, Optional.empty()) : new MergeLapsed(now));
        } catch (ServiceException | RetryLater failure) {
            boolean limited = attempt.project
                    .forge
                    .block()
                    .filter(outage -> outage.kind() == Outage.Kind.RATE_LIMITED)
                    .isPresent();
            attempt.tell(now -> new MergeAnswered(now, Optional.of(String.valueOf(failure.getMessage())), limited));
        }
    }

    static void dequeue(Attempt attempt, Dequeue dequeue) {
        attempt.project.forge.run(forge -> forge.dequeue(dequeue.number()));
    }

    static void deleteBranch(Attempt attempt, DeleteBranch delete) {
        attempt.project.forge.run(forge -> forge.deleteBranch(delete.branch(), delete.commit()));
    }

    /** Sends the merge if it is still wanted, since the call may have waited behind others to the forge. */
    private static boolean send(Attempt attempt, Forge forge, Merge merge, Wording wording) {
        if (!attempt.isWanted() || attempt.isPaused() || isStale(attempt, merge)) {
            return false;
        }

        if (merge.byQueue()) {
            forge.enqueue(merge.number(), merge.commit());
        } else if (merge.baseTip().isPresent()) {
            forge.merge(
                    merge.number(),
                    merge.commit(),
                    merge.baseTip().get(),
                    wording.title(),
                    wording.squashMessage(merge.body()));
        } else {
            forge.merge(merge.number(), merge.commit(), wording.title(), wording.squashMessage(merge.body()));
        }
        return true;
    }

    /** Asks the machine whether its reading of the gates is too old, and if so has it decide that. */
    private static boolean isStale(Attempt attempt, Merge merge) {
        MergeDue due = new MergeDue(attempt.now(), merge.until());
        boolean stale = attempt.ticket().position().takes(due);
        if (stale) {
            attempt.tell(now -> due);
        }
        return stale;
    }

    private static BaseTip baseTip(Branches git, String branch, String commit) {
        String tip = git.fetchBase();
        return new BaseTip(tip, git.forkPoint(branch, commit, tip).equals(tip));
    }

    /** Rejects a pull request to another base, since the default branch may have changed after it opened. */
    private static void requireBase(PullRequest pr, String base) {
        if (pr.state() == PullRequest.State.OPEN && !pr.targets(base)) {
            throw ServiceException.rejected(
                    "pull request " + pr.number() + " joins " + pr.base().orElseThrow()
                            + ", but the project's base is now " + base + ". Reply, to start a run on that base.");
        }
    }

    private static void askGates(Attempt attempt) {
        attempt.readCard()
                .filter(card ->
                        attempt.project.config.mergeGates().stream().allMatch(gate -> passes(attempt, gate, card)))
                .ifPresent(card -> attempt.tell(MergeVetted::new));
    }

    private static boolean passes(Attempt attempt, MergeGate gate, Card card) {
        String name = gate.getClass().getName();
        try {
            name = gate.name();
            String asked = name;
            Optional<String> objection =
                    gate.objection(card, attempt.ticket().facts().pullRequest().orElseThrow());
            objection.ifPresent(reason -> attempt.tell(now -> new MergeVetoed(now, asked, reason)));
            return objection.isEmpty();
        } catch (Throwable e) {
            // Whatever a host's gate throws is the gate's failure, and no outage of the forge.
            String failure = "the gate \"" + name + "\" couldn't be asked: " + e;
            attempt.tell(now -> new MergeAnswered(now, Optional.of(failure)));
            return false;
        }
    }
}
