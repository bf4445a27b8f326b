package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Worktree.Note;
import dev.sluice.runner.internal.glob.Globs;
import dev.sluice.workflow.Objection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns what an agent left in a worktree into commits on its branch. The files are what counts: whatever the agent did
 * with git, the result is built on the commit that it was given. What no commit can hold is named, and stays where it is.
 */
final class Leftovers {
    private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);
    private static final int MOST_NAMED = 20;

    private final Store store;
    private final Remote remote;
    private final Worktree worktree;
    private final Branch branch;
    private final List<String> unkept = new ArrayList<>();

    Leftovers(Store store, Remote remote, Worktree worktree, Branch branch) {
        this.store = store;
        this.remote = remote;
        this.worktree = worktree;
        this.branch = branch;
    }

    Clone.Uncommitted commit(String start, String message) {
        if (worktree.exists() && !worktree.has(Note.UNRESOLVED) && !worktree.has(Note.UNKEPT)) {
            worktree.write(Note.COMMITTING, List.of());
            try {
                commitFiles(start, message);
            } catch (ServiceException e) {
                if (e.kind() != ServiceException.Kind.REJECTED) {
                    throw e;
                }
                unkept.add("the work couldn't be committed: " + e.getMessage());
            }
            if (!unkept.isEmpty()) {
                worktree.write(Note.UNKEPT, report());
            }
            worktree.clear(Note.COMMITTING);
        }
        return new Clone.Uncommitted(worktree.read(Note.UNRESOLVED), worktree.read(Note.UNKEPT));
    }

    private List<String> report() {
        List<String> report = new ArrayList<>(unkept.subList(0, Math.min(unkept.size(), MOST_NAMED)));
        if (unkept.size() > MOST_NAMED) {
            report.add("there are " + (unkept.size() - MOST_NAMED) + " more such changes");
        }
        return report;
    }

    private void commitFiles(String start, String message) {
        String tip = store.tip(branch.name());
        AgentHistory left = history(start);
        // On a repeat, the worktree is already at the commit that the first call made.
        String from = left.tip().equals(tip) ? tip : start;
        StoredFiles snapshot = worktree.snapshot(
                from,
                () -> branch.barred(from).objections().stream()
                        .map(Objection::path)
                        .toList());
        unkept.addAll(snapshot.unkept());
        AgentHistory agent = left.orMerging(() -> new OpenMerge(store, worktree).heldIn(from, snapshot.tree()));
        Predicate<String> fromHooks = fromHooks();
        Commits commits = new Commits(store, remote, branch, agent, from, fromHooks);
        Store.Merge work = withBranchLeftBehind(agent, snapshot.tree(), commits);
        List<String> conflicts = work.clean() ? markedIn(work.tree(), commits.parents()) : work.conflicts();
        if (conflicts.isEmpty()) {
            String made = commits.record(work.tree(), message, unkept::add);
            WorkAside aside = new WorkAside(store, worktree.agentRepository(), fromHooks);
            unkept.addAll(aside.inCommits(agent, remote.baseTips(), made));
            unkept.addAll(aside.inWorktrees());
            findHookEditsMeant(agent, from, made);
            worktree.hookEditsRepeated(snapshot)
                    .forEach(path -> unkept.add("the agent wrote " + path
                            + " just as a workspace hook had changed it, and a hook's changes are never committed"));
            String result = tip.equals(from) ? branch.withoutWhatWasUndone(made, message) : branch.join(tip, made);
            store.set(RefKind.TIP, branch.name(), result);
            if (unkept.isEmpty()) {
                worktree.adopt(snapshot);
                restore(result);
            }
        } else if (unkept.isEmpty()) {
            store.set(RefKind.DROPPED, branch.name(), store.draft(snapshot.tree(), from));
            worktree.write(Note.UNRESOLVED, conflicts);
            restore(from);
        } else {
            unkept.add("nothing else was committed, because of conflict markers in " + String.join(", ", conflicts));
        }
    }

    /** What is kept stays committed if Sluice had committed it, and is otherwise left for {@link #commit}. */
    void keepOnly(String start, Globs globs) {
        String tip = store.tip(branch.name());
        Predicate<String> unwanted = Predicate.not(globs::matches);
        AgentHistory agent = history(start);
        Commits commits = new Commits(store, remote, branch, agent, tip, fromHooks());
        String files = withBranchLeftBehind(
                        agent, worktree.snapshot(tip, List::of).tree(), commits)
                .tree();
        String result = branch.keptTo(globs, start, tip);
        store.set(RefKind.TIP, branch.name(), result);
        worktree.show(result, store.undo(start, files, unwanted));
    }

    /** The job's outcome is settled by now, so a commit that can't be checked out is left for the next job to report. */
    void restore(String commit) {
        try {
            worktree.reset(commit);
        } catch (ServiceException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
            LOG.warn("{} is removed, because it couldn't be cleaned: {}", worktree.folder(), e.getMessage());
            Disk.delete(worktree.folder());
        }
    }

    private AgentHistory history(String start) {
        return AgentHistory.read(store, worktree.agentRepository(), branch.name(), start, remote.baseTip());
    }

    private Predicate<String> fromHooks() {
        return worktree.spared().covering().or(worktree.hookEdits().paths()::contains);
    }

    /** Without a merge a marker may be meant, as in a manual, and is left to the check before a push. */
    private List<String> markedIn(String tree, List<String> parents) {
        if (parents.size() == 1 && !worktree.has(Note.MERGING)) {
            return List.of();
        }
        return Stream.of(Markers.addedTo(store, tree, parents), new OpenMerge(store, worktree).stillMarked())
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    /** An agent that checked out something else, or stopped in a rebase, has files that lack some of the branch's work. */
    private Store.Merge withBranchLeftBehind(AgentHistory agent, String snapshot, Commits commits) {
        if (store.isAncestor(agent.tip(), agent.head())
                || store.forkPoint(agent.tip(), List.of(agent.head())).isEmpty()) {
            return new Store.Merge(snapshot, true, List.of());
        }
        Store.Merge merge = store.merge(agent.tip(), store.draft(snapshot, agent.head()));
        Set<String> doubtful = commits.doubtful(store.differences(snapshot, merge.tree()));
        Predicate<String> spared = worktree.spared().covering();
        doubtful.stream()
                .filter(spared.negate())
                .forEach(path ->
                        unkept.add(path + " is changed only in a commit that the agent left for another branch"));
        return new Store.Merge(
                store.undo(commits.parents().get(0), merge.tree(), doubtful::contains), merge.clean(), merge.stages());
    }

    /** A hook's edit gets into an agent's commits by accident, except where a commit has nothing else. */
    private void findHookEditsMeant(AgentHistory agent, String from, String made) {
        Set<String> leftOut = new HashSet<>(worktree.hookEdits().paths());
        if (leftOut.isEmpty() || agent.isAt(from)) {
            return;
        }
        leftOut.removeAll(store.changedPaths(from, made));
        leftOut.retainAll(store.changedPaths(from, agent.head()));
        List<String> others =
                Stream.concat(Stream.of(from), remote.baseTips().stream()).toList();
        Addition.of(store, agent.head(), others).stream()
                .map(commit ->
                        commit.differences().stream().map(Difference::path).toList())
                .filter(leftOut::containsAll)
                .flatMap(List::stream)
                .distinct()
                .forEach(path -> unkept.add("the agent committed " + path
                        + " just as a workspace hook had changed it, and a hook's changes are never committed"));
    }
}
