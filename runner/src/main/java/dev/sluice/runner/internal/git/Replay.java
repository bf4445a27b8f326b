package dev.sluice.runner.internal.git;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Unpushed work, made anew as one commit on history that was rewritten under it.
 *
 * @param commit empty if the work conflicts with that history
 */
record Replay(Optional<String> commit, List<String> conflicts) {
    /** Puts what {@code work} adds to the commits {@code left} onto one parent, or onto the merge of two. */
    static Replay of(Store store, Rewrites rewrites, String work, List<String> left, List<String> parents) {
        String files = parents.get(0);
        if (parents.size() > 1) {
            Store.Merge both = store.mergeEvenIfUnrelated(rewrites.rejoined(files, parents.get(1)), parents.get(1));
            if (!both.clean()) {
                return new Replay(Optional.empty(), both.conflicts());
            }
            files = both.tree();
        }
        String[] known =
                Stream.concat(parents.stream(), left.stream()).distinct().toArray(String[]::new);
        // To git this looks as if the new history had followed the old, and had undone whatever it lacks.
        Store.Merge merge = store.mergeEvenIfUnrelated(work, store.draft(files, known));
        if (!merge.clean()) {
            return new Replay(Optional.empty(), merge.conflicts());
        }
        boolean addsNothing = parents.size() == 1 && !store.differ(parents.get(0), merge.tree());
        return new Replay(
                Optional.of(
                        addsNothing
                                ? parents.get(0)
                                : store.commit(merge.tree(), parents, message(store, work, known))),
                List.of());
    }

    private static String message(Store store, String work, String[] known) {
        List<String> range = Git.words(work, "--not", List.of(known), "--");
        GitResult log = store.git().attempt("log", "-z", "--reverse", "--topo-order", "--format=%B", range);
        String messages =
                log.orThrow().fields().stream().map(String::strip).distinct().collect(Collectors.joining("\n\n* "));
        return messages.isEmpty() ? "chore: replay the branch" : messages;
    }
}
