package dev.sluice.runner.internal.git;

import dev.sluice.port.GitCredentials;
import dev.sluice.runner.internal.disk.Locks;
import dev.sluice.runner.internal.git.Worktree.Note;
import dev.sluice.runner.internal.glob.Globs;
import dev.sluice.runner.internal.glob.ProtectedPaths;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Sluice's own clone of a project's repository, with a worktree for each ticket's branch. Threads and processes may share
 * it: calls that change one branch take turns, and each first mends what a crash or an agent left.
 */
public final class Clone {
    private final Store store;
    private final Remote remote;
    private final Worktrees worktrees;
    private final BranchTurns turns;
    private final Branches branches;

    public Clone(
            Path projectFolder,
            String repo,
            Optional<String> base,
            List<String> protectedPaths,
            Supplier<Optional<GitCredentials>> credentials,
            KnownSecrets secrets) {
        this(projectFolder, repo, base, protectedPaths, credentials, secrets, Map.of());
    }

    /** With variables that git gets on top of this process's own. */
    Clone(
            Path projectFolder,
            String repo,
            Optional<String> base,
            List<String> protectedPaths,
            Supplier<Optional<GitCredentials>> credentials,
            KnownSecrets secrets,
            Map<String, String> environment) {
        Path folder = projectFolder.toAbsolutePath().normalize();
        Locks locks = new Locks(folder.resolve("locks"));
        this.store = new Store(
                folder.resolve("clone.git"), RemoteUrl.of(repo.strip(), credentials), locks, secrets, environment);
        this.remote = new Remote(store, base.map(String::strip));
        this.worktrees = new Worktrees(folder, store, remote);
        this.turns = new BranchTurns(store, remote, new Globs(ProtectedPaths.with(protectedPaths)));
        this.branches = new CloneBranches(store, remote, worktrees, turns, new Diffs(store, remote));
    }

    public KnownSecrets secrets() {
        return store.secrets();
    }

    /** What the engine asks of the repository. The rest here serves jobs. */
    public Branches branches() {
        return branches;
    }

    /** The repository itself, for the local forge. */
    public Repository repository() {
        return new Repository(store, remote);
    }

    /** The folders outside a worktree that git has to read in it. A checkout may add some, so ask after it. */
    public List<Path> lentToJobs() {
        return store.lent();
    }

    public PastWork pastWork() {
        return new PastWork(store, remote);
    }

    public Packs packs() {
        return new Packs(store);
    }

    public BranchHandover handover(String branch) {
        return new BranchHandover(store, remote, turns.branch(branch));
    }

    public Follower follower() {
        return new Follower(store, remote, worktrees);
    }

    public BranchNames names() {
        return new BranchNames(store, remote);
    }

    /** The base's name when it was last fetched. */
    public String fetchedBase() {
        return remote.base();
    }

    /**
     * Fetches, takes in people's pushes, and returns the branch's tip. A branch with no work of its own, or left at one of
     * {@code mergedHeads}, starts from the base.
     */
    public String refresh(String branch, Set<String> mergedHeads) {
        return turns.changing(branch, () -> turns.branch(branch).refresh(mergedHeads));
    }

    /** Returns a clean worktree at the branch's tip. Of the untracked files, only hooks' stay. */
    public Path checkOut(String branch) {
        return turns.changing(branch, () -> {
            String tip = store.tip(branch);
            worktrees.keepUnkept(branch);
            Worktree worktree = worktrees.of(branch);
            if (!worktree.dropJobsFiles(tip)) {
                worktree.remove();
            }
            new Rehearsal(store, remote).reset(worktree, tip);
            worktree.clear(Note.UNRESOLVED);
            return worktree.folder();
        });
    }

    /** The branch's worktree, if it has one. It only looks. */
    public Optional<Path> worktree(String branch) {
        return Optional.of(worktrees.of(branch)).filter(Worktree::exists).map(Worktree::folder);
    }

    /** The branch's tip. An agent's own commits count once {@link #commitLeftovers} has taken them in. */
    public String head(String branch) {
        return store.tip(branch);
    }

    /** Whether the branch's files differ from the base's where it forked. */
    public boolean differsFromBase(String branch) {
        store.settings().mend();
        String tip = store.tip(branch);
        String baseTip = remote.baseTip();
        Patch patch = Patch.shown(store, baseTip, remote.rewrites().rejoined(tip, baseTip));
        return store.differ(patch.before(), patch.after());
    }

    /** Whether two commits hold different files. */
    public boolean differ(String commitA, String commitB) {
        store.settings().mend();
        return store.differ(GitNames.commit(commitA), GitNames.commit(commitB));
    }

    /** What would keep the branch from being pushed now. */
    public Barred barred(String branch) {
        store.settings().mend();
        return turns.branch(branch).barred(store.tip(branch));
    }

    /** The base's files as last fetched. */
    public BaseFiles baseFiles() {
        store.settings().mend();
        return new BaseFiles(store, remote.baseTip());
    }

    /**
     * What a job left that wasn't committed.
     *
     * @param conflicts the files with conflict markers; if there are any, all of the agent's work was dropped
     * @param unkept the changes that no commit can hold; if there are any, the worktree is as the agent left it
     */
    public record Uncommitted(List<String> conflicts, List<String> unkept) {}

    /**
     * Commits whatever the agent did since {@code startCommit}, less what {@link #noteHook hooks} did, and concludes a merge
     * of the base. A repeat gives the same answer.
     */
    public Uncommitted commitLeftovers(String branch, String startCommit, String message) {
        return turns.changing(branch, () -> leftovers(branch).commit(GitNames.commit(startCommit), message));
    }

    /** Whether the worktree was made, or made anew, since it was last {@link #noteSetUp set up}. */
    public boolean isNew(String branch) {
        return worktrees.of(branch).has(Note.NEW);
    }

    public void noteSetUp(String branch) {
        sealSetUp(branch);
        worktrees.of(branch).clear(Note.NEW);
    }

    /** Notes what the hooks have made as it is now. */
    public void sealSetUp(String branch) {
        worktrees.of(branch).seal().set();
    }

    /** Whether nothing that the hooks made has changed since it was sealed. */
    public boolean isSetUpSealed(String branch) {
        return worktrees.of(branch).seal().isWhole();
    }

    /** Has all that now differs from the checkout kept for as long as the worktree lasts, and never committed. */
    public void noteHook(String branch, boolean first) {
        turns.change(branch, () -> worktrees.ensure(branch).noteHook(store.tip(branch), first));
    }

    /** Puts the branch and its worktree back at a commit. */
    public void discardChanges(String branch, String commit) {
        turns.change(branch, () -> {
            store.set(RefKind.TIP, branch, store.known(commit));
            if (worktree(branch).isPresent()) {
                leftovers(branch).restore(commit);
            }
        });
    }

    /** Drops every change since {@code startCommit} outside the globs, committed or not. */
    public void keepOnly(String branch, String startCommit, List<String> globs) {
        turns.change(branch, () -> {
            if (!worktrees.ensure(branch).has(Note.UNKEPT)) {
                leftovers(branch).keepOnly(GitNames.commit(startCommit), new Globs(globs));
            }
        });
    }

    /** Merges the base into the worktree without committing, and returns the files with conflicts. */
    public List<String> beginBaseMerge(String branch) {
        return turns.changing(branch, () -> {
            String tip = store.tip(branch);
            String baseTip = remote.baseTip();
            if (store.isAncestor(baseTip, tip)) {
                return List.of();
            }
            Store.Merge merge = turns.branch(branch).mergeWith(tip, baseTip);
            new OpenMerge(store, worktrees.of(branch))
                    .begin(tip, baseTip, merge, turns.branch(branch).baseMergeMessage());
            return merge.conflicts();
        });
    }

    private Leftovers leftovers(String branch) {
        return new Leftovers(store, remote, worktrees.of(branch), turns.branch(branch));
    }
}
