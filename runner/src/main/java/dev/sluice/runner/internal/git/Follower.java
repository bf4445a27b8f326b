package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A worker's side of a job: keeps its clone in step with the engine's. It reads the repository, and never writes to it. */
public final class Follower {
    /** The worker's copy of the repository may have a few commits that the engine's lacks. */
    private static final int NEWEST_OFFERED = 20;

    private final Store store;
    private final Remote remote;
    private final Worktrees worktrees;

    Follower(Store store, Remote remote, Worktrees worktrees) {
        this.worktrees = worktrees;
        this.store = store;
        this.remote = remote;
    }

    /** Fetches the base and the tags, and returns commits that need no sending, among them those of the wanted that are here. */
    public List<String> fetch(String branch, List<String> wanted) {
        store.settings().mend();
        String base = remote.base();
        // A pattern may match nothing. The engine then sends the base itself.
        String refspec = "+refs/heads/" + base + "*:" + RefKind.UPSTREAM.of(base) + "*";
        store.connection()
                .checked(
                        store.locks().holding(".fetch", () -> store.connection().fetch(List.of(refspec))));

        List<String> here = new Packs(store).present(wanted);
        if (here.containsAll(wanted)) {
            return here;
        }
        Stream<String> upstream = store.get(RefKind.UPSTREAM, base).stream()
                .flatMap(
                        tip -> store
                                .git()
                                .lines("rev-list", "--first-parent", "--max-count=" + NEWEST_OFFERED, tip, "--")
                                .stream());
        return Stream.of(
                        here.stream(),
                        upstream,
                        remote.fetchedBaseTip().stream(),
                        store.get(RefKind.TIP, branch).stream())
                .flatMap(commits -> commits)
                .distinct()
                .toList();
    }

    /** Puts the base where the engine has it. The commits must be here. */
    public void followBase(BranchState state) {
        store.locks().run(".fetch", () -> {
            Path record = store.folder().resolve("sluice-last-rewrite");
            boolean isSameHistory = Disk.read(record).orElse("").equals(state.lastRewrite());
            // Orders may overtake each other, and an earlier one mustn't take the base back under a job.
            String tip = remote.fetchedBaseTip()
                    .filter(known -> isSameHistory && store.isAncestor(state.baseTip(), known))
                    .orElse(state.baseTip());
            Rewrites rewrites = remote.rewrites();
            state.dropped().stream()
                    .filter(commit -> rewrites.past()
                            .filter(past -> store.isAncestor(commit, past))
                            .isEmpty())
                    .forEach(rewrites::noteDropped);
            rewrites.note(state.base(), tip);
            store.set(RefKind.FETCHED, state.base(), tip);
            store.settings().trust(tip);
            if (!isSameHistory) {
                Disk.replace(record, state.lastRewrite());
            }
        });
    }

    /** The engine's check can't know a plain copy of a file that only a worker can decrypt. */
    public void requireSameFilters(BranchState state) {
        Set<String> own = store.filters().own();
        if (!own.equals(state.filters())) {
            throw store.settings()
                    .needsMending("git runs the filters %s, but the engine's runs %s. Set up the same on both"
                            .formatted(own, new TreeSet<>(state.filters())));
        }
    }

    /** Puts the branch where the engine has it. */
    public void followBranch(String branch, BranchState state) {
        store.locks().run(GitNames.file(branch), () -> {
            store.set(RefKind.TIP, branch, GitNames.commit(state.start()));
            Map.of(RefKind.SHARED, state.shared(), RefKind.FETCHED, state.fetched(), RefKind.APPROVED, state.approved())
                    .forEach((kind, commit) ->
                            commit.ifPresentOrElse(id -> store.set(kind, branch, id), () -> store.clear(kind, branch)));
        });
    }

    /** Has the branch's worktree moved aside, rather than cleaned, when it is next wanted. */
    public void keepWorktree(String branch) {
        worktrees.of(branch).write(Worktree.Note.UNKEPT, List.of("the change was too large to send"));
    }

    /** The base's tip as the engine last told it, which a job may have merged. */
    public String baseTip() {
        return remote.baseTip();
    }
}
