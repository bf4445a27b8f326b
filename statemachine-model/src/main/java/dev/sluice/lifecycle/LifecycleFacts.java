package dev.sluice.lifecycle;

import dev.sluice.port.Finding;
import dev.sluice.port.Lane;
import dev.sluice.port.Lens;
import dev.sluice.port.PullRequest;
import dev.sluice.port.internal.ValueStyle;
import dev.sluice.workflow.BaseTip;
import dev.sluice.workflow.Size;
import dev.sluice.workflow.TicketFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** What the lifecycle remembers of a ticket besides its {@link Step}. */
@Value.Immutable
@ValueStyle
public abstract class LifecycleFacts implements TicketFacts<LifecycleFacts> {
    LifecycleFacts() {}

    /** What is known of the deploy of this run's merge. */
    public enum Deploy {
        UNCHECKED,
        WATCHED,
        /** The watch passed, or the project has none. */
        HEALTHY,
        FAILED
    }

    /** A finding, and the built-in lens that raised it, if one did. */
    public record Raised(Optional<Lens> lens, Finding finding) {
        /** A project's own lens may look for anything, so what it finds is kept from the public too. */
        boolean mayConcernSecurity() {
            return lens.orElse(Lens.SECURITY) == Lens.SECURITY;
        }
    }

    /** A request to join the merge queue, and the id of the last removal from there before it. */
    public record QueueEntry(Optional<String> earlierRemoval) {}

    public static Builder builder() {
        return new Builder();
    }

    /** The facts of a ticket that was just ingested. */
    public static LifecycleFacts initial() {
        return builder().build();
    }

    /** Dispatch attempts, defers included, since a person queued the ticket. */
    @Value.Default
    public int attempts() {
        return 0;
    }

    public abstract Optional<Instant> deferredAt();

    @Value.Default
    public Lane lane() {
        return Lane.STANDARD;
    }

    /** Whether this run opened or adopted {@link #pullRequest()}. */
    @Value.Default
    public boolean adopted() {
        return false;
    }

    /** The number of the pull request that was known before this run, or 0. */
    @Value.Default
    public long earlierPr() {
        return 0;
    }

    /** Until when one move to In progress counts as the board's own reaction to the pull request. */
    public abstract Optional<Instant> automationUntil();

    /** Since when something with a time limit has been awaited: the head's checks, a gate, or the merge queue. */
    public abstract Optional<Instant> waitingSince();

    /** The findings that are yet to be put to a refuter. */
    public abstract List<Raised> doubted();

    /** The findings that survived: this round's, and earlier rounds' that didn't block. */
    public abstract List<Raised> confirmed();

    @Value.Default
    public boolean followUpFiled() {
        return false;
    }

    /** Whether this run's lessons were written. */
    @Value.Default
    public boolean learned() {
        return false;
    }

    /** Whether the forge has shown the merge-ready label since it was added. */
    @Value.Default
    public boolean labelSeen() {
        return false;
    }

    /** What the agent said of the latest rework, once it has finished that. */
    public abstract Optional<String> reworkSummary();

    /** Operators' revisions that no rework has taken up yet. */
    public abstract List<String> revisions();

    /** The ids of the reviews that have had their rework. */
    public abstract List<String> answeredReviews();

    /** The change's size, as measured for the current turn to merge. */
    public abstract Optional<Size> size();

    /** The base's tip, as read for the current turn to merge. */
    public abstract Optional<BaseTip> baseTip();

    /** Whether the host's own gates have agreed, in the current turn to merge. */
    @Value.Default
    public boolean vetted() {
        return false;
    }

    /** How often the base was merged in for a turn to merge, since the pull request last left the line. */
    @Value.Default
    public int updates() {
        return 0;
    }

    /** The checks that had reported when the review began. */
    public abstract List<String> reviewedChecks();

    /** Whether the base was merged into a head that lacked no approval. */
    @Value.Default
    public boolean hadApproval() {
        return false;
    }

    /** The checks that the head had before the base was merged in. A forge takes a while to start them again. */
    public abstract List<String> expectedChecks();

    /** Present for as long as the pull request may be in the merge queue at Sluice's request. */
    public abstract Optional<QueueEntry> queueEntry();

    /** Until when a request to join the queue that got no clear answer may still take effect. The first read after that ends it. */
    public abstract Optional<Instant> lateEntryUntil();

    /** The checks that failed for the head in the merge queue. */
    public abstract List<String> queueFailures();

    /** A commit that the agent was given to mend, and left as it was. It never pays for another rework. */
    public abstract Optional<String> unmended();

    /** Whether Sluice ran jobs for the card that {@link #job()} doesn't count. */
    @Value.Default
    public boolean pastWork() {
        return false;
    }

    @Value.Default
    public Deploy deploy() {
        return Deploy.UNCHECKED;
    }

    @Override
    public final List<Finding> openFindings() {
        return confirmed().stream().map(Raised::finding).toList();
    }

    @Override
    public final List<String> failingChecks() {
        return Stream.concat(TicketFacts.super.failingChecks().stream(), queueFailures().stream())
                .distinct()
                .toList();
    }

    /** Whether this run's pull request is in this state. */
    final boolean prIs(PullRequest.State state) {
        return adopted() && pr().state() == state;
    }

    final List<Finding> blockingFindings() {
        return openFindings().stream().filter(Finding::blocking).toList();
    }

    /** Whether the wait that began at {@link #waitingSince()} has lasted this long. */
    final boolean hasWaited(Duration duration, Instant now) {
        return waitingSince()
                .filter(since -> !now.isBefore(since.plus(duration)))
                .isPresent();
    }

    /** The lane's next lens, or none once it is the turn of the project's own. */
    final Optional<Lens> lens() {
        return lane().lenses().stream().skip(lensesDone()).findFirst();
    }

    public final Builder toBuilder() {
        return builder().from(this);
    }

    /** Builds the facts, for tests that start from the middle. */
    public static final class Builder extends ImmutableLifecycleFacts.Builder {
        Builder() {}
    }
}
