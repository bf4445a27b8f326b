package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import java.util.List;

/** Tries a checkout of the base, to tell what is wrong with the whole repository from what is wrong with one branch. */
record Rehearsal(Store store, Remote remote) {
    /** Throws what a job's checkout would. Without filters or submodules, there is nothing that could fail. */
    void run() {
        String base = remote.baseTip();
        if (!Attributes.filtersNamed(store, base).isEmpty()
                || store.file(base, ".gitmodules").isPresent()) {
            store.inScratch(root -> {
                Worktree.ofBranch(store, remote, remote.base(), root.resolve("files"), root.resolve("records"))
                        .reset(base);
                return true;
            });
        }
    }

    /** What limits the work without stopping it. */
    List<String> warnings() {
        return Attributes.filtersNamed(store, remote.baseTip()).stream()
                .filter(filter -> !store.filters().canRun(filter))
                .map(filter ->
                        "the repository uses the filter " + filter + ", which isn't set up for Sluice. Agents see"
                                + " its files as they are stored, and a change to one is held. Set it up in the clone that"
                                + " holds the state folder, or in your global git settings")
                .toList();
    }

    /** Resets the worktree. A fault that the base doesn't share is rejected, so that it stops one ticket and not all. */
    void reset(Worktree worktree, String commit) {
        try {
            worktree.reset(commit);
        } catch (ServiceException e) {
            if (e.kind() != ServiceException.Kind.UNAUTHORIZED
                    || Login.isAtFault(e)
                    || commit.equals(remote.baseTip())) {
                throw e;
            }
            run();
            throw new ServiceException(
                    ServiceException.Kind.REJECTED, "the branch can't be checked out: " + e.getMessage(), e);
        }
    }
}
