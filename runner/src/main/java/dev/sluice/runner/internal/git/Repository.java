package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a forge does to the project's repository, carried out through the clone. */
public final class Repository {
    private final Store store;
    private final Remote remote;

    Repository(Store store, Remote remote) {
        this.store = store;
        this.remote = remote;
    }

    /** The same for the usual ways of spelling one repository's address. It holds no login. */
    public static String identify(String repo) {
        return RemoteUrl.of(repo.strip(), Optional::empty).identity();
    }

    /** Each branch's tip, without fetching. */
    public Map<String, String> heads() {
        store.settings().mend();
        return store.connection().heads();
    }

    /** The project's base as it is now, its tip, and the tip of a branch, which may be gone. */
    public record Tips(String baseName, String base, Optional<String> head) {}

    public Tips fetch(String branch) {
        store.settings().mend();
        Remote.Tips fetched = remote.fetchAfresh(branch);
        return new Tips(remote.base(), fetched.base(), fetched.branch());
    }

    /** The base's name as last known, without asking the repository. */
    public String baseName() {
        return remote.base();
    }

    /** Whether the commit would bring commits of a former base with it. */
    public boolean isStranded(String commit) {
        return remote.isStranded(commit);
    }

    public boolean holds(String tip, String commit) {
        return store.has(commit) && store.isAncestor(commit, tip);
    }

    /** Whether all that {@code head} took from one base is in another too, so that it would bring only its own work there. */
    public boolean fitsBoth(String head, String oldBaseTip, String newBaseTip) {
        return store.has(oldBaseTip)
                && store.forkPoint(oldBaseTip, List.of(head))
                        .filter(fork -> store.isAncestor(fork, newBaseTip))
                        .isPresent();
    }

    /** The commit with which {@code head} entered a base that holds it. */
    public String entry(String baseTip, String head) {
        List<String> later = store.git()
                .lines("rev-list", "--reverse", "--first-parent", "--ancestry-path", head + ".." + baseTip, "--");
        return later.isEmpty() || store.parents(later.get(0)).get(0).equals(head) ? head : later.get(0);
    }

    public boolean conflict(String baseTip, String head) {
        return store.forkPoint(baseTip, List.of(head)).isEmpty()
                || !store.merge(baseTip, head).clean();
    }

    /**
     * Whether each head conflicts with a base that has moved on, at a cost that hardly depends on how many there are. A
     * head is left out if it needs a closer look: the move may have merged it, or the base was rewritten.
     *
     * @param knownMerges commits that each merged some other branch
     */
    public Map<String, Boolean> conflictsAfter(String from, String to, Set<String> heads, Set<String> knownMerges) {
        return new BaseMove(store, from, to).conflicts(heads, knownMerges);
    }

    /** The merge commits and the heads of the project's other pull requests. */
    public record Others(Set<String> merges, Set<String> heads) {}

    /** The commit after {@code since} with which a person squashed, rebased or picked the whole of a head's change. */
    public Optional<String> handMerge(String branch, String head, String since, String baseTip, Others others) {
        return new HandMerge(store, branch, head).find(since, baseTip, others);
    }

    /** The commit that Sluice last shared with a branch, if it came after {@code head}, as it can once a backup is restored. */
    public Optional<String> laterHead(String branch, String head) {
        return store.get(RefKind.SHARED, branch)
                .or(() -> store.get(RefKind.RETIRED, branch))
                .filter(later -> !later.equals(head) && holds(later, head));
    }

    /** Whether merging the head would leave the base's files as they are. */
    public boolean addsNothing(String baseTip, String head) {
        return !conflict(baseTip, head)
                && !store.differ(store.merge(baseTip, head).tree(), baseTip);
    }

    /** Makes, in the clone only, the one commit that adds a branch's change to the base. */
    public String squash(String baseTip, String head, String message) {
        Store.Merge merge = store.merge(baseTip, head);
        if (!merge.clean()) {
            throw ServiceException.rejected("it conflicts with the base in " + String.join(", ", merge.conflicts()));
        }
        return store.commit(merge.tree(), List.of(baseTip), message);
    }

    /**
     * Fast-forwards a branch, and the working tree in which it is checked out. False if it is no longer at {@code from}:
     * a plain fast-forward would also take a branch that was just set back, and return the commits that were removed.
     */
    public boolean advance(String branch, String from, String commit) {
        return workingTreeOn(branch)
                .map(folder -> fastForward(folder, from, commit))
                .orElseGet(() -> remote.advance(branch, from, commit));
    }

    private Optional<Path> workingTreeOn(String branch) {
        Optional<Path> local = store.connection().address().folder();
        List<String> fields = local.map(folder -> store.gitIn(folder)
                        .attempt("worktree", "list", "--porcelain", "-z")
                        .fields())
                .orElse(List.of());
        // Each working tree is listed as its path, its commit, then its branch.
        int found = fields.indexOf("branch " + RefKind.TIP.of(branch));
        return found < 2
                ? Optional.empty()
                : Optional.of(Path.of(fields.get(found - 2).substring("worktree ".length())))
                        .filter(Files::isDirectory);
    }

    private boolean fastForward(Path folder, String from, String commit) {
        Git git = store.gitIn(folder).setting("protocol.version", "2").setting("protocol.file.allow", "always");
        git.run(
                "fetch",
                "--quiet",
                "--no-tags",
                "--no-write-fetch-head",
                "--no-recurse-submodules",
                store.folder().toString(),
                commit);
        if (!git.run("rev-parse", "HEAD").equals(from)) {
            return false;
        }
        GitResult result = git.attempt(
                "merge",
                "--quiet",
                "--ff-only",
                "--no-squash",
                "--commit",
                "--no-autostash",
                "--no-overwrite-ignore",
                "--no-verify-signatures",
                commit);
        if (result.succeeded() || result.error().contains("Not possible to fast-forward")) {
            return result.succeeded();
        }
        List<String> files = result.error()
                .lines()
                .filter(line -> line.startsWith("\t"))
                .map(String::strip)
                .toList();
        if (!files.isEmpty()) {
            throw ServiceException.rejected("it would overwrite your changes to " + String.join(", ", files) + " in "
                    + folder + ". Commit or stash them, then merge again");
        }
        boolean busy = result.error().contains(".lock");
        throw new ServiceException(
                busy ? ServiceException.Kind.UNAVAILABLE : ServiceException.Kind.REJECTED,
                "git can't update " + folder + ": " + result.reason());
    }

    /** Deletes a branch if it is still at {@code head}. */
    public void deleteBranch(String branch, String head) {
        if (head.equals(heads().get(branch))) {
            remote.delete(branch, head);
        }
    }

    /** Writes a commit's files, as that branch, to a new folder inside {@code scratch}, and returns the folder. */
    public Path checkOut(String branch, String commit, Path scratch) {
        store.settings().mend();
        if (!store.has(commit)) {
            remote.fetch(branch);
        }
        Disk.delete(scratch);
        Worktree worktree =
                Worktree.ofBranch(store, remote, branch, scratch.resolve("files"), scratch.resolve("records"));
        new Rehearsal(store, remote).reset(worktree, GitNames.commit(commit));
        return worktree.folder();
    }
}
