package dev.sluice.runner.internal.local;

import dev.sluice.port.PullRequest;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What a person's merge needs from outside the forge.
 *
 * @param objection why the pull request's ticket is against merging its head
 * @param knownObjection the same, as far as it can be told without calling a service
 * @param upToDate whether a check counts only on the base as it is
 * @param redact takes secrets out of a check's output
 */
public record MergeRules(
        Function<PullRequest, Optional<String>> objection,
        Function<PullRequest, Optional<String>> knownObjection,
        boolean upToDate,
        UnaryOperator<String> redact) {}
