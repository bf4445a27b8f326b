package dev.sluice.runner.internal.git;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The commits that forced pushes dropped from the base, and what they mean for a branch that still holds some. */
final class Rewrites {
    private static final String ALL = "all";

    /** A forge asks about every open pull request in turn, which would crowd out the store's own answers. */
    private static final int MOST_ANSWERS = 4096;

    private final Store store;
    private final Recall recall;

    Rewrites(Store store) {
        this.store = store;
        this.recall = new Recall(store.git(), MOST_ANSWERS);
    }

    /** The base's tip when it was last {@link #note noted}, so that no rewrite up to it is unknown. */
    Optional<String> lastTip(String base) {
        return store.get(RefKind.NOTED_BASE, GitNames.digest(base));
    }

    /** Compares the base's tip with the last one. The caller holds the lock for fetching. */
    void note(String base, String tip) {
        lastTip(base).filter(last -> !store.isAncestor(last, tip)).ifPresent(this::noteDropped);
        store.set(RefKind.NOTED_BASE, GitNames.digest(base), tip);
    }

    /** Notes a commit that the base no longer holds. The caller holds the lock for fetching. */
    void noteDropped(String commit) {
        String[] parents = Stream.concat(Stream.of(commit), past().stream()).toArray(String[]::new);
        store.set(RefKind.REWRITTEN_BASE, ALL, store.draft(commit, parents));
    }

    /** One commit that holds every tip that was ever forced off the base, so that many rewrites cost no more than one. */
    Optional<String> past() {
        return store.get(RefKind.REWRITTEN_BASE, ALL);
    }

    /** The newest of the dropped commits that a commit holds. */
    List<String> droppedIn(String commit, String baseTip) {
        return past().stream()
                .flatMap(past -> recall.mergeBases(commit, List.of(past)).stream())
                .filter(fork -> !recall.isAncestor(fork, baseTip))
                .toList();
    }

    /** Whether merging a commit could bring back something that was dropped. A conflict brings nothing by itself. */
    boolean strand(String commit, String baseTip) {
        List<String> dropped = droppedIn(commit, baseTip);
        if (dropped.isEmpty()) {
            return false;
        }
        if (twins(dropped, baseTip).isEmpty()) {
            return true;
        }
        String rejoined = rejoined(commit, baseTip);
        if (rejoined.equals(commit) || store.forkPoint(baseTip, List.of(commit)).isEmpty()) {
            return false;
        }
        // A forge knows of no twins, so its merge may undo what either side did to the reworded commits' files.
        Store.Merge forges = store.merge(commit, baseTip);
        return forges.clean()
                && !forges.tree().equals(store.merge(rejoined, baseTip).tree());
    }

    /** The commit, or a stand-in that also holds the twins of its dropped commits, so that git finds where it truly forked. */
    String rejoined(String commit, String baseTip) {
        List<String> missing = twins(droppedIn(commit, baseTip), baseTip).stream()
                .filter(twin -> !store.isAncestor(twin, commit))
                .toList();
        return missing.isEmpty()
                ? commit
                : store.draft(
                        commit,
                        Stream.concat(Stream.of(commit), missing.stream()).toArray(String[]::new));
    }

    /**
     * The commits of the base that have just the same files as these dropped ones, as after a change of messages or
     * authors. There are none unless every dropped commit behind them has its twin too.
     */
    List<String> twins(List<String> dropped, String baseTip) {
        List<String> twins = new ArrayList<>();
        for (String fork : dropped) {
            Map<String, String> byTree = new HashMap<>();
            // Oldest last, so that of several commits with the same files the oldest stays.
            log("--boundary", baseTip, "^" + fork).forEach(commit -> byTree.put(commit.tree(), commit.id()));
            List<Logged> lost = log(fork, "^" + baseTip);
            // A base that was only reset backwards adds no commit, and so has no boundary.
            log("-1", baseTip).forEach(commit -> byTree.putIfAbsent(commit.tree(), commit.id()));
            if (!lost.stream().map(Logged::tree).allMatch(byTree::containsKey)) {
                return List.of();
            }
            twins.add(byTree.get(lost.get(0).tree()));
        }
        return twins.stream().distinct().toList();
    }

    private record Logged(String id, String tree) {}

    /** Newest first. */
    private List<Logged> log(String... range) {
        return recall.ask("rev-list", "--topo-order", "--no-commit-header", "--format=%H %T", List.of(range), "--")
                .orThrow()
                .text()
                .lines()
                .map(line -> line.split(" ", 2))
                .map(ids -> new Logged(ids[0], ids[1]))
                .toList();
    }
}
