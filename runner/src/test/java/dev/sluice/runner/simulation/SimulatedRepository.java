package dev.sluice.runner.simulation;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.git.Branches.BaseMerge;
import dev.sluice.runner.internal.git.Diffs;
import dev.sluice.runner.simulation.Commit.Kind;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Git, as far as the engine can tell: a graph of commits, and each branch's two tips. */
final class SimulatedRepository implements Branches {
    private final Scene scene;
    private final Team team;
    private final Map<String, Commit> commits = new HashMap<>();
    final Wire wire;

    SimulatedRepository(Scene scene, Team team) {
        this.scene = scene;
        this.team = team;
        this.wire = new Wire(scene);
    }

    Commit commit(String id) {
        return commits.get(id);
    }

    Commit add(Kind kind, int base, Commit... parents) {
        Commit commit = new Commit("c" + commits.size(), kind, base, List.of(parents));
        commits.put(commit.id, commit);
        return commit;
    }

    /** Puts a commit on the repository's branch, where CI runs on it. */
    void push(Item item, Commit commit) {
        item.remote = commit;
        team.ci.pushed(item, commit);
        item.openPull().filter(pull -> pull.head != commit).ifPresent(team.forge::pushedTo);
    }

    /** Fetches, and takes in what people pushed. A branch that was left at a merged head starts again. */
    Commit refresh(Item item, Set<String> mergedHeads) {
        if (item.remote != null
                && mergedHeads.contains(item.remote.id)
                && item.openPull().isEmpty()) {
            item.remote = null;
        }
        if (item.local == null || item.local.kind == Kind.BASE || mergedHeads.contains(item.local.id)) {
            item.local = item.remote == null ? add(Kind.BASE, team.base.tip()) : item.remote;
        }
        if (item.remote != null && !item.local.holds(item.remote)) {
            item.local = item.remote.holds(item.local)
                    ? item.remote
                    : add(Kind.PUSHED, Math.max(item.local.base, item.remote.base), item.local, item.remote);
        }
        return item.local;
    }

    @Override
    public String base() {
        return "main";
    }

    @Override
    public String publish(String branch, String commit) {
        Item item = team.item(branch);
        return wire.write(item.key, "push " + commit, () -> {
            Commit tip = refresh(item, Set.of());
            if (tip.id.equals(commit)) {
                item.referee.barrier.sluiceAsksToPush(tip);
                if (tip.bar != null) {
                    throw new ServiceException(ServiceException.Kind.REJECTED, "the check bars it");
                }
                item.referee.sluicePushes(tip);
                push(item, tip);
            }
            return tip.id;
        });
    }

    @Override
    public Change measure(String branch, String commit) {
        return wire.read(() -> new Change(10, commit(commit).protectedPaths()));
    }

    @Override
    public String fetchBase() {
        return wire.read(() -> {
            team.base.version(team.base.tip()).fetchedAt = scene.time.stamp();
            return Base.id(team.base.tip());
        });
    }

    /** CI runs on every commit of this base, so none that came before has anything to add. */
    @Override
    public List<String> before(String baseCommit, int most) {
        return List.of();
    }

    @Override
    public String forkPoint(String branch, String commit, String baseTip) {
        return team.base.version(baseTip).number < commit(commit).base ? baseTip : Base.id(commit(commit).base);
    }

    @Override
    public BaseMerge mergeBase(String branch, String commit) {
        Item item = team.item(branch);
        wire.mayReject(item.key);
        return wire.write(item.key, "merge the base into " + commit, () -> {
            Commit tip = refresh(item, Set.of());
            boolean mergedBefore =
                    tip.kind == Kind.CLEAN_BASE_MERGE && tip.parents.get(0).id.equals(commit);
            if (!mergedBefore && !tip.id.equals(commit)) {
                return new BaseMerge(false, tip.id, List.of());
            }
            if (!mergedBefore && tip.base < item.conflictsFrom) {
                return new BaseMerge(false, tip.id, List.of("shared.txt"));
            }
            if (!mergedBefore && tip.base < team.base.tip()) {
                item.local = add(Kind.CLEAN_BASE_MERGE, team.base.tip(), tip);
                item.referee.train.sluiceUpdates(tip, item.local);
                if (scene.weather.strikes(Fault.MOVING_BASE)) {
                    scene.time.after(scene.dice.seconds(0, 60), team.base::advance);
                }
            }
            item.referee.blame.sluicePushes(item.local);
            push(item, item.local);
            return new BaseMerge(true, item.local.id, List.of());
        });
    }

    @Override
    public void approve(String branch, String commit) {
        Item item = team.item(branch);
        wire.write(item.key, "approve " + commit, () -> {
            Commit approved = commit(commit);

            if (approved.bar != Commit.Bar.SECRET_VALUE) {
                approved.bar = null;
            }
            return true;
        });
    }

    @Override
    public void dropWorktree(String branch) {
        throw new UnsupportedOperationException("the engine drops worktrees through its jobs");
    }

    @Override
    public void retire(String branch) {
        throw new UnsupportedOperationException("the engine retires branches through its jobs");
    }

    @Override
    public Diffs diffs() {
        throw new UnsupportedOperationException("nobody reviews a simulated repository");
    }

    @Override
    public void diff(String branch, OutputStream patch) {
        throw new UnsupportedOperationException("the engine shows no patches");
    }

    @Override
    public void checkAccess() {
        throw new UnsupportedOperationException("only the doctor checks access");
    }
}
