package dev.sluice.runner.internal.git;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a worker's clone has to know of the engine's for one job. The engine alone decides where the base and the branch stand.
 *
 * @param start the commit that the job starts from
 * @param lastRewrite changes whenever the engine finds that the base was rewritten
 * @param dropped the commits of the branch that the base has dropped
 * @param shared the last commit that both the branch and the repository's copy held
 * @param fetched the repository's copy
 * @param approved the commit that a person let past the check before a push
 * @param filters those that the engine runs, besides LFS
 */
public record BranchState(
        String base,
        String baseTip,
        String start,
        String lastRewrite,
        List<String> dropped,
        Optional<String> shared,
        Optional<String> fetched,
        Optional<String> approved,
        Set<String> filters) {
    /** These come over a network, and become git's arguments. */
    public BranchState {
        GitNames.branch(base);
        Stream.of(Stream.of(baseTip, start), dropped.stream(), shared.stream(), fetched.stream(), approved.stream())
                .flatMap(ids -> ids)
                .forEach(GitNames::commit);
    }

    /** Every commit that the worker needs. */
    public List<String> commits() {
        return Stream.concat(
                        Stream.of(baseTip, start),
                        Stream.of(shared, fetched, approved).flatMap(Optional::stream))
                .distinct()
                .toList();
    }
}
