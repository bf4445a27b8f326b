package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What an agent did with git in its worktree, copied into the store.
 *
 * @param head the commit that it left checked out
 * @param tip where it left the ticket's branch
 * @param merging the other side of a merge that it hasn't concluded
 * @param aside its other branches, its stashes and the like, by what to call them
 */
record AgentHistory(String head, String tip, Optional<String> merging, Map<String, String> aside) {
    /** If the agent broke its git folder, only its files count. */
    static AgentHistory read(Store store, AgentRepository repository, String branch, String start, String baseTip) {
        Refs refs = repository.refs();
        String tip = refs.get(RefKind.TIP.of(branch)).orElse(start);
        String head = refs.head().orElse(tip);
        Map<String, String> aside = repository.tips();
        aside.values().removeIf(List.of(start, baseTip, tip, head)::contains);
        AgentHistory history = new AgentHistory(head, tip, refs.get("MERGE_HEAD"), aside);
        return repository.withObjects(store.git(), git -> {
            aside.values().removeIf(commit -> !copy(store, git, List.of(commit), start));
            return history.isAt(start) || copy(store, git, history.sources(), start)
                    ? history
                    : new AgentHistory(start, start, Optional.empty(), aside);
        });
    }

    AgentHistory orMerging(Supplier<Optional<String>> other) {
        return new AgentHistory(head, tip, merging.or(other), aside);
    }

    boolean isAt(String commit) {
        return head.equals(commit) && tip.equals(commit) && merging.isEmpty();
    }

    /** The commits whose work the files hold. */
    List<String> sources() {
        return Stream.concat(Stream.of(head, tip), merging.stream()).distinct().toList();
    }

    /** Git copies an object under the id that its file claims, so the pack is checked before it can outrank a true one. */
    private static boolean copy(Store store, Git borrowing, List<String> commits, String start) {
        String wanted = String.join("\n", commits) + "\n^" + start + "\n";
        return store.inScratch(packs -> {
            GitResult packed =
                    borrowing.feed(wanted, "pack-objects", "--quiet", "--revs", "--non-empty", packs + "/pack");
            if (!succeeded(packed)
                    || !packed.text()
                            .lines()
                            .allMatch(id -> succeeded(
                                    store.git().attempt("index-pack", "--verify", packs + "/pack-" + id + ".pack")))) {
                return false;
            }
            // Git takes a pack for complete once its index is there.
            Disk.children(packs).stream()
                    .sorted(Comparator.comparing(file -> file.toString().endsWith(".idx")))
                    .forEach(file -> Disk.move(
                            file, store.folder().resolve("objects/pack").resolve(packs.relativize(file))));
            return true;
        });
    }

    private static boolean succeeded(GitResult result) {
        return (result.mayPass() ? result.orThrow() : result).succeeded();
    }
}
