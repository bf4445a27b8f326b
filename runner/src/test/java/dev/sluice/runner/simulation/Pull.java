package dev.sluice.runner.simulation;

import dev.sluice.port.ChangeRequest;
import dev.sluice.port.MergeQueue;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.PullRequest.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A pull request on the simulated forge. */
final class Pull {
    final long number;
    final Item item;
    final Instant createdAt;
    final Set<String> labels = new TreeSet<>();
    final List<ChangeRequest> changeRequests = new ArrayList<>();
    final History<PullRequest> shown = new History<>();
    State state = State.OPEN;
    Commit head;
    boolean draft;
    boolean awaitsApproval;
    Instant mergedAt;
    Optional<String> mergeCommit = Optional.empty();
    boolean deployedWell;

    /** The number of its stay in the merge queue, or 0. */
    int queueEntry;

    MergeQueue.Removal removal;

    Pull(long number, Item item, Instant createdAt) {
        this.number = number;
        this.item = item;
        this.createdAt = createdAt;
        this.head = item.remote;
    }

    boolean isOpen() {
        return state == State.OPEN;
    }

    boolean isQueued() {
        return queueEntry != 0;
    }

    Mergeability mergeability() {
        if (head.base < item.conflictsFrom) {
            return Mergeability.CONFLICTING;
        }
        if (awaitsApproval) {
            return Mergeability.BLOCKED;
        }
        return item.team.wantsBranchesUpToDate && head.base < item.team.base.tip()
                ? Mergeability.BEHIND
                : Mergeability.MERGEABLE;
    }

    /** Has reads show it as it is now. */
    PullRequest publish(Timeline time) {
        if (isOpen()) {
            head = item.remote;
        }
        shown.set(
                time.stamp(),
                PullRequest.builder()
                        .number(number)
                        .state(state)
                        .branch(item.branch)
                        .head(head.id)
                        .createdAt(createdAt)
                        .draft(draft)
                        .mergeCommit(mergeCommit)
                        .checks(SimulatedCi.shown(head.ci, head.linted))
                        .mergeQueue(Optional.of(new MergeQueue(isQueued(), Optional.ofNullable(removal)))
                                .filter(queue -> item.team.hasQueue))
                        .mergeability(isOpen() ? mergeability() : Mergeability.UNKNOWN)
                        .changeRequests(changeRequests)
                        .labels(labels)
                        .build());
        return shown.latest();
    }
}
