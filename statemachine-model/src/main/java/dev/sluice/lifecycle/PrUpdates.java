package dev.sluice.lifecycle;

import dev.sluice.fsm.Tick;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.Inspected;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.kit.BasePart;
import dev.sluice.workflow.kit.PushPart;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How rows change what is known of the branch and its pull request. */
final class PrUpdates {
    private static final Duration AUTOMATION_WINDOW = Duration.ofMinutes(1);

    private PrUpdates() {}

    /** The branch has this tip. For a new one, any wait starts afresh. */
    static LifecycleFacts follow(LifecycleFacts facts, String head) {
        return PushPart.isHead(facts, head)
                ? facts
                : afresh(PushPart.follow(facts, head)).build();
    }

    static LifecycleFacts opened(LifecycleFacts facts, PrOpened opened) {
        return pushed(facts, opened).toBuilder()
                .automationUntil(opened.at().plus(AUTOMATION_WINDOW))
                .build();
    }

    static LifecycleFacts pushed(LifecycleFacts facts, PrOpened opened) {
        return PushPart.pushed(facts, opened).toBuilder().adopted(true).build();
    }

    static LifecycleFacts see(LifecycleFacts facts, PullRequest read, Policy policy) {
        PullRequest pr = facts.asOwn(read);
        return facts.toBuilder()
                .pullRequest(pr)
                .labelSeen(facts.labelSeen() || pr.labels().contains(LifecycleEffects.mergeReady(policy)))
                .build();
    }

    static LifecycleFacts baseMerged(LifecycleFacts facts, BaseMerged merged) {
        List<Check> before =
                facts.showing(facts.head()).map(PullRequest::checks).orElse(List.of());
        return afresh(BasePart.merged(facts, merged))
                .expectedChecks(Stream.concat(
                                facts.reviewedChecks().stream(), before.stream().map(Check::name))
                        .distinct()
                        .toList())
                .hadApproval(facts.pr().mergeability() != Mergeability.CONFLICTING
                        && facts.pr().mergeability() != Mergeability.UNKNOWN
                        && !Gate.lacksApproval(facts.pr()))
                .build();
    }

    static LifecycleFacts labelled(LifecycleFacts facts, Tick tick) {
        return facts.toBuilder()
                .labelSeen(false)
                .retries(0)
                .size(Optional.empty())
                .waitingSince(Optional.empty())
                .build();
    }

    static LifecycleFacts startClock(LifecycleFacts facts, Tick tick) {
        return facts.toBuilder().waitingSince(tick.at()).build();
    }

    static LifecycleFacts stopClock(LifecycleFacts facts, Object cause) {
        return facts.toBuilder().waitingSince(Optional.empty()).build();
    }

    static LifecycleFacts takeTurn(LifecycleFacts facts, Event event) {
        return facts.toBuilder()
                .size(Optional.empty())
                .baseTip(Optional.empty())
                .vetted(false)
                .build();
    }

    static LifecycleFacts vetted(LifecycleFacts facts, Event event) {
        return facts.toBuilder().vetted(true).queueEntry(Optional.empty()).build();
    }

    static LifecycleFacts inspected(LifecycleFacts facts, Inspected inspected, Policy policy) {
        return see(facts, inspected.pullRequest(), policy).toBuilder()
                .size(inspected.size())
                .baseTip(inspected.baseTip())
                .build();
    }

    static LifecycleFacts holdForApproval(LifecycleFacts facts, Tick tick) {
        return facts.withBarred(Optional.of(new BarredCommit(
                facts.head().orElseThrow(), facts.size().orElseThrow().protectedPaths(), List.of())));
    }

    static LifecycleFacts mergeAnswered(LifecycleFacts facts, MergeAnswered answered) {
        return facts.withSetback(answered.failure().map(failure -> new Setback("The merge failed.", failure)));
    }

    private static LifecycleFacts.Builder afresh(LifecycleFacts facts) {
        return facts.toBuilder()
                .expectedChecks(List.of())
                .hadApproval(false)
                .queueFailures(List.of())
                .waitingSince(Optional.empty());
    }
}
