package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Actors.BAD_FORGE;
import static dev.sluice.verify.internal.Actors.ENGINE;
import static dev.sluice.verify.internal.Actors.FORGE;

import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.PullRequest.State;
import dev.sluice.verify.internal.ActionList.Prelude;
import dev.sluice.workflow.BaseTip;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.ConfirmPr;
import dev.sluice.workflow.Effect.Dequeue;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.Preflight;
import dev.sluice.workflow.Effect.ReadBase;
import dev.sluice.workflow.Effect.RerunChecks;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BaseSeen;
import dev.sluice.workflow.Event.CommitApproved;
import dev.sluice.workflow.Event.Inspected;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.MergeDue;
import dev.sluice.workflow.Event.MergeLapsed;
import dev.sluice.workflow.Event.MergeVetoed;
import dev.sluice.workflow.Event.MergeVetted;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Event.PrStranded;
import dev.sluice.workflow.Event.PreflightEnded;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.Size;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How the forge answers Sluice's polls and requests. */
final class ForgeActions {
    private static final Size SMALL = new Size(1, List.of());
    private static final PullRequest OLD_PR = PullRequest.builder()
            .mergeability(Mergeability.MERGEABLE)
            .number(World.OLD_PR)
            .state(State.MERGED)
            .branch(World.BRANCH)
            .head("old")
            .mergeCommit("old merge")
            .createdAt(Instant.EPOCH)
            .build();

    private final ActionList<?, ?> moment;
    private final Instant now;

    private ForgeActions(ActionList<?, ?> moment) {
        this.moment = moment;
        this.now = moment.now;
    }

    static void add(ActionList<?, ?> moment) {
        ForgeActions forge = new ForgeActions(moment);
        List<Prelude> toBranch = ForgeChanges.toBranch(moment);
        List<Prelude> all = new ArrayList<>(toBranch);
        all.addAll(ForgeChanges.toStanding(moment));
        if (!moment.world.forgeQueue.isEmpty()) {
            forge.requests(moment.world.forgeQueue.get(0), toBranch, all);
        }
        forge.polls(all);
        forge.pollBase();
        if (moment.world.laggingPr != null) {
            moment.unseen(FORGE, "catches up", world -> world.laggingPr = null);
        }
    }

    /** The engine polls the pull request that the facts name, until they show it merged. */
    private void polls(List<Prelude> changes) {
        PullRequest known = moment.facts.pullRequest().orElse(null);
        if (known != null && known.state() != State.MERGED) {
            for (Prelude change : known.number() == moment.world.pr().number() ? changes : changes.subList(0, 1)) {
                moment.send(
                        change,
                        FORGE,
                        "a poll reads the PR",
                        new PrSeen(now, read(change.world(), known.number()), false),
                        change.world());
            }
        }
        if (known != null
                && known.equals(moment.world.pr)
                && known.state() == State.OPEN
                && moment.allows(Trouble.TAMPERING)) {
            PullRequest elsewhere = known.toBuilder()
                    .base("other")
                    .state(State.MERGED)
                    .mergeCommit("merge")
                    .build();
            moment.send(
                    Actors.PERSON,
                    "merges the PR into another base",
                    new PrSeen(now, elsewhere, false),
                    moment.world.with(world -> world.editPr(pr -> pr.state(State.CLOSED))));
        }
        if (known != null && moment.allows(Trouble.BASE_CHANGES)) {
            Event stranded = new PrStranded(now, known.head(), "no");
            if (moment.takes(stranded)) {
                moment.send(Actors.PERSON, "forces a commit out of the base", stranded);
            }
        }
        if (moment.includes(Trouble.STALE_READS)) {
            moment.mislead(BAD_FORGE, "shows an old merged PR from the same branch", new PrSeen(now, OLD_PR, false));
        }
    }

    private void pollBase() {
        if (moment.polledRead().orElse(null) instanceof ReadBase read && moment.world.forgeQueue.isEmpty()) {
            List<Prelude> changes = new ArrayList<>(List.of(moment.nothing()));
            changes.addAll(ForgeChanges.ofTheBase(moment));
            changes.forEach(change -> readBase(change, change.world(), read));
        }
    }

    private void readBase(Prelude change, World world, ReadBase read) {
        Footing footing = world.footing;
        boolean red = footing.held() == Footing.Health.RED;
        List<Check> held = baseChecks(footing.held());
        List<Check> newer = red && footing.behind() ? baseChecks(footing.tip()) : List.of();

        moment.send(
                change,
                FORGE,
                "the base's checks are read",
                new BaseSeen(now, read.commit(), held, newer, false),
                world);
        if (red) {
            moment.send(
                    change,
                    FORGE,
                    "the base's checks are read, after another ticket's alert",
                    new BaseSeen(now, read.commit(), held, newer, true),
                    world);
        }
        if (change.actor() == null && moment.includes(Trouble.MOVING_BASE) && moment.allows(Trouble.CHECKS)) {
            Event running = new BaseSeen(now, read.commit(), ForgeChanges.RUNNING, List.of(), false);
            moment.send(BAD_FORGE, "the base's checks are still running", running, world);
        }
    }

    private static List<Check> baseChecks(Footing.Health health) {
        return health == Footing.Health.RED ? ForgeChanges.RED : ForgeChanges.GREEN;
    }

    private Event inspected(PullRequest pr, Size size, World world) {
        return new Inspected(now, pr, size, Optional.of(new BaseTip(world.footing.tipName(), !world.footing.behind())));
    }

    private static PullRequest read(World world, long number) {
        return world.laggingPr != null && world.laggingPr.number() == number ? world.laggingPr : find(world, number);
    }

    /** A pull request that a later one has replaced stays closed. */
    static PullRequest find(World world, long number) {
        return world.pr != null && world.pr.number() == number
                ? world.pr
                : OLD_PR.toBuilder()
                        .number(number)
                        .state(State.CLOSED)
                        .mergeCommit(Optional.empty())
                        .build();
    }

    private void requests(Effect request, List<Prelude> toBranch, List<Prelude> all) {
        if (!moment.wants(request)) {
            moment.unseen(ENGINE, "drops the withdrawn request to " + request.summary(), ForgeActions::dequeue);
            // The engine decides on no read of a pull request while a request about it is under way.
            if (!Model.sawMerge(moment.facts) || request instanceof Merge) {
                answer(new Prelude(BAD_FORGE, "a withdrawn request was under way", moment.world), request);
            }
            return;
        }
        boolean reads = request instanceof ConfirmPr || request instanceof Inspect;
        boolean local = request instanceof Preflight
                || request instanceof ApproveCommit
                || request instanceof ReadBase
                || request instanceof RerunChecks
                || request instanceof Dequeue;
        for (Prelude change : reads ? all : local ? toBranch.subList(0, 1) : toBranch) {
            answer(change, request);
        }
        if (moment.allows(Trouble.REFUSALS)) {
            refuse(request, moment.world.with(ForgeActions::dequeue));
        }
    }

    private void answer(Prelude change, Effect request) {
        World world = change.world().with(ForgeActions::dequeue);
        if (request instanceof ConfirmPr confirm) {
            moment.send(change, FORGE, "the PR is reread", new PrSeen(now, read(world, confirm.number()), true), world);
        } else if (request instanceof Inspect inspect) {
            moment.send(
                    change,
                    FORGE,
                    "the PR is inspected",
                    inspected(read(world, inspect.number()), SMALL, world),
                    world);
        } else if (request instanceof ApproveCommit approve) {
            moment.send(
                    change,
                    FORGE,
                    "the approval is recorded",
                    new CommitApproved(now, approve.commit()),
                    world.with(next -> next.approve(approve.commit())));
        } else if (request instanceof ReadBase read) {
            readBase(change, world, read);
        } else if (request instanceof RerunChecks rerun) {
            moment.unseen(FORGE, "runs the failed checks again", next -> {
                dequeue(next);
                if (next.prIs(State.OPEN)
                        && next.pr().head().equals(rerun.commit())
                        && next.pr().checks().equals(ForgeChanges.RED)) {
                    ForgeChanges.runChecks(moment, next);
                }
            });
        } else if (request instanceof Dequeue) {
            moment.unseen(FORGE, "takes it out of the queue", next -> {
                dequeue(next);
                if (QueueChanges.isQueued(next.pr())) {
                    QueueChanges.place(next, false);
                }
            });
        } else if (request instanceof OpenPr open) {
            new Pushes(moment, change).open(world, open);
        } else if (request instanceof MergeBase merge) {
            new Pushes(moment, change).mergeBase(world.with(World::fetch), merge.commit());
        } else if (request instanceof Merge merge) {
            merge(change, world, merge);
        } else {
            moment.send(change, FORGE, "the preflight passes", new PreflightEnded(now, Optional.empty()), world);
        }
    }

    private void merge(Prelude change, World world, Merge merge) {
        PullRequest pr = find(world, merge.number());
        Event taken = new MergeAnswered(now, Optional.empty());
        Event due = new MergeDue(now, merge.until());
        if (moment.takes(due)) {
            moment.send(change, FORGE, "the merge is too old to send", due, world);
        } else if (merge.baseTip()
                .filter(tip -> !tip.equals(world.footing.tipName()))
                .isPresent()) {
            moment.send(change, FORGE, "the base is found moved", new MergeLapsed(now), world);
        } else if (pr.state() != State.OPEN
                || !pr.head().equals(merge.commit())
                || pr.mergeability() != Mergeability.MERGEABLE
                || pr.mergeQueue().isPresent() != merge.byQueue()) {
            moment.send(change, FORGE, "the merge is refused", new MergeAnswered(now, Optional.of("no")), world);
        } else if (merge.byQueue()) {
            World after = world.with(next -> QueueChanges.place(next, true));
            moment.send(change, FORGE, "the PR is enqueued", taken, after);
            if (moment.allows(Trouble.LAG) && change.actor() == null) {
                moment.send(
                        BAD_FORGE, "the PR is enqueued, but reads lag", taken, after.with(next -> next.laggingPr = pr));
            }
        } else {
            moment.send(change, FORGE, "the PR is merged", taken, world.with(next -> {
                next.mergedUnchecked = next.footing.behind() || !next.checked;
                ForgeChanges.merge(next);
            }));
        }
    }

    private void refuse(Effect request, World after) {
        if (request instanceof OpenPr open) {
            moment.send(BAD_FORGE, "refuses the push", new PrRejected(now, open.commit(), "no"), after);
        } else if (request instanceof MergeBase merge) {
            moment.send(BAD_FORGE, "refuses the base merge", new PrRejected(now, merge.commit(), "no"), after);
        } else if (request instanceof Preflight) {
            moment.send(BAD_FORGE, "fails the preflight", new PreflightEnded(now, Optional.of("no")), after);
        } else if (request instanceof Inspect inspect) {
            PullRequest pr = find(after, inspect.number());
            moment.send(
                    BAD_FORGE,
                    "refuses the inspection",
                    new RequestRejected(now, RequestRejected.Awaited.INSPECTION, "no"),
                    after);
            moment.send(BAD_FORGE, "finds a protected path", inspected(pr, new Size(1, List.of("ci")), after), after);
            moment.send(
                    BAD_FORGE,
                    "finds a huge change",
                    inspected(pr, new Size(Integer.MAX_VALUE, List.of()), after),
                    after);
        } else if (request instanceof Merge merge) {
            moment.send(BAD_FORGE, "doesn't merge", new MergeAnswered(now, Optional.of("no")), after);
            moment.send(BAD_FORGE, "is rate-limited", new MergeAnswered(now, Optional.of("later"), true), after);
            if (!merge.vetted()) {
                moment.send(BAD_FORGE, "a host's gate takes its time, and agrees", new MergeVetted(now), after);
            }
            moment.send(BAD_FORGE, "a host's gate objects", new MergeVetoed(now, "freeze", "no"), after);
        }
    }

    private static void dequeue(World world) {
        world.forgeQueue = world.forgeQueue.subList(1, world.forgeQueue.size());
    }
}
