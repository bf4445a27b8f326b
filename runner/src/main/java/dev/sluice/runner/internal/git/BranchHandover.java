package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.glob.Globs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The engine's side of a job on a worker: tells where the branch stands, and takes the worker's commits onto it. */
public final class BranchHandover {
    private final Store store;
    private final Remote remote;
    private final Branch branch;

    BranchHandover(Store store, Remote remote, Branch branch) {
        this.store = store;
        this.remote = remote;
        this.branch = branch;
    }

    public BranchState state(String start) {
        String baseTip = remote.baseTip();
        return new BranchState(
                remote.base(),
                baseTip,
                start,
                remote.rewrites().past().orElse(""),
                remote.rewrites().droppedIn(start, baseTip),
                store.get(RefKind.SHARED, branch.name()),
                store.get(RefKind.FETCHED, branch.name()),
                store.get(RefKind.APPROVED, branch.name()),
                store.filters().own());
    }

    /**
     * Makes a worker's commits anew, with the operator's identity and signature, which no worker has. Returns the last.
     *
     * @param onlyPaths if present, globs for all that the job may have changed
     */
    public String remake(String start, String theirs, String message, Optional<List<String>> onlyPaths) {
        store.settings().mend();
        Map<String, String> copies = new HashMap<>();
        for (Commits.Original commit :
                Commits.log(store, List.of(GitNames.commit(theirs)), Git.words(start, branch.published()))) {
            List<String> parents = Stream.of(commit.parents().split(" ", -1))
                    .filter(parent -> !parent.isEmpty())
                    .map(parent -> copies.getOrDefault(parent, parent))
                    .toList();
            copies.put(commit.id(), branch.commit(commit.tree(), parents, commit.message()));
        }
        String last = copies.getOrDefault(theirs, theirs);
        String allowed = onlyPaths
                .map(globs -> branch.keptTo(new Globs(globs), start, last))
                .orElse(last);
        // The engine knows secrets that the worker doesn't.
        return branch.withoutWhatWasUndone(allowed, message);
    }

    /** Moves the branch from the job's start to what was {@link #remake made} of its work. A repeat changes nothing. */
    public void advance(String start, String made) {
        store.locks().run(GitNames.file(branch.name()), () -> {
            String tip = store.tip(branch.name());
            store.set(RefKind.TIP, branch.name(), tip.equals(start) ? made : branch.join(tip, made));
        });
    }
}
