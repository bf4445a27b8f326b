package dev.sluice.lifecycle;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.workflow.BaseTip;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CommentOnPr;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.kit.CardPart;
import dev.sluice.workflow.kit.PersonPart;
import java.time.Duration;
import java.util.List;

/** The guards, updates and effects of the merge train. */
final class TrainRules {
    private static final int MOST_UPDATES = 3;

    /** How long a check that isn't required gets to show up, once the others have ended. */
    private static final Duration CHECKS_APPEAR = Duration.ofMinutes(5);

    static final Guard<LifecycleFacts, Object> UPDATES_LEFT =
            Guard.onFacts("updates left", facts -> facts.updates() < MOST_UPDATES);

    static final Guard<LifecycleFacts, Object> HAD_APPROVAL =
            Guard.onFacts("no approval was missing before the base was merged in", LifecycleFacts::hadApproval);

    static final Guard<LifecycleFacts, Event> ABSENT_FOR_GOOD = Guard.of(
            "an earlier head's check never showed up",
            (facts, event) -> !absentChecks(facts).isEmpty()
                    && !facts.pr().checks().isEmpty()
                    && facts.pr().checkNames(Check.State.PENDING).isEmpty()
                    && facts.hasWaited(CHECKS_APPEAR, event.at()));

    static final Emit<LifecycleFacts, Object, Effect> ALERT_DISMISSED =
            PersonPart.alert((facts, event) -> "needs a new approval, because merging the base into pull request "
                    + facts.pr().number() + " dismissed the last one. It merges once it is approved.");

    static final Emit<LifecycleFacts, Object, Effect> COMMENT_DISMISSED = Emit.of(
            "ask for approval",
            (facts, event) -> new CommentOnPr(
                    facts.pr().number(),
                    "Commit " + facts.pr().head() + " only merges the base, but it dismissed the approval."
                            + " Please approve again.",
                    ""));

    static final Emit<LifecycleFacts, Object, Effect> EXPLAIN_DISMISSED = CardPart.explain(
            facts -> "Pull request " + facts.pr().number() + " needs a new approving review, because commit "
                    + facts.pr().head() + " merged the base and dismissed the last one.");

    private TrainRules() {}

    /** Without checks an update would show nothing new, and a merge queue checks the merged result itself. */
    static boolean needsTheTip(LifecycleFacts facts, Policy policy) {
        return policy.upToDate()
                && !facts.pr().checks().isEmpty()
                && facts.pr().mergeQueue().isEmpty();
    }

    /** Without such a list, a check that hasn't shown up may be the only one that matters. */
    static Guard<Object, Object> namesRequiredChecks(Policy policy) {
        return Guard.onFacts(
                "required checks are named",
                facts -> !policy.requiredChecks().orElse(List.of()).isEmpty());
    }

    static Guard<LifecycleFacts, Object> upToDate(Policy policy) {
        return Guard.onFacts("head holds the base's tip", facts -> {
            boolean protectionObjects = facts.pr().mergeability() == Mergeability.BEHIND
                    && facts.pr().mergeQueue().isEmpty();
            return !protectionObjects
                    && (facts.baseTip().filter(BaseTip::held).isPresent() || !needsTheTip(facts, policy));
        });
    }

    static List<String> absentChecks(LifecycleFacts facts) {
        List<String> shown = facts.pr().checks().stream().map(Check::name).toList();
        return facts.expectedChecks().stream()
                .filter(name -> !shown.contains(name))
                .toList();
    }

    static LifecycleFacts update(LifecycleFacts facts, Object cause) {
        return facts.toBuilder().updates(facts.updates() + 1).build();
    }

    static LifecycleFacts leaveLine(LifecycleFacts facts, Object cause) {
        return facts.toBuilder().updates(0).build();
    }

    static LifecycleFacts lostApproval(LifecycleFacts facts, Object cause) {
        return facts.toBuilder().updates(0).hadApproval(false).build();
    }

    static LifecycleFacts expectNoMore(LifecycleFacts facts, Object cause) {
        return facts.toBuilder()
                .expectedChecks(List.of())
                .reviewedChecks(List.of())
                .build();
    }

    static Setback overtaken(LifecycleFacts facts, Object cause) {
        return Setbacks.held(
                "head holds the base's tip",
                "it was brought up to date " + facts.updates()
                        + " times, and each time the base moved on before it could merge");
    }
}
