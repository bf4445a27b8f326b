package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Actors.BAD_FORGE;
import static dev.sluice.verify.internal.Actors.FORGE;
import static dev.sluice.verify.internal.Actors.PERSON;

import dev.sluice.port.MergeQueue;
import dev.sluice.port.MergeQueue.Removal;
import dev.sluice.port.PullRequest;
import dev.sluice.verify.internal.ActionList.Prelude;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the forge's merge queue does with a pull request. */
final class QueueChanges {
    private QueueChanges() {}

    static boolean isQueued(PullRequest pr) {
        return pr.mergeQueue().filter(MergeQueue::queued).isPresent();
    }

    /** The queue runs the checks on the merged result itself. */
    static List<Prelude> of(ActionList<?, ?> moment) {
        List<Prelude> changes = new ArrayList<>();
        if (moment.world.pr().mergeQueue().isEmpty() && moment.allows(Trouble.MERGE_QUEUE)) {
            changes.add(moment.prelude(BAD_FORGE, "the base gets a merge queue", world -> place(world, false)));
        }
        if (!isQueued(moment.world.pr())) {
            return changes;
        }

        List<String> failed = List.of("build");
        if (moment.world.footing.tip() == Footing.Health.GREEN) {
            changes.add(moment.prelude(FORGE, "the queue merges it", ForgeChanges::merge));
            changes.add(moment.prelude(BAD_FORGE, "the queue's CI fails by chance", world -> remove(world, failed)));
        } else {
            changes.add(moment.prelude(FORGE, "the queue's CI fails", world -> remove(world, failed)));
        }
        changes.add(moment.prelude(PERSON, "takes it out of the queue", world -> remove(world, List.of())));
        changes.add(moment.prelude(BAD_FORGE, "the queue loses it", world -> place(world, false)));
        return changes;
    }

    static void place(World world, boolean queued) {
        Optional<Removal> last = world.pr().mergeQueue().flatMap(MergeQueue::removal);
        world.editPr(pr -> pr.mergeQueue(new MergeQueue(queued, last)));
    }

    static void pushedTo(World world) {
        if (isQueued(world.pr())) {
            remove(world, List.of());
        }
    }

    private static void remove(World world, List<String> failed) {
        Removal removal = new Removal(world.newId(), "so", failed, Optional.empty());
        world.editPr(pr -> pr.mergeQueue(new MergeQueue(false, Optional.of(removal))));
    }
}
