package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Actors.BAD_FORGE;
import static dev.sluice.verify.internal.Actors.FORGE;
import static dev.sluice.verify.internal.Actors.PERSON;

import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.PullRequest.State;
import dev.sluice.verify.internal.ActionList.Prelude;
import dev.sluice.verify.internal.Footing.Health;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** What can become of a pull request without Sluice. */
final class ForgeChanges {
    static final String MERGE_READY = Policy.defaults().labelPrefix() + ":merge-ready";

    static final List<Check> GREEN = List.of(new Check("build", Check.State.PASSED));
    static final List<Check> RED = List.of(new Check("build", Check.State.FAILED));
    private static final List<Check> SKIPPED = List.of(new Check("build", Check.State.SKIPPED));
    static final List<Check> RUNNING = List.of(new Check("build", Check.State.PENDING));

    private final ActionList<?, ?> moment;
    private final List<Prelude> changes = new ArrayList<>();

    private ForgeChanges(ActionList<?, ?> moment) {
        this.moment = moment;
    }

    /** No change, and the changes to the branch and to whether the pull request is open. Any request may meet these. */
    static List<Prelude> toBranch(ActionList<?, ?> moment) {
        ForgeChanges forge = new ForgeChanges(moment);
        forge.changes.add(moment.nothing());
        if (moment.allows(Trouble.PULL_REQUESTS)) {
            forge.people();
        }
        forge.movingBase();
        return forge.changes;
    }

    /** The changes that only a read meets. */
    static List<Prelude> toStanding(ActionList<?, ?> moment) {
        ForgeChanges forge = new ForgeChanges(moment);
        if (moment.world.prIs(State.OPEN)) {
            PullRequest pr = moment.world.pr();
            forge.checks(pr);
            forge.base(pr);
            forge.reviewers(pr);
            forge.tampering(pr);
            forge.changes.addAll(QueueChanges.of(moment));
        }
        return forge.changes;
    }

    /** The pull request shows a new commit, for which everything is worked out afresh. */
    static void show(ActionList<?, ?> moment, World world, String head) {
        world.editPr(pr -> pr.head(head)
                .checks(List.of())
                .mergeability(Mergeability.MERGEABLE)
                .obstacle(Optional.empty()));
        QueueChanges.pushedTo(world);
        runChecks(moment, world);
        world.firstRun = !world.checked;
    }

    static void runChecks(ActionList<?, ?> moment, World world) {
        world.firstRun = false;
        world.editPr(pr -> pr.checks(moment.includes(Trouble.CHECKS) ? RUNNING : deserved(world)));
    }

    private static List<Check> deserved(World world) {
        return world.footing.held() == Health.GREEN ? GREEN : RED;
    }

    static void merge(World world) {
        world.editPr(pr -> pr.state(State.MERGED).mergeCommit("merge"));
    }

    private void people() {
        if (moment.world.prIs(State.CLOSED)) {
            edit(PERSON, "reopens the PR", pr -> pr.state(State.OPEN));
            change("reopens and merges the PR", ForgeChanges::merge);
        } else if (moment.world.prIs(State.OPEN)) {
            change("merges the PR", ForgeChanges::merge);
            edit(PERSON, "closes the PR", pr -> pr.state(State.CLOSED));
            change("pushes", world -> push(moment, world));
            change("pushes and merges", world -> {
                push(moment, world);
                merge(world);
            });
        }
    }

    /** A person pushes a commit. */
    static void push(ActionList<?, ?> moment, World world) {
        String commit = world.newId();
        world.foreign = commit;
        show(moment, world, commit);
    }

    /** Nothing shows that the base has moved until something looks at it, so only such a request meets that. */
    private void movingBase() {
        Effect request = moment.world.forgeQueue.isEmpty() ? null : moment.world.forgeQueue.get(0);
        boolean looks = request instanceof Inspect || request instanceof Merge || request instanceof MergeBase;
        if (looks && moment.world.prIs(State.OPEN)) {
            changes.addAll(ofTheBase(moment));
        }
    }

    /** What others can do to the base. Only a person mends a red one. */
    static List<Prelude> ofTheBase(ActionList<?, ?> moment) {
        if (!moment.allows(Trouble.MOVING_BASE)) {
            return List.of();
        }
        Footing footing = moment.world.footing;
        BiFunction<String, Footing, Prelude> to = (label, next) -> moment.prelude(
                next.tip() == Health.GREEN && footing.tip() == Health.RED ? PERSON : BAD_FORGE,
                label,
                world -> world.footing = next);

        Prelude moves = to.apply("the base moves on", footing.moved(footing.tip()));
        return footing.tip() == Health.RED
                ? List.of(
                        moves,
                        to.apply("mends the base", footing.moved(Health.GREEN)),
                        to.apply("mends what the base's CI needs", footing.recovered()))
                : List.of(
                        moves,
                        to.apply("a change that clashes is merged", footing.moved(Health.CLASH)),
                        to.apply("the base goes red", footing.moved(Health.RED)));
    }

    private void checks(PullRequest pr) {
        if (!moment.includes(Trouble.CHECKS)) {
            return;
        }
        if (pr.checks().equals(RUNNING)) {
            List<Check> result = deserved(moment.world);
            edit(FORGE, result.equals(GREEN) ? "CI passes" : "CI fails", next -> next.checks(result));
            if (result.equals(GREEN)) {
                edit(BAD_FORGE, "CI fails", next -> next.checks(RED));
            }
            if (moment.allows(Trouble.REFUSALS)) {
                edit(BAD_FORGE, "CI is skipped", next -> next.checks(SKIPPED));
                if (result.equals(GREEN)) {
                    edit(
                            BAD_FORGE,
                            "CI passes, with a check that no later head gets",
                            next -> next.checks(GREEN).addChecks(new Check("once", Check.State.PASSED)));
                }
            }
        } else {
            change("runs CI again", world -> runChecks(moment, world));
        }
    }

    private void base(PullRequest pr) {
        if (!moment.allows(Trouble.BASE_CHANGES)) {
            return;
        }
        if (pr.mergeability() == Mergeability.MERGEABLE) {
            edit(BAD_FORGE, "the base now conflicts", next -> next.mergeability(Mergeability.CONFLICTING));
            changes.add(moment.prelude(BAD_FORGE, "the PR falls behind, and protection objects", world -> {
                world.footing = world.footing.moved(world.footing.tip());
                world.editPr(next -> next.mergeability(Mergeability.BEHIND));
            }));
            edit(
                    BAD_FORGE,
                    "protection wants a thread resolved",
                    next -> next.mergeability(Mergeability.BLOCKED).obstacle("a thread"));
            edit(BAD_FORGE, "protection wants an approval", next -> next.mergeability(Mergeability.BLOCKED));
        } else if (pr.mergeability() == Mergeability.BLOCKED) {
            edit(
                    PERSON,
                    "satisfies protection",
                    next -> next.mergeability(Mergeability.MERGEABLE).obstacle(Optional.empty()));
        }
    }

    private void reviewers(PullRequest pr) {
        if (!moment.allows(Trouble.REQUESTS)) {
            return;
        }
        change(
                "requests changes",
                world -> world.editPr(
                        next -> next.changeRequests(List.of(new ChangeRequest(world.newId(), "reviewer", "")))));
        if (!pr.changeRequests().isEmpty()) {
            edit(PERSON, "withdraws the request for changes", next -> next.changeRequests(List.of()));
        }
    }

    private void tampering(PullRequest pr) {
        if (!moment.allows(Trouble.TAMPERING)) {
            return;
        }
        edit(PERSON, pr.draft() ? "marks the PR ready" : "makes the PR a draft", next -> next.draft(!pr.draft()));
        if (!pr.labels().isEmpty()) {
            edit(PERSON, "removes the label", next -> next.labels(List.of()));
        }
    }

    private void edit(String actor, String label, UnaryOperator<PullRequest.Builder> edit) {
        changes.add(moment.prelude(actor, label, world -> world.editPr(edit)));
    }

    private void change(String label, Consumer<World> change) {
        changes.add(moment.prelude(PERSON, label, change));
    }
}
