package dev.sluice.lifecycle;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Tick;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.BaseTip;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.AddLabel;
import dev.sluice.workflow.Effect.ArchiveCard;
import dev.sluice.workflow.Effect.ConfirmPr;
import dev.sluice.workflow.Effect.DeferCard;
import dev.sluice.workflow.Effect.DeleteBranch;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.RemoveLabel;
import dev.sluice.workflow.Event.MergeReply;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.kit.JobPart;
import dev.sluice.workflow.kit.Proposals;
import dev.sluice.workflow.kit.PullRequestPart;
import dev.sluice.workflow.kit.PushPart;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The work that the lifecycle's rows ask for. What they say to people is in {@link Notices}. */
final class LifecycleEffects {
    /** How long a reading of the gates is good for. */
    private static final Duration GATES_LAST = Duration.ofMinutes(1);

    static final Request<Object, MergeReply, Effect> MERGE =
            Request.<Object, Effect>named("merge").answeredByAny(MergeReply.class);

    static final Emit<LifecycleFacts, Object, Effect> OPEN_PR = PushPart.openPr(facts -> new OpenPr(
            facts.head().orElseThrow(),
            Proposals.title(facts),
            Proposals.body(facts, facts.summary()),
            "",
            facts.adopted() && facts.pr().draft(),
            facts.runStartedAt().orElseThrow(),
            facts.earlierPr()));

    /** Rereads the pull request and notes that the rework is no longer owed, so it must follow the comment that reports the rework. */
    static final Emit<LifecycleFacts, Object, Effect> READ_REWORKED_PR = Emit.<LifecycleFacts, Object, Effect>noted(
                    "reread PR",
                    (facts, cause) -> facts.toBuilder().rework(Optional.empty()).build(),
                    (facts, cause) -> new ConfirmPr(facts.pr().number()))
            .asking(PullRequestPart.PR_READ);

    /** A run's last effect. Finished tickets stay in memory for good, so they then let go of their text. */
    static final Emit<LifecycleFacts, Object, Effect> ARCHIVE =
            Emit.noted("archive card", RunUpdates::finish, (facts, cause) -> new ArchiveCard());

    static final Emit<LifecycleFacts, Object, Effect> DEFER_CARD =
            Emit.onFacts("put card last", facts -> new DeferCard());

    static final Emit<LifecycleFacts, Object, Effect> DELETE_BRANCH = Emit.onFacts(
            "delete branch",
            facts -> new DeleteBranch(facts.pr().branch(), facts.pr().head()));

    static final Emit<LifecycleFacts, Object, Effect> DROP_WORKTREE =
            Emit.onFacts("drop worktree", facts -> new DropWorktree(facts.prIs(PullRequest.State.MERGED)));

    private LifecycleEffects() {}

    static JobOrder.Builder plan(LifecycleFacts facts, JobOrder.Builder order) {
        return order.opensRun(true);
    }

    static JobOrder.Builder develop(LifecycleFacts facts, JobOrder.Builder order) {
        return order.findings(facts.blockingFindings())
                .reworks(facts.pullRequest()
                        .filter(pr -> pr.state() == PullRequest.State.OPEN)
                        .map(pr -> facts.queueFailures().isEmpty() ? PullRequestPart.withoutQueue(pr) : pr));
    }

    /** The lane's lenses come first, and then the project's own. */
    static JobOrder.Builder review(LifecycleFacts facts, JobOrder.Builder order, List<String> ownLenses) {
        int own = facts.lensesDone() - facts.lane().lenses().size();
        return own < 0
                ? judging(facts, order).lens(facts.lens())
                : judging(facts, order).task(Task.lens(ownLenses.get(own)));
    }

    static JobOrder.Builder refute(LifecycleFacts facts, JobOrder.Builder order) {
        return judging(facts, order)
                .addFindings(facts.doubted().get(0).finding())
                .lens(facts.doubted().get(0).lens());
    }

    static JobOrder.Builder lessons(LifecycleFacts facts, JobOrder.Builder order) {
        return judging(facts, order).findings(facts.openFindings());
    }

    /** A merge can overtake a stranger's edit, and then the watch starts though nobody has accepted that text. */
    static JobOrder.Builder watch(LifecycleFacts facts, JobOrder.Builder order) {
        Brief brief = facts.brief().orElseThrow();
        return order.mergeCommit(facts.pr().mergeCommit())
                .brief(facts.edited() ? new Brief(brief.key(), brief.key(), "") : brief);
    }

    static Emit<LifecycleFacts, Tick, Effect> merge(Policy policy) {
        return Emit.<LifecycleFacts, Tick, Effect>of(
                        "merge",
                        (facts, tick) -> new Merge(
                                facts.pr().number(),
                                facts.approved().orElseThrow(),
                                Proposals.title(facts),
                                Proposals.body(facts, facts.summary()),
                                tick.at().plus(GATES_LAST),
                                facts.vetted(),
                                facts.baseTip()
                                        .filter(tip -> TrainRules.needsTheTip(facts, policy))
                                        .map(BaseTip::commit),
                                facts.queueEntry().isPresent()))
                .asking(MERGE);
    }

    static String mergeReady(Policy policy) {
        return policy.labelPrefix() + ":merge-ready";
    }

    static Emit<LifecycleFacts, Object, Effect> addMergeReady(Policy policy) {
        return Emit.onFacts("add merge-ready", facts -> new AddLabel(facts.pr().number(), mergeReady(policy)));
    }

    static Emit<LifecycleFacts, Object, Effect> removeMergeReady(Policy policy) {
        return Emit.onFacts(
                "remove merge-ready", facts -> new RemoveLabel(facts.pr().number(), mergeReady(policy)));
    }

    static Emit<LifecycleFacts, Object, Effect> addDeployChecked(Policy policy) {
        return Emit.onFacts(
                "add deploy-checked", facts -> new AddLabel(facts.pr().number(), deployChecked(policy)));
    }

    static Emit<LifecycleFacts, Object, Effect> removeDeployChecked(Policy policy) {
        return Emit.onFacts(
                "remove deploy-checked", facts -> new RemoveLabel(facts.pr().number(), deployChecked(policy)));
    }

    private static String deployChecked(Policy policy) {
        return policy.labelPrefix() + ":deploy-checked";
    }

    private static JobOrder.Builder judging(LifecycleFacts facts, JobOrder.Builder order) {
        return JobPart.judging(facts, order, facts.reworkSummary().orElse(""));
    }
}
