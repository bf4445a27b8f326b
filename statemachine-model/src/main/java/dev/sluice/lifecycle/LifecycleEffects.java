package dev.sluice.lifecycle;

import dev.sluice.fsm.Emit;
import dev.sluice.lifecycle.LifecycleFacts.Awaiting;
import dev.sluice.lifecycle.LifecycleFacts.Rework;
import dev.sluice.port.Finding;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.workflow.BaseTip;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.AddLabel;
import dev.sluice.workflow.Effect.ArchiveCard;
import dev.sluice.workflow.Effect.CloseIssue;
import dev.sluice.workflow.Effect.ConfirmCard;
import dev.sluice.workflow.Effect.ConfirmPr;
import dev.sluice.workflow.Effect.DeferCard;
import dev.sluice.workflow.Effect.DeleteBranch;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.LinkPr;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.Preflight;
import dev.sluice.workflow.Effect.RemoveLabel;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.internal.JobRules;
import dev.sluice.workflow.internal.PrRules;
import dev.sluice.workflow.internal.PushRules;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;

/** The work that the lifecycle's rows ask for. What they say to people is in {@link Notices}. */
final class LifecycleEffects {
    /** How long a reading of the gates is good for. */
    private static final Duration GATES_LAST = Duration.ofMinutes(1);

    /** It asks nothing of the forge, whose credentials are for the preflight to judge. */
    static final Emit<LifecycleFacts, Event, Effect> START_PREVALIDATE =
            start(Stage.PREVALIDATE, (facts, order) -> order);

    static final Emit<LifecycleFacts, Event, Effect> START_PLAN =
            start(Stage.PLAN, (facts, order) -> order.opensRun(true));

    static final Emit<LifecycleFacts, Event, Effect> START_DEVELOP = start(
            Stage.DEVELOP,
            (facts, order) -> order.findings(
                            facts.findings().stream().filter(Finding::blocking).toList())
                    .reworks(facts.pullRequest()
                            .filter(pr -> pr.state() == PullRequest.State.OPEN)
                            .map(pr -> facts.queueFailures().isEmpty() ? PrRules.withoutQueue(pr) : pr))
                    .mergesBase(facts.owed().orElse(null) == Rework.CONFLICT));

    static final Emit<LifecycleFacts, Event, Effect> START_REVIEW = start(
            Stage.REVIEW,
            (facts, order) -> judging(facts, order).lens(facts.lane().lenses().get(facts.lensesDone())));

    static final Emit<LifecycleFacts, Event, Effect> START_REFUTE = start(
            Stage.REFUTE,
            (facts, order) -> judging(facts, order)
                    .addFindings(facts.doubted().get(0).finding())
                    .lens(facts.doubted().get(0).lens()));

    static final Emit<LifecycleFacts, Event, Effect> START_LESSONS =
            start(Stage.LESSONS, (facts, order) -> judging(facts, order).findings(facts.findings()));

    static final Emit<LifecycleFacts, Event, Effect> START_WATCH =
            start(Stage.WATCH, (facts, order) -> order.mergeCommit(facts.pr().mergeCommit()));

    static final Emit<LifecycleFacts, Event, Effect> START_FREE_WATCH = start(
            Stage.WATCH,
            (facts, order) -> order.mergeCommit(facts.pr().mergeCommit()).withoutAgent(true));

    static final Emit<LifecycleFacts, Event, Effect> RUN_PREFLIGHT =
            await("run preflight", Awaiting.PREFLIGHT, (facts, event) -> new Preflight());

    static final Emit<LifecycleFacts, Event, Effect> CONFIRM_CARD =
            await("reread card", Awaiting.CARD, (facts, event) -> new ConfirmCard());

    static final Emit<LifecycleFacts, Event, Effect> OPEN_PR = await(
            "push and open PR",
            Awaiting.PUSH,
            (facts, event) -> new OpenPr(
                    facts.head().orElseThrow(),
                    Notices.title(facts),
                    Notices.body(facts),
                    "",
                    facts.adopted() && facts.pr().draft(),
                    facts.runStartedAt().orElseThrow(),
                    facts.earlierPr()));

    /** Only a read shows checks and reviews; what opening a pull request returns does not. */
    static final Emit<LifecycleFacts, Event, Effect> READ_PR = await(
            "reread PR", Awaiting.PR, (facts, event) -> new ConfirmPr(facts.pr().number()));

    /** Comes after the comment that tells of the rework, and closes the matter. */
    static final Emit<LifecycleFacts, Event, Effect> READ_REWORKED_PR = Emit.noted(
            "reread PR",
            (facts, event) -> facts.toBuilder()
                    .awaiting(Awaiting.PR)
                    .owed(Optional.empty())
                    .build(),
            (facts, event) -> new ConfirmPr(facts.pr().number()));

    static final Emit<LifecycleFacts, Event, Effect> MERGE_BASE = await(
            "merge base",
            Awaiting.BASE_MERGE,
            (facts, event) -> new MergeBase(facts.head().orElseThrow()));

    static final Emit<LifecycleFacts, Event, Effect> INSPECT = await(
            "inspect PR",
            Awaiting.INSPECTION,
            (facts, event) -> new Inspect(facts.pr().number(), facts.approved().orElseThrow()));

    static final Emit<LifecycleFacts, Event, Effect> CLOSE_ISSUE =
            await("close issue", Awaiting.CLOSE, (facts, event) -> new CloseIssue());

    /** A run's last effect. Finished tickets stay in memory for good, so they then let go of their text. */
    static final Emit<LifecycleFacts, Event, Effect> ARCHIVE =
            Emit.noted("archive card", RunUpdates::finish, (facts, event) -> new ArchiveCard());

    static final Emit<LifecycleFacts, Event, Effect> DEFER_CARD =
            Emit.of("put card last", (facts, event) -> new DeferCard());

    static final Emit<LifecycleFacts, PrOpened, Effect> LINK_PR =
            Emit.of("link PR", (facts, opened) -> new LinkPr(opened.pullRequest()));

    static final Emit<LifecycleFacts, Event, Effect> DELETE_BRANCH = Emit.of(
            "delete branch",
            (facts, event) -> new DeleteBranch(facts.pr().branch(), facts.pr().head()));

    static final Emit<LifecycleFacts, Event, Effect> DROP_WORKTREE =
            Emit.of("drop worktree", (facts, event) -> new DropWorktree(facts.prIs(PullRequest.State.MERGED)));

    private LifecycleEffects() {}

    static String mergeReady(Policy policy) {
        return policy.labelPrefix() + ":merge-ready";
    }

    static Emit<LifecycleFacts, Event, Effect> merge(Policy policy) {
        return await(
                "merge",
                Awaiting.MERGE,
                (facts, event) -> new Merge(
                        facts.pr().number(),
                        facts.approved().orElseThrow(),
                        Notices.title(facts),
                        Notices.body(facts),
                        event.at().plus(GATES_LAST),
                        facts.vetted(),
                        facts.baseTip()
                                .filter(tip -> TrainRules.needsTheTip(facts, policy))
                                .map(BaseTip::commit),
                        facts.queueEntry().isPresent()));
    }

    static Emit<LifecycleFacts, Event, Effect> addMergeReady(Policy policy) {
        return Emit.of(
                "add merge-ready", (facts, event) -> new AddLabel(facts.pr().number(), mergeReady(policy)));
    }

    static Emit<LifecycleFacts, Event, Effect> removeMergeReady(Policy policy) {
        return Emit.of(
                "remove merge-ready",
                (facts, event) -> new RemoveLabel(facts.pr().number(), mergeReady(policy)));
    }

    static Emit<LifecycleFacts, Event, Effect> addDeployChecked(Policy policy) {
        return Emit.of(
                "add deploy-checked", (facts, event) -> new AddLabel(facts.pr().number(), deployChecked(policy)));
    }

    static Emit<LifecycleFacts, Event, Effect> removeDeployChecked(Policy policy) {
        return Emit.of(
                "remove deploy-checked",
                (facts, event) -> new RemoveLabel(facts.pr().number(), deployChecked(policy)));
    }

    private static String deployChecked(Policy policy) {
        return policy.labelPrefix() + ":deploy-checked";
    }

    private static Emit<LifecycleFacts, Event, Effect> start(
            Stage stage, BiFunction<LifecycleFacts, JobOrder.Builder, JobOrder.Builder> particulars) {
        return Emit.noted(
                "start " + stage.name().toLowerCase(Locale.ROOT),
                (facts, event) -> facts.toBuilder()
                        .job(facts.job() + 1)
                        .awaiting(Awaiting.JOB)
                        // A watch has a checkout of its own.
                        .keepsWorktree(facts.keepsWorktree() && stage == Stage.WATCH)
                        .notBefore(Optional.empty())
                        .build(),
                (facts, event) -> new StartJob(
                        particulars.apply(facts, order(facts, stage)).build()));
    }

    private static JobOrder.Builder judging(LifecycleFacts facts, JobOrder.Builder order) {
        return order.summary(JobRules.authorsSummary(
                        facts.summary(), facts.reworkSummary().orElse("")))
                .checks(PrRules.checksOn(facts, facts.head()));
    }

    private static JobOrder.Builder order(LifecycleFacts facts, Stage stage) {
        return JobOrder.builder()
                .number(facts.job())
                .stage(stage)
                .brief(
                        stage == Stage.WATCH && facts.edited()
                                ? withoutText(facts)
                                : facts.brief().orElseThrow())
                .history(PushRules.history(facts, facts.setback().map(Setbacks::inFull)))
                .sentBack(stage.changesFiles() && PushRules.wasSentBack(facts))
                .plan(facts.plan())
                .guidance(facts.guidance());
    }

    /** A merge can overtake a stranger's edit, and then the watch starts though nobody has accepted that text. */
    private static Brief withoutText(LifecycleFacts facts) {
        String key = facts.brief().orElseThrow().key();
        return new Brief(key, key, "");
    }

    private static Emit<LifecycleFacts, Event, Effect> await(
            String name, Awaiting reply, BiFunction<LifecycleFacts, Event, Effect> request) {
        return Emit.noted(
                name, (facts, event) -> facts.toBuilder().awaiting(reply).build(), request);
    }
}
