package dev.sluice.runner.internal.engine;

import dev.sluice.lifecycle.LifecycleEffect.DeleteBranch;
import dev.sluice.lifecycle.LifecycleEffect.Inspect;
import dev.sluice.lifecycle.LifecycleEffect.Merge;
import dev.sluice.lifecycle.LifecycleEvent.Inspected;
import dev.sluice.lifecycle.LifecycleEvent.MergeAnswered;
import dev.sluice.lifecycle.LifecycleEvent.MergeLapsed;
import dev.sluice.lifecycle.LifecycleEvent.MergeVetoed;
import dev.sluice.lifecycle.LifecycleEvent.RequestRejected;
import dev.sluice.lifecycle.LifecycleFacts.Awaiting;
import dev.sluice.lifecycle.LifecycleFacts.Size;
import dev.sluice.port.MergeGate;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.store.Outage;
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
                    PullRequest pr = ForgeErrands.read(trip, inspect.number());
                    trip.tell(now -> new Inspected(now, pr, new Size(change.lines(), change.protectedPaths())));
                },
                (now, reason) -> new RequestRejected(now, Awaiting.INSPECTION, reason));
    }

    /** It answers whatever happens, so that a failed merge goes back to the gates and is never simply repeated. */
    static void merge(Trip trip, Merge merge) {
        if (trip.now().isAfter(merge.until())) {
            trip.tell(MergeLapsed::new);
            return;
        }
        for (MergeGate gate : trip.site.project.mergeGates()) {
            if (!passes(trip, gate)) {
                return;
            }
        }
        try {
            trip.site.forge.run(forge -> {
                if (trip.isWanted()) {
                    forge.merge(merge.number(), merge.commit(), merge.title(), merge.body());
                }
            });
            trip.tell(now -> new MergeAnswered(now, Optional.empty()));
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

    static void deleteBranch(Trip trip, DeleteBranch delete) {
        trip.site.forge.run(forge -> forge.deleteBranch(delete.branch(), delete.commit()));
    }

    private static boolean passes(Trip trip, MergeGate gate) {
        String name = gate.name();
        try {
            Optional<String> objection = gate.objection(
                    trip.ticket().card(), trip.ticket().facts().pullRequest().orElseThrow());
            objection.ifPresent(reason -> trip.tell(now -> new MergeVetoed(now, name, reason)));
            return objection.isEmpty();
        } catch (RuntimeException e) {
            trip.tell(now -> new MergeAnswered(now, Optional.of("the gate \"" + name + "\" couldn't be asked: " + e)));
            return false;
        }
    }
}
