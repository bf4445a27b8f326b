package dev.sluice.runner.simulation;

import dev.sluice.port.Check;
import dev.sluice.port.Forge;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.PullRequest.State;
import dev.sluice.port.ServiceException;
import dev.sluice.workflow.Column;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A forge whose reads may lag, and whose protection stops only conflicts and missing approvals. */
final class SimulatedForge implements Forge {
    private final Scene scene;
    private final Team team;
    private final Wire wire;
    private final List<Pull> pulls = new ArrayList<>();

    /** Whether a merge moves the card to Done, as a board's own automation does. */
    private final boolean mergeMovesCard;

    SimulatedForge(Scene scene, Team team) {
        this.scene = scene;
        this.team = team;
        this.wire = new Wire(scene);
        this.mergeMovesCard = scene.dice.chance(0.2);
    }

    /** Has every open pull request show the current branches, base and checks. */
    void refresh() {
        pulls.stream().filter(Pull::isOpen).forEach(pull -> pull.publish(scene.time));
    }

    /** The branch has a new tip. */
    void pushedTo(Pull pull) {
        if (team.dismissesApprovals) {
            askForApproval(pull);
        }
        team.queue.remove(pull, "it was pushed to");
        pull.publish(scene.time);
    }

    void squash(Pull pull) {
        pull.state = State.MERGED;
        pull.queueEntry = 0;
        pull.mergedAt = scene.time.stamp();
        pull.mergeCommit = Optional.of(Base.id(team.base.tip() + 1));
        pull.publish(scene.time);
        team.base.merge(pull.item, pull.head);
        if (mergeMovesCard && pull.item.presence() == Item.Presence.PRESENT) {
            scene.note(pull.item.key, "automation: move to DONE");
            pull.item.referee.personMoves(Column.DONE);
            team.board.put(pull.item, Column.DONE, Item.Presence.PRESENT);
        }
    }

    @Override
    public List<String> diagnose() {
        return wire.read(List::of);
    }

    @Override
    public List<PullRequest> onBranch(String branch) {
        return wire.read(() -> team.item(branch).pulls.stream()
                .map(pull -> pull.shown.latest())
                .toList());
    }

    @Override
    public PullRequest open(Proposal proposal) {
        Item item = team.item(proposal.branch());
        wire.mayReject(item.key);
        return wire.write(item.key, proposal.draft() ? "open a draft" : "open a PR", () -> {
            if (proposal.updates().isPresent()
                    && !pull(proposal.updates().getAsLong()).isOpen()) {
                return pull(proposal.updates().getAsLong()).shown.latest();
            }
            if (item.remote == null) {
                throw new ServiceException(ServiceException.Kind.REJECTED, "no such branch");
            }
            item.referee.sluiceProposes(proposal.draft());
            Pull pull = item.openPull().orElseGet(() -> create(item));
            pull.draft = proposal.draft();
            return pull.publish(scene.time);
        });
    }

    @Override
    public List<PullRequest> read(Set<Long> numbers) {
        return wire.read(() -> {
            Instant time = History.readTime(scene);
            return numbers.stream()
                    .filter(number -> number <= pulls.size())
                    .map(number -> pull(number).shown.at(time))
                    .toList();
        });
    }

    @Override
    public void comment(long number, UUID commentId, String text) {
        Item item = pull(number).item;
        wire.writeOrQueue(
                item.key, "comment on the PR", () -> {}, () -> item.prComments.putIfAbsent(commentId, text) == null);
    }

    @Override
    public void addLabel(long number, String label) {
        change(pull(number), "add " + label, pull -> pull.labels.add(label));
    }

    @Override
    public void removeLabel(long number, String label) {
        change(pull(number), "remove " + label, pull -> pull.labels.remove(label));
    }

    @Override
    public void merge(long number, String head, String title, String body) {
        merge(pull(number), head, () -> true);
    }

    @Override
    public void merge(long number, String head, String baseTip, String title, String body) {
        merge(pull(number), head, () -> !team.pinsBase || baseTip.equals(Base.id(team.base.tip())));
    }

    @Override
    public void enqueue(long number, String head) {
        Pull pull = pull(number);
        submit(pull, "enqueue", head, () -> team.hasQueue, () -> team.queue.add(pull));
    }

    @Override
    public void dequeue(long number) {
        change(pull(number), "dequeue", pull -> team.queue.remove(pull, "Sluice took it out"));
    }

    /** As the port demands, no later read shows the run that was replaced. */
    @Override
    public void rerunChecks(long number, String head) {
        change(pull(number), "rerun the checks of " + head, pull -> {
            pull.item.referee.blame.sluiceReruns(team.repository.commit(head));
            if (pull.head.id.equals(head) && pull.head.ci == Check.State.FAILED) {
                team.ci.run(pull.item, pull.head);
            }
            pull.publish(scene.time);
            pull.shown.forgetThePast();
        });
    }

    @Override
    public List<Check> baseChecks(String base, String commit) {
        return wire.read(() -> SimulatedCi.shown(team.base.version(commit).ci, true));
    }

    @Override
    public void deleteBranch(String branch, String head) {
        Item item = team.item(branch);
        wire.write(item.key, "delete the branch", () -> {
            if (item.remote != null
                    && item.remote.id.equals(head)
                    && item.openPull().isEmpty()) {
                item.remote = null;
            }
            return true;
        });
    }

    private void merge(Pull pull, String head, BooleanSupplier baseFits) {
        if (scene.dice.chance(0.3) && scene.weather.strikes(Fault.MOVING_BASE)) {
            team.base.advance();
        }
        submit(pull, "merge", head, () -> !team.hasQueue && baseFits.getAsBoolean(), () -> {
            pull.item.referee.train.mergeLands(pull.head);
            squash(pull);
        });
    }

    private void submit(Pull pull, String what, String head, BooleanSupplier allowed, Runnable accept) {
        Item item = pull.item;
        wire.mayReject(item.key);
        wire.writeOrQueue(
                item.key, what + " " + head, () -> item.referee.sluiceMerges(team.repository.commit(head)), () -> {
                    if (!pull.isOpen()
                            || !pull.head.id.equals(head)
                            || pull.mergeability() != Mergeability.MERGEABLE
                            || !allowed.getAsBoolean()) {
                        throw new ServiceException(ServiceException.Kind.REJECTED, "not mergeable");
                    }
                    accept.run();
                    return true;
                });
    }

    private Pull create(Item item) {
        item.referee.sluiceCreatesPr();
        Pull pull = new Pull(pulls.size() + 1L, item, scene.time.now().truncatedTo(ChronoUnit.SECONDS));
        if (team.dismissesApprovals) {
            askForApproval(pull);
        } else {
            pull.awaitsApproval = scene.dice.chance(0.05);
        }
        pulls.add(pull);
        item.pulls.add(pull);
        return pull;
    }

    /** Such a team's reviewers mostly answer without being asked twice. */
    private void askForApproval(Pull pull) {
        pull.awaitsApproval = true;
        if (scene.dice.chance(0.8)) {
            scene.time.after(scene.dice.seconds(10, 400), () -> {
                scene.note(pull.item.key, "reviewer: approve");
                pull.awaitsApproval = false;
                pull.publish(scene.time);
            });
        }
    }

    private void change(Pull pull, String what, Consumer<Pull> change) {
        wire.write(pull.item.key, what, () -> {
            change.accept(pull);
            return pull.publish(scene.time);
        });
    }

    private Pull pull(long number) {
        return pulls.get((int) number - 1);
    }
}
