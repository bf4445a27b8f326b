package dev.sluice.runner.internal.git;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a branch holds that the base lacks, for telling whose it is. */
public final class PastWork {
    private final Store store;
    private final Remote remote;

    PastWork(Store store, Remote remote) {
        this.store = store;
        this.remote = remote;
    }

    public record Commit(Instant at, String subject) {}

    /** Each list has the newest commit first. */
    public record Found(List<Commit> inClone, List<Commit> inRepository) {}

    /** Fetches, and lists the commits on each copy of the branch. */
    public Found on(String branch) {
        store.settings().mend();
        Remote.Tips fetched = remote.fetch(branch);
        return new Found(
                commits(store.get(RefKind.TIP, branch), fetched.base()), commits(fetched.branch(), fetched.base()));
    }

    /** Fetches, and tells whether the repository's copy of the branch holds more than this commit does. */
    public boolean wasPushedBeyond(String branch, String commit) {
        store.settings().mend();
        return remote.fetch(branch)
                .branch()
                .filter(pushed -> !store.isAncestor(pushed, commit))
                .isPresent();
    }

    private List<Commit> commits(Optional<String> tip, String base) {
        return tip.filter(commit -> !commit.equals(base)).stream()
                .flatMap(
                        commit -> store
                                .git()
                                .attempt("log", "-z", "--format=%ct %s", commit, "--not", base, "--")
                                .orThrow()
                                .fields()
                                .stream())
                .map(line -> line.split(" ", 2))
                .map(parts -> new Commit(Instant.ofEpochSecond(Long.parseLong(parts[0])), parts[1]))
                .toList();
    }

    /** Keeps the branch's tip in the clone under another name, which it returns, unless the tip is {@code commit} or is gone. */
    public Optional<String> keepUnlessAt(String branch, String commit) {
        store.settings().mend();
        return store.get(RefKind.TIP, branch).filter(tip -> !tip.equals(commit)).map(tip -> keep(branch, tip));
    }

    /** Keeps one of the branch's commits in the clone under a name of its own, which it returns. */
    public String keep(String branch, String commit) {
        String name = "set-aside/" + GitNames.file(branch) + "-" + commit.substring(0, 8);
        store.set(RefKind.TIP, name, commit);
        return name;
    }
}
