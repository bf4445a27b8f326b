package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Actors.BAD_FORGE;
import static dev.sluice.verify.internal.Actors.FORGE;

import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.PullRequest.State;
import dev.sluice.verify.internal.ActionList.Prelude;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.BranchMoved;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.Event.PrSeen;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** How the two requests that push the branch can end. */
final class Pushes {
    private final ActionList<?, ?> moment;
    private final Instant now;

    Pushes(ActionList<?, ?> moment) {
        this.moment = moment;
        this.now = moment.now;
    }

    void open(Prelude change, World found, OpenPr open) {
        PullRequest known = moment.facts
                .pullRequest()
                .filter(pr -> pr.state() == State.OPEN)
                .orElse(null);
        if (known != null && ForgeActions.find(found, known.number()).state() != State.OPEN) {
            // The machine hears that first, and the request waits.
            moment.send(
                    change,
                    FORGE,
                    "the PR is found ended",
                    new PrSeen(now, ForgeActions.find(found, known.number()), false),
                    change.world());
        } else if (adopts(found, open) && !found.prIs(State.OPEN)) {
            moment.send(
                    change,
                    FORGE,
                    "this run's ended PR is adopted",
                    new PrOpened(now, open.commit(), found.pr()),
                    found.with(world -> world.prInRun = true));
        } else {
            propose(change, found.with(World::fetch), open);
        }
    }

    private void propose(Prelude change, World fetched, OpenPr open) {
        if (!fetched.tip.equals(open.commit())) {
            moment.send(
                    change,
                    FORGE,
                    "the push finds a new tip",
                    new BranchMoved(now, open.commit(), fetched.tip),
                    fetched);
            return;
        }
        if (fetched.barred != null) {
            moment.send(change, FORGE, "the check bars the push", new PrRejected(now, open.commit(), "no"), fetched);
            return;
        }
        World after = fetched.with(world -> {
            if (!world.prIs(State.OPEN)) {
                long number = (world.pr == null ? World.OLD_PR : world.pr.number()) + 1;
                world.pr = PullRequest.builder()
                        .number(number)
                        .state(State.OPEN)
                        .branch(World.BRANCH)
                        .base(World.BASE)
                        .head("")
                        .createdAt(now)
                        .build();
            }
            world.editPr(pr -> pr.draft(open.draft()));
            push(world);
            world.prInRun = true;
        });
        moment.send(
                change,
                FORGE,
                "the branch is pushed and has a PR",
                new PrOpened(now, open.commit(), after.pr()),
                after);
        lagging(change, fetched, after)
                .ifPresent(world -> moment.send(
                        BAD_FORGE,
                        "the branch is pushed, but the PR lags",
                        new PrOpened(now, open.commit(), fetched.pr()),
                        world));
    }

    static boolean adopts(World world, OpenPr open) {
        PullRequest pr = world.pr;
        return pr != null
                && (pr.state() == State.OPEN
                        || (pr.number() > open.previous() && !pr.createdAt().isBefore(open.since())));
    }

    private void push(World world) {
        world.unpushed = false;
        if (world.prIs(State.OPEN) && !world.pr().head().equals(world.tip)) {
            ForgeChanges.show(moment, world, world.tip);
        }
    }

    void mergeBase(Prelude change, World fetched, String commit) {
        if (change.actor() == null
                && fetched.tip.equals(commit)
                && fetched.pr().mergeability() == Mergeability.CONFLICTING
                && moment.allows(Trouble.LAG)) {
            moment.send(
                    BAD_FORGE,
                    "the conflict was the forge's mistake",
                    new BaseMerged(now, commit, commit),
                    fetched.with(world -> world.editPr(pr -> pr.mergeability(Mergeability.MERGEABLE))));
        }
        if (!fetched.tip.equals(commit)) {
            moment.send(
                    change,
                    FORGE,
                    "the base merge finds a new tip",
                    new BranchMoved(now, commit, fetched.tip),
                    fetched);
        } else if (fetched.pr().mergeability() == Mergeability.CONFLICTING) {
            moment.send(
                    change,
                    FORGE,
                    "the base merge conflicts",
                    new BaseConflicts(now, commit, List.of("file")),
                    fetched);
        } else if (!fetched.footing.behind()) {
            moment.send(change, FORGE, "the base is in already", new BaseMerged(now, commit, commit), fetched);
        } else {
            World after = fetched.with(world -> {
                world.footing = world.footing.caughtUp();
                world.commit();
                world.review = world.review.carried(commit, world.tip);
                push(world);
            });
            moment.send(change, FORGE, "the base merges cleanly", new BaseMerged(now, commit, after.tip), after);
            lagging(change, fetched, after)
                    .ifPresent(world -> moment.send(
                            BAD_FORGE,
                            "the base merges, but the PR lags",
                            new BaseMerged(now, commit, after.tip),
                            world));
        }
    }

    /** The push that led from one world to the other, if it changed an open pull request and reads can lag behind it. */
    private Optional<World> lagging(Prelude change, World before, World after) {
        boolean can = moment.allows(Trouble.LAG)
                && change.actor() == null
                && before.prIs(State.OPEN)
                && !before.pr().head().equals(after.pr().head());
        return can ? Optional.of(after.with(world -> world.laggingPr = before.pr())) : Optional.empty();
    }
}
