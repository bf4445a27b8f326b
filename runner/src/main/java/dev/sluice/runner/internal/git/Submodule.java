package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.workflow.internal.Prose;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One submodule of a worktree. It has a store and a worktree of its own, like the project, so that its LFS files and its own
 * submodules are checked out, and git is never run on a folder whose settings an agent wrote.
 */
final class Submodule {
    private static final List<String> PUBLISHED = List.of("refs/remotes/origin", "refs/tags");

    /** HEAD is asked for by a pattern, since a repository need not have one. */
    private static final List<String> BRANCHES =
            List.of("+refs/heads/*:refs/remotes/origin/*", "+HEAD*:refs/remotes/origin/HEAD*");

    private final Store store;
    private final String path;
    private final boolean ignoresUntracked;
    private final Worktree worktree;

    Submodule(Store store, String path, boolean ignoresUntracked, Path folder, Path records) {
        this.store = store;
        this.path = path;
        this.ignoresUntracked = ignoresUntracked;
        // A job can't read the store's refs, so a fetch finds those that the checkout was given.
        Map<String, String> settings = Map.of(
                "remote.origin.url", ".",
                "remote.origin.pushurl", "/dev/null",
                "protocol.file.allow", "always",
                "remote.origin.fetch", "+refs/remotes/origin/*:refs/remotes/origin/*");
        this.worktree = Worktree.ofSubmodule(
                store, commit -> new Worktree.RefView(commit, commit, Map.of(), PUBLISHED, settings), folder, records);
    }

    Worktree worktree() {
        return worktree;
    }

    /** A new worktree gets the newest branches and tags too, so that the agent can move the submodule to one. */
    void checkOut(String commit) {
        store.settings().mend();
        try {
            if (!worktree.exists() || !store.has(commit)) {
                fetchBranches();
            }
            if (!store.has(commit)) {
                fetchPinned(commit);
            }
            store.settings().trust(commit);
            worktree.reset(commit);
        } catch (ServiceException e) {
            throw new ServiceException(
                    e.kind(), "the submodule " + path + " can't be checked out: " + e.getMessage(), e);
        }
    }

    private void fetchPinned(String commit) {
        GitResult result = fetch(List.of(commit + ":refs/sluice/pinned/" + commit));
        if (result.error().matches("(?s).*(not our ref|unadvertised object|couldn't find remote ref).*")) {
            throw store.settings()
                    .needsMending(store.connection().address() + " has no commit " + commit + ": push it there");
        }
        store.connection().checked(result);
    }

    private void fetchBranches() {
        store.connection().checked(fetch(BRANCHES));
    }

    private GitResult fetch(List<String> refspecs) {
        return store.locks().holding(".fetch", () -> store.connection().fetch(refspecs));
    }

    /**
     * The commit to pin, given the one that was checked out and the one in the agent's index. An agent may move a submodule
     * to any commit that its repository has. All else that it did there is reported, since Sluice pushes to no submodule.
     */
    String settle(String checkedOut, String staged, Consumer<String> unkept) {
        store.settings().mend();
        AgentRepository agent = worktree.agentRepository();
        agent.worktreesOutside().forEach(lost -> unkept.accept("in the submodule " + path + ", " + lost));
        String head = agent.refs().head().orElse(checkedOut);
        if (!Stream.concat(Stream.of(head, staged), agent.tips().values().stream())
                .allMatch(commit -> commit.equals(checkedOut) || isPublished(commit))) {
            unkept.accept(lacksCommit(path));
            return checkedOut;
        }
        if (Disk.children(worktree.folder()).isEmpty()) {
            return staged;
        }
        StoredFiles files = worktree.snapshot(checkedOut, List::of);
        files.unkept().forEach(change -> unkept.accept("in the submodule " + path + ", " + change));
        List<String> changes = changes(head, files);
        if (changes.isEmpty()) {
            return head.equals(checkedOut) ? staged : head;
        }
        // If a hook moved the submodule, its files less the hook's edits are the pinned ones.
        if (!changes(checkedOut, files).isEmpty()) {
            unkept.accept(hasChanges(path, changes));
        }
        return checkedOut;
    }

    static String lacksCommit(String path) {
        return "the submodule " + path
                + " has a commit that its own repository lacks, and Sluice pushes to no submodule";
    }

    static String hasChanges(String path, List<String> files) {
        return "the submodule " + path + " has changes that no commit of this repository can hold: "
                + Prose.line(String.join(", ", files), 300);
    }

    private List<String> changes(String commit, StoredFiles files) {
        return store.differences(commit, files.tree()).stream()
                .filter(change -> change.before().exists() || !ignoresUntracked)
                .map(Difference::path)
                .toList();
    }

    /** On a branch or tag, as fetched now. A forge would serve a stranger's fork by id too, so being fetchable proves nothing. */
    boolean isPublished(String commit) {
        store.settings().mend();
        fetchBranches();
        return store.has(commit)
                && store.git()
                        .run("rev-list", "-1", commit, "--not", "--remotes=origin", "--tags", "--")
                        .isEmpty();
    }
}
