package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Change;
import dev.sluice.runner.internal.git.Branches.BaseMerge;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A {@link Clone}'s branches as the engine works on them: pushing, merging the base, measuring and retiring. */
record CloneBranches(Store store, Remote remote, Worktrees worktrees, BranchTurns turns, Diffs diffs)
        implements Branches {
    @Override
    public boolean awaitsFirstPush(String branch) {
        return new CommonName(store, branch).awaitsFirstPush();
    }

    @Override
    public boolean isPersons(String branch) {
        if (!awaitsFirstPush(branch)) {
            return false;
        }
        store.settings().mend();
        return new CommonName(store, branch).isPersons(remote.fetch(branch));
    }

    @Override
    public String base() {
        store.settings().mend();
        return remote.currentBase();
    }

    @Override
    public String publish(String branch, String commit) {
        return turns.changing(branch, () -> turns.branch(branch).publish(commit));
    }

    @Override
    public void approve(String branch, String commit) {
        turns.change(branch, () -> store.set(RefKind.APPROVED, branch, store.known(commit)));
    }

    @Override
    public BaseMerge mergeBase(String branch, String commit) {
        return turns.changing(branch, () -> turns.branch(branch).mergeBase(commit));
    }

    @Override
    public String fetchBase() {
        store.settings().mend();
        return remote.fetch(remote.base()).base();
    }

    @Override
    public String forkPoint(String branch, String commit, String baseTip) {
        store.settings().mend();
        if (!store.has(GitNames.commit(commit))) {
            remote.fetch(branch);
        }
        // A commit that holds the base's tip and also what was dropped after it must not pass for up to date.
        Optional<String> fork = remote.isStranded(store.known(commit))
                ? store.recall().mergeBases(commit, remote.formerBaseTips()).stream()
                        .filter(former -> !store.isAncestor(former, baseTip))
                        .findFirst()
                : store.forkPoint(baseTip, List.of(commit));
        return fork.orElse(commit);
    }

    @Override
    public List<String> before(String baseCommit, int most) {
        String commit = GitNames.commit(baseCommit);
        return store.git().lines("rev-list", "--first-parent", "--skip=1", "--max-count=" + most, commit, "--");
    }

    @Override
    public Map<String, String> stranded(Map<String, String> heads) {
        fetchBase();
        Map<String, String> reasons = new HashMap<>();
        if (remote.rewrites().past().isPresent()) {
            heads.forEach((branch, commit) -> {
                if (!store.has(GitNames.commit(commit))) {
                    remote.fetch(branch);
                }
                if (store.has(commit) && remote.isStranded(commit)) {
                    reasons.put(branch, String.valueOf(refusal(branch, commit).getMessage()));
                }
            });
        }
        return reasons;
    }

    @Override
    public Change measure(String branch, String commit) {
        store.settings().mend();
        Remote.Tips fetched = remote.fetchAfresh(branch);
        if (remote.isStranded(store.known(commit))) {
            throw refusal(branch, commit);
        }
        return turns.branch(branch).measure(commit, fetched.base());
    }

    @Override
    public void diff(String branch, OutputStream patch) {
        Optional<String> tip = store.get(RefKind.TIP, branch).or(() -> store.get(RefKind.RETIRED, branch));
        if (tip.isPresent()) {
            store.settings().mend();
            String baseTip = remote.baseTip();
            String against = store.get(RefKind.PUSHED_AGAINST, branch)
                    .filter(earlier -> store.get(RefKind.SHARED, branch)
                            .or(() -> store.get(RefKind.RETIRED, branch))
                            .equals(tip))
                    .filter(earlier -> store.isAncestor(tip.get(), baseTip))
                    .orElse(baseTip);
            Patch.shown(store, against, remote.rewrites().rejoined(tip.get(), against))
                    .write(store, patch);
        }
    }

    @Override
    public void dropWorktree(String branch) {
        store.locks().run(GitNames.file(branch), () -> worktrees.remove(branch));
    }

    @Override
    public void retire(String branch) {
        turns.change(branch, () -> {
            worktrees.remove(branch);
            turns.branch(branch).retire();
        });
        store.tidy();
    }

    @Override
    public void checkAccess() {
        store.settings().mend();
        remote.rehearsePush(remote.fetchAfresh(remote.base()).base());
        new Rehearsal(store, remote).run();
    }

    @Override
    public List<String> warnings() {
        store.settings().mend();
        return new Rehearsal(store, remote).warnings();
    }

    private ServiceException refusal(String branch, String commit) {
        return turns.changing(branch, () -> turns.branch(branch).refuseStranded(commit, remote.fetch(branch)));
    }
}
