package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.git.TrialMerges.Outcome;
import dev.sluice.runner.internal.git.TrialMerges.Pair;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What the commits that were added to the base mean for any number of branches, found with a fixed number of runs of git. */
record BaseMove(Store store, String from, String to) {
    /** See {@link Repository#conflictsAfter}. */
    Map<String, Boolean> conflicts(Set<String> heads, Set<String> knownMerges) {
        if (!store.has(from) || !store.isAncestor(from, to)) {
            return Map.of();
        }
        Set<String> added = Set.copyOf(store.git().lines("rev-list", from + ".." + to, "--"));
        List<String> byHand =
                added.stream().filter(commit -> !knownMerges.contains(commit)).toList();
        List<Pair> pairs = heads.stream()
                .filter(head -> !added.contains(head))
                .map(head -> new Pair(to, head))
                .toList();
        return TrialMerges.with(store, trials -> {
            Map<Pair, Outcome> outcomes = new HashMap<>(trials.merge(pairs));
            if (!byHand.isEmpty()) {
                // Once a change was merged, merging it again can alter only files that were touched then or since.
                Set<String> touched = trials.pathsChangedBy(byHand);
                Map<String, Set<String>> altered = trials.pathsChanged(
                        store.git().run("rev-parse", to + "^{tree}"),
                        outcomes.values().stream().map(Outcome::tree).toList());
                outcomes.values()
                        .removeIf(outcome -> touched.containsAll(altered.getOrDefault(outcome.tree(), Set.of())));
            }
            return outcomes.entrySet().stream()
                    .collect(Collectors.toMap(
                            entry -> entry.getKey().theirs(),
                            entry -> !entry.getValue().clean()));
        });
    }
}
