package dev.sluice.runner.internal.git;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an agent did with git in its worktree, copied into the store.
 *
 * @param head the commit that it left checked out
 * @param tip where it left the ticket's branch
 * @param merging the other side of a merge that it hasn't concluded
 */
record AgentHistory(String head, String tip, Optional<String> merging) {
    /** If the agent broke its git folder, only its files count. */
    static AgentHistory read(Store store, Worktree worktree, String branch, String start) {
        Refs refs = new Refs(worktree.gitFolder());
        String tip = refs.get(Mark.TIP.of(branch)).orElse(start);
        AgentHistory history = new AgentHistory(refs.head().orElse(tip), tip, refs.get("MERGE_HEAD"));
        return history.isAt(start) || history.copy(store, worktree, start)
                ? history
                : new AgentHistory(start, start, Optional.empty());
    }

    boolean isAt(String commit) {
        return head.equals(commit) && tip.equals(commit) && merging.isEmpty();
    }

    /** The commits whose work the files hold. */
    List<String> sources() {
        return Stream.concat(Stream.of(head, tip), merging.stream()).distinct().toList();
    }

    private boolean copy(Store store, Worktree worktree, String start) {
        String objects = worktree.gitFolder().resolve("objects").toString();
        String wanted = String.join("\n", sources()) + "\n^" + start + "\n";
        GitResult result = store.git()
                .variable("GIT_ALTERNATE_OBJECT_DIRECTORIES", '"' + objects.replaceAll("[\\\\\"]", "\\\\$0") + '"')
                .attempt(
                        wanted.getBytes(StandardCharsets.UTF_8),
                        List.of("pack-objects", "--quiet", "--revs", "--non-empty", "objects/pack/pack"));
        boolean broken = result.error().matches("(?s).*(bad (tree )?object|unable to read|Could not read|corrupt).*");
        return !broken && result.orThrow().succeeded();
    }
}
