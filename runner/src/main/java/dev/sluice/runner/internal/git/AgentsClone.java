package dev.sluice.runner.internal.git;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an agent or a hook checked out, such as a new submodule. Its refs and objects are read as data. */
record AgentsClone(AgentRepository repository, Path files) {
    AgentsClone(Store store, Path files) {
        this(new AgentRepository(store, files), files);
    }

    /** Its commit, if that is the pinned one or its own record of its origin has it. */
    Optional<String> publishedHead(String pinned) {
        Refs refs = repository.refs();
        return refs.head().filter(head -> {
            String others = refs.under("refs/remotes/").values().stream()
                    .map(commit -> "^" + commit + "\n")
                    .collect(Collectors.joining());
            GitResult unpublished = withGit(git -> git.feed(head + "\n" + others, "rev-list", "-1", "--stdin"));
            return head.equals(pinned)
                    || (unpublished.succeeded() && unpublished.text().isEmpty());
        });
    }

    /** The files that differ from the commit's. */
    List<String> changes(String commit) {
        return withGit(git -> repository.store().inScratch(scratch -> {
            Index index = Index.of(git, scratch.resolve("index"), files);
            index.read(commit);
            index.git().attempt("update-index", "-q", "--ignore-submodules", "--refresh");
            return Stream.concat(
                            index.changes().stream().map(Difference::path), index.listUntracked().fields().stream())
                    .toList();
        }));
    }

    private <T> T withGit(Function<Git, T> work) {
        return repository.withObjects(repository.store().settings().filters().git(), work);
    }
}
