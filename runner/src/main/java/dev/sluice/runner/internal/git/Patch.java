package dev.sluice.runner.internal.git;

import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

/** What a commit changes in the base, as two commits or trees. */
record Patch(String before, String after) {
    /**
     * From where the commit forked. With several such points, the diff from any one may hide part of the change, so then
     * it is what a merge would do to the base, until the base has all of that.
     */
    static Patch shown(Store store, String base, String commit) {
        List<String> forks = store.recall().mergeBases(base, List.of(commit));
        Patch fromFork = new Patch(forks.isEmpty() ? base : forks.get(0), commit);
        return forks.size() < 2
                ? fromFork
                : Optional.of(new Patch(base, store.merge(commit, base).tree()))
                        .filter(merged -> store.differ(base, merged.after()))
                        .orElse(fromFork);
    }

    /** What a merge would do to the base, where an edit follows a file that was renamed there. With conflicts, what is shown. */
    static Patch merged(Store store, String base, String commit) {
        return store.forkPoint(base, List.of(commit))
                .filter(fork -> !fork.equals(base))
                .map(fork -> store.merge(commit, base))
                .filter(Store.Merge::clean)
                .map(merge -> new Patch(base, merge.tree()))
                .orElseGet(() -> shown(store, base, commit));
    }

    /** Files under a filter stay as they are stored, since a patch reaches prompts and pages. */
    void write(Store store, OutputStream out) {
        TextDiff.read(store, this, printed -> printed.transferTo(out));
    }

    int lines(Store store, String base) {
        LineCount count = new LineCount();
        TextDiff.readUnfiltered(store, base, this, count::read);
        return count.total();
    }
}
