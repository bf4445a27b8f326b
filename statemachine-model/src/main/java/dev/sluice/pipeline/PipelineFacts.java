package dev.sluice.pipeline;

import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.internal.ValueStyle;
import dev.sluice.workflow.TicketFacts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** What the pipeline remembers of a ticket besides its {@link Status}. */
@Value.Immutable
@ValueStyle
public abstract class PipelineFacts implements TicketFacts<PipelineFacts> {
    PipelineFacts() {}

    public static Builder builder() {
        return new Builder();
    }

    /** The facts of a ticket that was just ingested. */
    public static PipelineFacts initial() {
        return builder().build();
    }

    @Value.Default
    public EntryPoint entryPoint() {
        return EntryPoint.FULL;
    }

    /** Every verdict since the text last changed, oldest first. */
    public abstract List<ReviewCycle> reviewCycles();

    /** What the agent said it had changed in this rework. */
    @Value.Default
    public String reworkSummary() {
        return "";
    }

    /** The reviews and commits of this pull request that were acted on, since each triggers once. */
    public abstract List<String> handled();

    /** When the wait for the base's checks is to be reported, unless it has been. */
    public abstract Optional<Instant> baseOverdueAt();

    /** The head may be a person's push, but not a commit that Sluice has since replaced. */
    @Override
    public final List<String> failingChecks() {
        return showing(pullRequest()
                        .map(PullRequest::head)
                        .filter(shown -> !handled().contains("past " + shown)))
                .map(pr -> pr.checkNames(Check.State.FAILED))
                .orElse(List.of());
    }

    /** Whether the latest verdict is a pass, and is for the current head. */
    public final boolean headPassed() {
        return head().flatMap(this::verdictOn).orElse(false);
    }

    /** The latest verdict, if it is for this commit. */
    public final Optional<Boolean> verdictOn(String commit) {
        return reviewCycles().isEmpty()
                ? Optional.empty()
                : Optional.of(reviewCycles().get(reviewCycles().size() - 1))
                        .filter(cycle -> cycle.commit().equals(commit))
                        .map(ReviewCycle::passed);
    }

    public final Builder toBuilder() {
        return builder().from(this);
    }

    /** Builds the facts, for tests that start from the middle. */
    public static final class Builder extends ImmutablePipelineFacts.Builder {
        Builder() {}
    }
}
