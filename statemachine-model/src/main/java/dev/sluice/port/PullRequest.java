package dev.sluice.port;

import dev.sluice.port.internal.ValueStyle;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** A pull request as its forge shows it. */
@Value.Immutable
@ValueStyle
public abstract class PullRequest {
    PullRequest() {}

    /** Closed means closed without being merged. */
    public enum State {
        OPEN,
        CLOSED,
        MERGED
    }

    /** What the forge says of merging now. More may be added. */
    public enum Mergeability {
        /** The forge hasn't said, or is still working it out. */
        UNKNOWN,
        MERGEABLE,
        CONFLICTING,
        /** Protection wants the branch to hold the base's tip first, and no approval is missing. */
        BEHIND,
        /** Protection wants something else first, such as an approval. */
        BLOCKED
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Later pull requests have higher numbers. */
    public abstract long number();

    public abstract State state();

    public abstract String branch();

    /** The branch that it merges into. A forge on which people can choose that must say. */
    public abstract Optional<String> base();

    /** The commit at the tip of the branch; once merged, the one that was merged. */
    public abstract String head();

    /** By this, Sluice tells a ticket's own pull request from an older one on the same branch. */
    public abstract Instant createdAt();

    @Value.Default
    public boolean draft() {
        return false;
    }

    public abstract Optional<String> url();

    /** The commit that the merge put on the base. Empty until then. A deploy can't be watched without it. */
    public abstract Optional<String> mergeCommit();

    /** Every check on the head, by name. */
    public abstract List<Check> checks();

    /** Sluice merges nothing while this is {@link Mergeability#UNKNOWN}, as it is by default. */
    @Value.Default
    public Mergeability mergeability() {
        return Mergeability.UNKNOWN;
    }

    /**
     * What blocks a {@link Mergeability#BLOCKED} pull request, such as "a review thread is unresolved". It is empty if that
     * is a missing approval, which alone is waited for with no time limit.
     */
    public abstract Optional<String> obstacle();

    /** Present if the base takes changes only through a merge queue. */
    public abstract Optional<MergeQueue> mergeQueue();

    /** The reviews that still ask for changes: of each reviewer with write access, the latest verdict if it is such. */
    public abstract List<ChangeRequest> changeRequests();

    /** The lifecycle holds a pull request whose merge-ready label was shown here and then is not. */
    public abstract List<String> labels();

    /** The id of the newest comment in {@link Forge#discussion}, whoever wrote it. Without it, none is obeyed. */
    public abstract Optional<String> latestComment();

    /** Whether it merges into this branch, as it is taken to if the forge names no base. */
    public final boolean targets(String branch) {
        return base().map(branch::equals).orElse(true);
    }

    /** The names of the checks on the head that are in this state. */
    public final List<String> checkNames(Check.State state) {
        return checks().stream()
                .filter(check -> check.state() == state)
                .map(Check::name)
                .toList();
    }

    public final Builder toBuilder() {
        return builder().from(this);
    }

    /** Builds a pull request. */
    public static final class Builder extends ImmutablePullRequest.Builder {
        Builder() {}
    }
}
