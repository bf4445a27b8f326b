package dev.sluice.lifecycle;

import static dev.sluice.lifecycle.LifecycleEffects.mergeReady;

import dev.sluice.lifecycle.LifecycleFacts.Awaiting;
import dev.sluice.lifecycle.LifecycleFacts.Setback;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.Inspected;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.internal.PrRules;
import dev.sluice.workflow.internal.TimerRules;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How rows change what is known of the branch and its pull request. */
final class PrUpdates {
    private static final int FORMER_HEADS = 3;
    private static final Duration AUTOMATION_WINDOW = Duration.ofMinutes(1);

    /** A forge may go on asking for a base merge that has nothing left to merge. */
    private static final Duration BASE_MERGE_REST = Duration.ofMinutes(1);

    private PrUpdates() {}

    /** The branch has a new tip, which has no verdict and for which any wait starts afresh. */
    static LifecycleFacts.Builder advance(LifecycleFacts facts, String head) {
        if (facts.head().filter(head::equals).isPresent()) {
            return facts.toBuilder();
        }
        return facts.toBuilder()
                .head(head)
                .formerHeads(former(facts, facts.head(), head))
                .approved(Optional.empty())
                .expectedChecks(List.of())
                .hadApproval(false)
                .queueFailures(List.of())
                .waitingSince(Optional.empty());
    }

    static LifecycleFacts follow(LifecycleFacts facts, String head) {
        return advance(facts, head).awaiting(Awaiting.NOTHING).build();
    }

    static LifecycleFacts opened(LifecycleFacts facts, PrOpened opened) {
        return pushed(facts, opened).toBuilder()
                .automationUntil(opened.at().plus(AUTOMATION_WINDOW))
                .build();
    }

    /** The push has just succeeded, so a forge that shows another commit is lagging. */
    static LifecycleFacts pushed(LifecycleFacts facts, PrOpened opened) {
        return facts.toBuilder()
                .pullRequest(opened.pullRequest())
                .adopted(true)
                .formerHeads(former(facts, Optional.of(opened.pullRequest().head()), opened.commit()))
                .retries(0)
                .build();
    }

    static LifecycleFacts pushRefused(LifecycleFacts facts, Event event) {
        return facts.toBuilder().pushRefused(true).build();
    }

    static LifecycleFacts see(LifecycleFacts facts, PullRequest pr, Policy policy) {
        return facts.toBuilder()
                .pullRequest(pr)
                .labelSeen(facts.labelSeen() || pr.labels().contains(mergeReady(policy)))
                .build();
    }

    static LifecycleFacts read(LifecycleFacts facts, PullRequest pr, Policy policy) {
        return see(facts, pr, policy).toBuilder().awaiting(Awaiting.NOTHING).build();
    }

    /** A clean merge of the base carries the verdict to the new head. */
    static LifecycleFacts baseMerged(LifecycleFacts facts, BaseMerged merged) {
        return advance(facts, merged.head())
                .expectedChecks(Stream.concat(
                                facts.reviewedChecks().stream(),
                                PrRules.checksOn(facts, facts.head()).stream().map(Check::name))
                        .distinct()
                        .toList())
                .hadApproval(facts.pr().mergeability() != Mergeability.CONFLICTING
                        && facts.pr().mergeability() != Mergeability.UNKNOWN
                        && !PrRules.lacksApproval(facts.pr()))
                .approved(facts.approved().filter(merged.commit()::equals).map(reviewed -> merged.head()))
                .notBefore(Optional.empty())
                .build();
    }

    static LifecycleFacts restIfAskedFor(LifecycleFacts facts, Event event) {
        Mergeability shown = facts.pr().mergeability();
        return shown == Mergeability.CONFLICTING || shown == Mergeability.BEHIND ? restBaseMerge(facts, event) : facts;
    }

    static LifecycleFacts restBaseMerge(LifecycleFacts facts, Event event) {
        return facts.toBuilder().notBefore(event.at().plus(BASE_MERGE_REST)).build();
    }

    static LifecycleFacts labelled(LifecycleFacts facts, Event event) {
        return facts.toBuilder()
                .holdsSlot(false)
                .labelSeen(false)
                .retries(0)
                .size(Optional.empty())
                .waitingSince(Optional.empty())
                .build();
    }

    static LifecycleFacts startClock(LifecycleFacts facts, Event event) {
        return facts.toBuilder().waitingSince(event.at()).build();
    }

    static LifecycleFacts stopClock(LifecycleFacts facts, Event event) {
        return facts.toBuilder().waitingSince(Optional.empty()).build();
    }

    static LifecycleFacts takeTurn(LifecycleFacts facts, Event event) {
        return facts.toBuilder()
                .waitingSince(event.at())
                .size(Optional.empty())
                .baseTip(Optional.empty())
                .vetted(false)
                .notBefore(Optional.empty())
                .build();
    }

    static LifecycleFacts vetted(LifecycleFacts facts, Event event) {
        return facts.toBuilder().vetted(true).queueEntry(Optional.empty()).build();
    }

    static LifecycleFacts giveUpTurn(LifecycleFacts facts, Event event) {
        return facts.toBuilder()
                .awaiting(Awaiting.NOTHING)
                .waitingSince(Optional.empty())
                .notBefore(event.at().plus(TimerRules.MERGE_TURN))
                .build();
    }

    static LifecycleFacts inspected(LifecycleFacts facts, Inspected inspected, Policy policy) {
        return read(facts, inspected.pullRequest(), policy).toBuilder()
                .size(inspected.size())
                .baseTip(inspected.baseTip())
                .waitingSince(Optional.empty())
                .build();
    }

    static LifecycleFacts mergeAnswered(LifecycleFacts facts, MergeAnswered answered) {
        return facts.toBuilder()
                .setback(answered.failure().map(failure -> new Setback("The merge failed.", failure)))
                .build();
    }

    private static List<String> former(LifecycleFacts facts, Optional<String> replaced, String head) {
        List<String> heads = Stream.concat(facts.formerHeads().stream(), replaced.stream())
                .filter(commit -> !commit.equals(head))
                .distinct()
                .toList();
        return heads.subList(Math.max(0, heads.size() - FORMER_HEADS), heads.size());
    }
}
