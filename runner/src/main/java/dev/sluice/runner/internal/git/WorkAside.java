package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.workflow.internal.Prose;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what an agent did beside its worktree's files, and never brought back: in a stash, a branch or another worktree. */
record WorkAside(Store store, AgentRepository repository, Predicate<String> fromHooks) {
    /** A change that conflicts with the result was written over, and one that would merge cleanly is simply missing from it. */
    List<String> inCommits(AgentHistory agent, List<String> baseTips, String result) {
        List<String> found = new ArrayList<>();
        agent.aside().forEach((name, commit) -> {
            if (Stream.concat(agent.sources().stream(), baseTips.stream())
                    .anyMatch(source -> store.isAncestor(commit, source))) {
                return;
            }
            List<String> sides = new ArrayList<>(List.of(commit));
            if (name.startsWith("stash")) {
                // A stash keeps untracked files in its third parent.
                store.parents(commit).stream().skip(2).forEach(sides::add);
            }
            describe(name, sides.stream().flatMap(side -> missingFrom(result, side)))
                    .ifPresent(found::add);
        });
        return found;
    }

    private Stream<String> missingFrom(String result, String side) {
        Store.Merge merge = store.mergeEvenIfUnrelated(result, side);
        Set<String> conflicts = Set.copyOf(merge.conflicts());
        return store.differences(result, merge.tree()).stream()
                .map(Difference::path)
                .filter(path -> !conflicts.contains(path));
    }

    /** A file that the main worktree has too was only copied there, as to try a new test on the old code. */
    List<String> inWorktrees() {
        List<String> found = new ArrayList<>(repository.worktreesOutside());
        for (AgentRepository.OtherWorktree other : repository.otherWorktrees()) {
            other.folder()
                    .filter(folder ->
                            Disk.isFolder(folder) && Inside.file(folder, ".git").isPresent())
                    .flatMap(folder -> other.head()
                            .flatMap(head -> describe(
                                    "the git worktree " + repository.worktree().relativize(folder),
                                    new AgentsClone(repository, folder)
                                            .changes(head).stream().filter(path -> isOnlyIn(folder, path)))))
                    .ifPresent(found::add);
        }
        return found;
    }

    private boolean isOnlyIn(Path folder, String path) {
        Optional<Path> there = Inside.file(folder, path);
        Optional<Path> here = Inside.file(repository.worktree(), path);
        return there.isPresent() && (here.isEmpty() || Disk.io(() -> Files.mismatch(there.get(), here.get())) >= 0);
    }

    private Optional<String> describe(String place, Stream<String> paths) {
        String list = paths.filter(fromHooks.negate()).collect(Collectors.joining(", "));
        return list.isEmpty()
                ? Optional.empty()
                : Optional.of("the agent left changes to " + Prose.line(list, 300) + " in " + place);
    }
}
