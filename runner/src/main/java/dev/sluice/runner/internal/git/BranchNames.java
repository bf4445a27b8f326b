package dev.sluice.runner.internal.git;

import java.util.Set;

/** Which names the clone and the repository have in use, and which of them are people's. */
public final class BranchNames {
    private final Store store;
    private final Remote remote;

    BranchNames(Store store, Remote remote) {
        this.store = store;
        this.remote = remote;
    }

    public boolean isInClone(String branch) {
        return store.get(RefKind.TIP, branch)
                .or(() -> store.get(RefKind.RETIRED, branch))
                .isPresent();
    }

    /** Asks the repository, without fetching. */
    public Set<String> inRepository() {
        store.settings().mend();
        return store.connection().heads().keySet();
    }

    /** Fails if one of the repository's branches, such as {@code feat}, leaves no room for any with this prefix. */
    public void requireRoom(String prefix, Set<String> inRepository) {
        for (String branch : inRepository) {
            if (prefix.startsWith(branch + "/")) {
                throw store.settings()
                        .needsMending(store.connection().address() + " has a branch " + branch
                                + ", so git can keep none that starts with " + prefix
                                + ": rename that branch, or choose another branchPrefix");
            }
        }
    }

    /** Notes that people may give this name to a branch of their own. */
    public void noteCommon(String branch) {
        store.settings().mend();
        new CommonName(store, branch).note();
    }

    /** Fetches, and tells whether Sluice started the repository's branch of a common name. */
    public boolean isMarked(String branch) {
        store.settings().mend();
        return new CommonName(store, branch).isMarked(remote.fetch(branch));
    }

    /** Gives another name the unpushed work of a common one, with any approval of it. The first keeps it too. */
    public void copy(String branch, String other) {
        noteCommon(other);
        store.get(RefKind.APPROVED, branch).ifPresent(commit -> store.set(RefKind.APPROVED, other, commit));
        store.get(RefKind.TIP, branch).ifPresent(tip -> {
            new PastWork(store, remote).keepUnlessAt(other, tip);
            store.set(RefKind.TIP, other, tip);
        });
    }
}
