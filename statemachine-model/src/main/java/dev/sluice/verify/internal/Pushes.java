package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Actors.BAD_FORGE;
import static dev.sluice.verify.internal.Actors.FORGE;

import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.PullRequest.State;
import dev.sluice.verify.internal.ActionList.Prelude;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.BranchMoved;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.Event.PrSeen;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** How the two requests that push the branch can end, when they meet one change to the forge. */
final class Pushes {
    private final ActionList<?, ?> moment;
    private final Prelude change;
    private final Instant now;

    Pushes(ActionList<?, ?> moment, Prelude change) {
        this.moment = moment;
        this.change = change;
        this.now = moment.now;
    }

    void open(World found, OpenPr open) {
        PullRequest ended = moment.facts
                .pullRequest()
                .filter(known -> known.state() == State.OPEN)
                .map(known -> ForgeActions.find(found, known.number()))
                .filter(real -> real.state() != State.OPEN)
                .orElse(null);
        if (ended != null) {
            // The machine hears that first, and the request waits.
            answer("the PR is found ended", new PrSeen(now, ended, false), change.world());
        } else if (adopts(found, open) && !found.prIs(State.OPEN)) {
            answer(
                    "this run's ended PR is adopted",
                    new PrOpened(now, open.commit(), found.pr()),
                    found.with(world -> world.prInRun = true));
        } else {
            propose(found.with(World::fetch), open);
        }
    }

    private void propose(World fetched, OpenPr open) {
        if (!fetched.tip.equals(open.commit())) {
            answer("the push finds a new tip", new BranchMoved(now, open.commit(), fetched.tip), fetched);
            return;
        }
        if (fetched.barred != null) {
            answer("the check bars the push", new PrRejected(now, open.commit(), "no"), fetched);
            return;
        }
        World after = fetched.with(world -> {
            if (!world.prIs(State.OPEN)) {
                long number = (world.pr == null ? World.OLD_PR : world.pr.number()) + 1;
                world.pr = PullRequest.builder()
                        .mergeability(Mergeability.MERGEABLE)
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
        answer("the branch is pushed and has a PR", new PrOpened(now, open.commit(), after.pr()), after);
        lag("the branch is pushed", fetched, after, stale -> new PrOpened(now, open.commit(), stale));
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

    void mergeBase(World fetched, String commit) {
        if (mayLag() && fetched.tip.equals(commit) && fetched.pr().mergeability() == Mergeability.CONFLICTING) {
            moment.send(
                    BAD_FORGE,
                    "the conflict was the forge's mistake",
                    new BaseMerged(now, commit, commit),
                    fetched.with(world -> world.editPr(pr -> pr.mergeability(Mergeability.MERGEABLE))));
        }
        if (!fetched.tip.equals(commit)) {
            answer("the base merge finds a new tip", new BranchMoved(now, commit, fetched.tip), fetched);
        } else if (fetched.pr().mergeability() == Mergeability.CONFLICTING) {
            answer("the base merge conflicts", new BaseConflicts(now, commit, List.of("file")), fetched);
        } else if (!fetched.footing.behind()) {
            answer("the base is in already", new BaseMerged(now, commit, commit), fetched);
        } else {
            World after = fetched.with(world -> {
                world.footing = world.footing.caughtUp();
                world.commit();
                world.review = world.review.carried(commit, world.tip);
                push(world);
            });
            answer("the base merges cleanly", new BaseMerged(now, commit, after.tip), after);
            lag("the base merges", fetched, after, stale -> new BaseMerged(now, commit, after.tip));
        }
    }

    /** Adds the case in which reads lag behind the push from one world to the other, if it changed an open pull request. */
    private void lag(String label, World before, World after, Function<PullRequest, Event> reply) {
        if (mayLag()
                && before.prIs(State.OPEN)
                && !before.pr().head().equals(after.pr().head())) {
            World lagging = after.with(world -> world.laggingPr = before.pr());
            moment.send(BAD_FORGE, label + ", but the PR lags", reply.apply(before.pr()), lagging);
        }
    }

    private boolean mayLag() {
        return moment.allows(Trouble.LAG) && change.actor() == null;
    }

    private void answer(String label, Event event, World after) {
        moment.send(change, FORGE, label, event, after);
    }
}
