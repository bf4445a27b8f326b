package dev.sluice.runner.internal.engine;

import dev.sluice.port.Card;
import dev.sluice.port.Forge;
import dev.sluice.port.MergeGate;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.workflow.BaseTip;
import dev.sluice.workflow.Effect.DeleteBranch;
import dev.sluice.workflow.Effect.Dequeue;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Event.Inspected;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.MergeLapsed;
import dev.sluice.workflow.Event.MergeVetoed;
import dev.sluice.workflow.Event.MergeVetted;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.Size;
import java.util.Optional;

/** The reads before a merge, the merge, and the clean-up after it. */
final class MergeErrands {
    private MergeErrands() {}

    /** The pull request is read last, since measuring is the slower of the two. */
    static void inspect(Trip trip, Inspect inspect) {
        Errands.unlessRejected(
                trip,
                () -> {
                    Branches.Change change =
                            trip.site.git.call(git -> git.measure(trip.ticket().branch(), inspect.commit()));
                    BaseTip tip =
                            trip.site.git.call(git -> baseTip(git, trip.ticket().branch(), inspect.commit()));
                    PullRequest pr = ForgeErrands.read(trip, inspect.number());
                    requireBase(pr, trip.site.git.call(Branches::base));
                    trip.tell(now -> new Inspected(
                            now, pr, new Size(change.lines(), change.protectedPaths()), Optional.of(tip)));
                },
                (now, reason) -> new RequestRejected(now, "INSPECTION", reason));
    }

    /** It answers whatever happens, so that a failed merge goes back to the gates and is never simply repeated. */
    static void merge(Trip trip, Merge merge) {
        if (trip.now().isAfter(merge.until())) {
            trip.tell(MergeLapsed::new);
            return;
        }
        try {
            if (!merge.vetted() && !trip.site.project.mergeGates().isEmpty()) {
                askGates(trip);
                return;
            }
            boolean baseMoved = merge.baseTip().isPresent()
                    && !merge.baseTip().get().equals(trip.site.git.call(Branches::fetchBase));
            boolean sent = !baseMoved && trip.site.forge.call(forge -> send(trip, forge, merge));
            trip.tell(now -> sent ? new MergeAnswered(now, Optional.empty()) : new MergeLapsed(now));
        } catch (ServiceException | NotNow failure) {
            boolean limited = trip.site
                    .forge
                    .block()
                    .filter(outage -> outage.kind() == Outage.Kind.RATE_LIMITED)
                    .isPresent();
            trip.tell(now -> limited
                    ? new MergeLapsed(now)
                    : new MergeAnswered(now, Optional.of(String.valueOf(failure.getMessage()))));
        }
    }

    static void dequeue(Trip trip, Dequeue dequeue) {
        trip.site.forge.run(forge -> forge.dequeue(dequeue.number()));
    }

    static void deleteBranch(Trip trip, DeleteBranch delete) {
        trip.site.forge.run(forge -> forge.deleteBranch(delete.branch(), delete.commit()));
    }

    /** The call may have had to wait behind others to the forge. */
    private static boolean send(Trip trip, Forge forge, Merge merge) {
        if (!trip.isWanted() || trip.isPaused() || trip.now().isAfter(merge.until())) {
            return false;
        }

        if (merge.byQueue()) {
            forge.enqueue(merge.number(), merge.commit());
        } else if (merge.baseTip().isPresent()) {
            forge.merge(merge.number(), merge.commit(), merge.baseTip().get(), merge.title(), merge.body());
        } else {
            forge.merge(merge.number(), merge.commit(), merge.title(), merge.body());
        }
        return true;
    }

    private static BaseTip baseTip(Branches git, String branch, String commit) {
        String tip = git.fetchBase();
        return new BaseTip(tip, git.forkPoint(branch, commit, tip).equals(tip));
    }

    /** The repository's default branch may have changed since the pull request opened. */
    private static void requireBase(PullRequest pr, String base) {
        if (pr.state() == PullRequest.State.OPEN && !pr.targets(base)) {
            throw new ServiceException(
                    ServiceException.Kind.REJECTED,
                    "pull request " + pr.number() + " joins " + pr.base().orElseThrow()
                            + ", but the project's base is now " + base + ". Reply, to start a run on that base.");
        }
    }

    private static void askGates(Trip trip) {
        trip.readCard()
                .filter(card -> trip.site.project.mergeGates().stream().allMatch(gate -> passes(trip, gate, card)))
                .ifPresent(card -> trip.tell(MergeVetted::new));
    }

    private static boolean passes(Trip trip, MergeGate gate, Card card) {
        String name = gate.getClass().getName();
        try {
            name = gate.name();
            String asked = name;
            Optional<String> objection =
                    gate.objection(card, trip.ticket().facts().pullRequest().orElseThrow());
            objection.ifPresent(reason -> trip.tell(now -> new MergeVetoed(now, asked, reason)));
            return objection.isEmpty();
        } catch (Throwable e) {
            // Whatever a host's gate throws is the gate's failure, and no outage of the forge.
            String failure = "the gate \"" + name + "\" couldn't be asked: " + e;
            trip.tell(now -> new MergeAnswered(now, Optional.of(failure)));
            return false;
        }
    }
}
