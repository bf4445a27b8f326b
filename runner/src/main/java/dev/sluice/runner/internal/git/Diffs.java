package dev.sluice.runner.internal.git;

import dev.sluice.runner.Diff;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The clone's branches as people review them. Nothing here fetches, takes a lock or moves a ref, and an answer is kept
 * until a ref that it depends on moves.
 */
public final class Diffs {
    static final Duration DEADLINE = Duration.ofSeconds(20);

    private static final int MOST_ANSWERS = 512;
    private static final int MOST_FILES = 50_000;

    private final Store store;
    private final Remote remote;
    private final Memo<List<Object>, Boolean> ancestry = new Memo<>(MOST_ANSWERS, answer -> 0);
    private final Memo<List<Object>, Optional<Span>> spans = new Memo<>(MOST_ANSWERS, span -> 0);
    private final Memo<Span, Diff> diffs =
            new Memo<>(MOST_FILES, diff -> diff.files().size() + Diff.MOST_COMMITS);
    private final FilePatches patches;

    Diffs(Store store, Remote remote) {
        this.store = store;
        this.remote = remote;
        this.patches = new FilePatches(store);
    }

    /**
     * What is compared.
     *
     * @param earlier the commits whose history is no part of the change
     */
    record Span(Patch patch, String head, List<String> earlier) {}

    /**
     * A commit of a branch.
     *
     * @param proposed whether it is a pull request's head, which the base may have taken in since
     * @param mergeCommit the commit by which it did
     */
    public record Head(String branch, String commit, boolean proposed, Optional<String> mergeCommit) {}

    /** Empty before the branch's first job, and once it is retired. */
    public Optional<String> tip(String branch) {
        return store.get(RefKind.TIP, branch);
    }

    /** Whether this is the last commit that the repository's copy of the branch was known to hold. */
    public boolean wasPushed(String branch, String commit) {
        return store.get(RefKind.SHARED, branch).equals(Optional.of(commit));
    }

    /** Whether the clone has both commits, and the first goes on from the second or has parted from it. */
    public boolean goesBeyond(String branch, String commit, String other) {
        return !commit.equals(other)
                && ancestry.get(
                        List.of(commit, other, fetched(branch)),
                        () -> store.has(commit) && store.has(other) && !store.isAncestor(commit, other));
    }

    /** From the base, or from an earlier commit of the branch. Empty if the clone lacks either end. */
    public Optional<Diff> of(Head head, Optional<String> since) {
        return remote.fetchedBaseTip()
                .flatMap(baseTip -> spans.get(
                        List.of(head, since, baseTip, fetched(head.branch())), () -> span(head, since, baseTip)))
                .map(span -> diffs.get(span, () -> new TreeDiff(store, span, patches)));
    }

    /** A commit that was missing may have come with a fetch. */
    private Optional<String> fetched(String branch) {
        return store.get(RefKind.FETCHED, branch);
    }

    private Optional<Span> span(Head head, Optional<String> since, String baseTip) {
        if (!store.has(head.commit()) || !since.map(store::has).orElse(true)) {
            return Optional.empty();
        }
        store.settings().mend();
        String base = baseBeforeMerge(head, baseTip);
        String rejoined = remote.rewrites().rejoined(head.commit(), base);
        List<String> forks = store.recall().mergeBases(base, List.of(rejoined));
        Patch patch = since.map(earlier -> new Patch(caughtUp(earlier, forks, base), head.commit()))
                .orElseGet(() -> Patch.shown(store, base, rejoined));
        List<String> earlier = Stream.of(
                        forks,
                        remote.rewrites().droppedIn(head.commit(), base),
                        since.stream().toList())
                .flatMap(List::stream)
                .toList();
        return Optional.of(new Span(patch, head.commit(), earlier));
    }

    /** A base that holds the head no longer tells where that forked. */
    private String baseBeforeMerge(Head head, String baseTip) {
        if (!head.proposed() || !store.isAncestor(head.commit(), baseTip)) {
            return baseTip;
        }
        Stream<String> beforeMergeCommit = head.mergeCommit().filter(store::has).stream()
                .filter(merge -> !merge.equals(head.commit()))
                .flatMap(merge -> store.parents(merge).stream().limit(1));
        return Stream.concat(beforeMergeCommit, store.get(RefKind.PUSHED_AGAINST, head.branch()).stream())
                .filter(earlier -> !store.isAncestor(head.commit(), earlier))
                .findFirst()
                .orElse(baseTip);
    }

    /** An earlier commit's files with as much of the base as the head has. Conflicts stay marked, so that their resolution shows. */
    private String caughtUp(String earlier, List<String> forks, String base) {
        String state = remote.rewrites().rejoined(earlier, base);
        String files = state;
        for (String fork : forks) {
            if (!store.isAncestor(fork, state)) {
                files = store.mergeEvenIfUnrelated(state, fork).tree();
                state = store.draft(files, state, fork);
            }
        }
        return files;
    }
}
