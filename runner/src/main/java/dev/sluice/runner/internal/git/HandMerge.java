package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.git.TrialMerges.Outcome;
import dev.sluice.runner.internal.git.TrialMerges.Pair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Looks in the base for the commit with which a person squashed, rebased or picked a branch's whole change. A wrong yes
 * would finish a ticket whose work is missing, so the content must agree, and agreeing content alone isn't enough.
 */
final class HandMerge {
    /** {@code origin} is the author, the time of writing and the subject, which a rebase or a pick keeps. */
    private record Commit(String id, String tree, List<String> parents, String origin, String message) {}

    private final Store store;
    private final String branch;
    private final String head;
    private final Map<String, String> trees = new HashMap<>();
    private final Map<Pair, Outcome> merges = new HashMap<>();

    HandMerge(Store store, String branch, String head) {
        this.store = store;
        this.branch = branch;
        this.head = head;
    }

    /** The first such commit after {@code since}, up to {@code tip}. */
    Optional<String> find(String since, String tip, Repository.Others others) {
        if (!store.has(head)) {
            return Optional.empty();
        }
        List<Commit> candidates = log(tip, "^" + head, "^" + (store.has(since) ? since : head)).stream()
                .filter(commit -> !commit.parents().isEmpty() && !isAnothers(commit, others))
                .toList();
        if (candidates.isEmpty()
                || !store.differ(store.forkPoint(tip, List.of(head)).orElse(tip), head)) {
            return Optional.empty();
        }
        candidates.forEach(commit -> trees.put(commit.id(), commit.tree()));
        tryMerging(candidates.stream()
                .flatMap(commit -> Stream.concat(Stream.of(commit.id()), commit.parents().stream())));
        List<Commit> own = log("--no-merges", head, "^" + tip);
        List<Commit> copies = copies(own, tip);
        return candidates.stream()
                .filter(commit -> lands(commit, own.size(), copies))
                .map(Commit::id)
                .findFirst();
    }

    /** Two tickets may make the same change, and merging one doesn't merge the other. */
    private boolean isAnothers(Commit commit, Repository.Others others) {
        return !commit.message().contains(head)
                && (others.merges().contains(commit.id())
                        || others.heads().stream().anyMatch(commit.message()::contains));
    }

    private boolean lands(Commit commit, int ownCommits, List<Commit> copies) {
        if (commit.parents().stream().anyMatch(this::hasTheChange)) {
            return false;
        }
        String parent = commit.parents().get(0);
        boolean isLastCopy = !copies.isEmpty() && copies.get(copies.size() - 1).equals(commit);
        if (mergeGives(parent, commit.tree())) {
            return true;
        }
        if (hasTheChange(commit.id())) {
            return isLastCopy || namesTheBranch(commit) || endsAnExactRun(commit, ownCommits);
        }
        // Git's own message for a squash lists the commits in this way.
        boolean isSquash = commit.message().lines().anyMatch(("commit " + head)::equals);
        return (isSquash && resolvesConflicts(parent, commit))
                || (isLastCopy && resolvesConflicts(copies.get(0).parents().get(0), commit));
    }

    private boolean hasTheChange(String commit) {
        return mergeGives(
                commit, trees.computeIfAbsent(commit, id -> store.git().run("rev-parse", id + "^{tree}")));
    }

    private boolean mergeGives(String commit, String tree) {
        return new Outcome(tree, true).equals(merges.get(new Pair(commit, head)));
    }

    /** By its head, by the last part of its name, or by the ticket's key. */
    private boolean namesTheBranch(Commit commit) {
        String name = "(" + Pattern.quote(branch.substring(branch.lastIndexOf('/') + 1)) + "|"
                + Pattern.quote(GitNames.key(branch)) + ")";
        return commit.message().contains(head)
                || Pattern.compile("(?i)(?<![\\w-])" + name + "(?![\\w-])")
                        .matcher(commit.message())
                        .find();
    }

    /** Whether the last few commits, no more than the branch has, make its change and nothing else. */
    private boolean endsAnExactRun(Commit commit, int ownCommits) {
        List<String> starts =
                store.git().lines("rev-list", "--first-parent", "--max-count=" + ownCommits, commit.id() + "^", "--");
        tryMerging(starts.stream());
        return starts.stream().anyMatch(start -> mergeGives(start, commit.tree()));
    }

    /** Whether all that merged cleanly is there, and each file with a conflict was changed rather than left as it was. */
    private boolean resolvesConflicts(String start, Commit end) {
        if (store.forkPoint(start, List.of(head)).isEmpty()) {
            return false;
        }
        Store.Merge merge = store.merge(start, head);
        Set<String> unlikeTheMerge = store.changedPaths(merge.tree(), end.id());
        return !merge.clean()
                && store.changedPaths(start, end.id()).containsAll(merge.conflicts())
                && store.changedPaths(start, merge.tree()).stream()
                        .filter(unlikeTheMerge::contains)
                        .allMatch(merge.conflicts()::contains);
    }

    /** The base's copies of the branch's commits, oldest first. Empty unless each has one. */
    private List<Commit> copies(List<Commit> own, String tip) {
        List<String> wanted = new ArrayList<>(own.stream().map(Commit::origin).toList());
        List<Commit> copies = new ArrayList<>();
        for (Commit commit : log("--no-merges", "--min-parents=1", tip, "^" + head)) {
            if (wanted.remove(commit.origin())) {
                copies.add(commit);
            }
        }
        return wanted.isEmpty() ? copies : List.of();
    }

    private void tryMerging(Stream<String> commits) {
        List<Pair> pairs = commits.distinct()
                .map(commit -> new Pair(commit, head))
                .filter(pair -> !merges.containsKey(pair))
                .toList();
        if (!pairs.isEmpty()) {
            merges.putAll(TrialMerges.with(store, trials -> trials.merge(pairs)));
        }
    }

    /** Oldest first. */
    private List<Commit> log(String... range) {
        List<String> command = List.of(
                "rev-list", "--reverse", "--topo-order", "--no-commit-header", "--format=%x00%H %T %P%n%ae %at %s%n%B");
        return store.git().attempt(command, List.of(range), "--").orThrow().fields().stream()
                .map(field -> {
                    String[] parts = field.split("\n", 3);
                    List<String> ids = List.of(parts[0].strip().split(" "));
                    return new Commit(ids.get(0), ids.get(1), ids.subList(2, ids.size()), parts[1], parts[2]);
                })
                .toList();
    }
}
