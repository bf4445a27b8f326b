package dev.sluice.verify.internal;

import dev.sluice.lifecycle.Lifecycle;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.LifecycleFacts.Raised;
import dev.sluice.lifecycle.Step;
import dev.sluice.port.Finding;
import dev.sluice.port.MergeQueue;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lifecycle, as the search sees it. */
public record LifecycleModel(Policy policy, Workflow<Step, LifecycleFacts> workflow)
        implements Model<Step, LifecycleFacts> {
    private static final Set<Step> DISPATCHING =
            EnumSet.of(Step.READY, Step.PREVALIDATING, Step.PREFLIGHT, Step.SPAWNING);
    private static final Set<Step> PARKED = EnumSet.of(Step.NEEDS_HUMAN, Step.ABANDONED, Step.DONE);

    private static final Set<Step> LABELLED = EnumSet.range(Step.MERGE_READY, Step.ENQUEUED);

    public LifecycleModel(Policy policy) {
        this(policy, Lifecycle.workflow(policy));
    }

    @Override
    public List<Step> states() {
        return Stream.of(Step.values())
                .filter(step -> policy.watchDeploys() || step.column() != Column.DEPLOYING)
                .toList();
    }

    @Override
    public String reviewRule() {
        return "Sluice merges only reviewed code";
    }

    @Override
    public boolean breaksReviewRule(Effect request, World world) {
        return request instanceof Merge merge && !world.passed(merge.commit());
    }

    @Override
    public boolean mayBeDone(World world) {
        return Model.super.mayBeDone(world) && (world.deployHealthy || !policy.watchDeploys());
    }

    @Override
    public boolean mayRest(Step step, LifecycleFacts facts, Column column) {
        boolean excused = facts.card().gone().isPresent() || facts.card().stuck() || column == Column.UNMAPPED;
        boolean unnoticedMerge = isMerged(facts) && facts.deploy() == LifecycleFacts.Deploy.UNCHECKED;
        return switch (step) {
            case DONE -> excused || column == Column.DONE;
            case ABANDONED ->
                excused
                        || (column == Column.DONE && !unnoticedMerge)
                        || (facts.job() == 0
                                && !facts.pastWork()
                                && column != Column.READY
                                && column != Column.NEEDS_HUMAN);
            case NEEDS_HUMAN ->
                facts.escalation().isPresent()
                        && (facts.card().stuck() || (column == Column.NEEDS_HUMAN && !unnoticedMerge));
            case CHECKING, MERGE_READY -> column == Column.AI_REVIEWING && workflow.waitsForPerson(step, facts);
            default -> false;
        };
    }

    @Override
    public boolean beginsRun(JobOrder order) {
        return order.stage() == Stage.PREVALIDATE;
    }

    @Override
    public List<Instant> deadlines(Step step, LifecycleFacts facts) {
        return isPastTheMerge(step, facts)
                ? List.of()
                : Stream.of(facts.automationUntil(), facts.lateEntryUntil(), waitEnds(facts))
                        .flatMap(Optional::stream)
                        .toList();
    }

    private Optional<Instant> waitEnds(LifecycleFacts facts) {
        return facts.waitingSince().map(since -> since.plus(policy.checksTimeout()));
    }

    @Override
    public List<String> answeredReviews(LifecycleFacts facts) {
        return facts.answeredReviews();
    }

    @Override
    public void addFacts(Key key, Step step, LifecycleFacts facts) {
        key.add(facts.deploy())
                .add(facts.job() > 0)
                .add(facts.adopted())
                .add(facts.job() == 0 && facts.pastWork())
                .add(facts.pushRefused())
                .add(failedStage(facts))
                .deadline(facts.lateEntryUntil());
        facts.queueEntry().ifPresentOrElse(entry -> addRemovals(key, entry, facts), () -> key.add(0));
        key.add(DISPATCHING.contains(step) ? facts.attempts() : 0);
        // Whatever takes a ticket on from there starts these again.
        boolean parked = PARKED.contains(step);
        key.add(parked ? 0 : facts.retries());
        if (isPastTheMerge(step, facts)) {
            return;
        }

        key.commit(facts.head());
        // A push that was under way can still give a parked run its pull request, and an approval resumes the run.
        if (!parked
                || facts.adopted()
                || facts.barred().isPresent()
                || facts.pushRefused()
                || facts.jobFailed()
                || !key.world.forgeQueue.isEmpty()) {
            addWork(key, step, facts);
        }
    }

    private static @Nullable Stage failedStage(LifecycleFacts facts) {
        return facts.jobFailed() ? facts.stage().orElse(null) : null;
    }

    private static boolean isMerged(LifecycleFacts facts) {
        return facts.adopted() && facts.pr().state() == PullRequest.State.MERGED;
    }

    private static boolean isPastTheMerge(Step step, LifecycleFacts facts) {
        return isMerged(facts) && (PARKED.contains(step) || facts.deploy() != LifecycleFacts.Deploy.UNCHECKED);
    }

    private void addWork(Key key, Step step, LifecycleFacts facts) {
        key.commit(facts.approved()).among(facts.formerHeads());
        key.add(facts.plan().isPresent() ? facts.lane() : null)
                .add(facts.failedRounds())
                .add(facts.unaskedReworks())
                .add(facts.learned());
        key.add(facts.unmended().equals(facts.head()))
                .add(facts.expectedChecks().size() > 1)
                .add(facts.reviewedChecks().size() > 1)
                .add(facts.hadApproval());
        // A retry starts these again, and so does the head that a rework makes.
        if (!PARKED.contains(step) && step != Step.REWORKING) {
            key.triage(facts.triage())
                    .add(facts.updates())
                    .add(facts.queueFailures().size());
        }
        key.add(facts.rework().orElse(null))
                .add(facts.rework().isPresent() && facts.reworkSummary().isPresent())
                .add(facts.revisions().isEmpty());
        key.deadline(waitEnds(facts));
        key.window(
                facts.automationUntil().orElse(null),
                key.world.column != facts.card().column());
        key.add(key.world.pr != null && key.world.pr.number() > facts.earlierPr());
        key.add(facts.followUpFiled())
                .add(facts.confirmed().stream()
                        .anyMatch(raised -> !raised.finding().blocking()));
        if (step == Step.REVIEWING
                || step == Step.REFUTING
                || failedStage(facts) == Stage.REVIEW
                || failedStage(facts) == Stage.REFUTE) {
            key.add(facts.lensesDone())
                    .add(facts.openFindings().stream().anyMatch(Finding::blocking))
                    .add(facts.doubted().size());
            facts.doubted().stream().map(Raised::finding).forEach(finding -> key.add(finding.blocking()));
        } else if (LABELLED.contains(step)) {
            key.add(step == Step.GATING && facts.vetted())
                    .add(step == Step.MERGING
                            && facts.waits().requests().stream()
                                    .noneMatch(open -> open.request().equals("merge"))
                            && facts.queueEntry().isPresent()
                            && facts.setback().isEmpty());
            key.add(facts.labelSeen())
                    .add(facts.size()
                            .map(size -> size.lines() > 1
                                    ? 1
                                    : 2 + size.protectedPaths().size())
                            .orElse(0));
        }
    }

    /** Of a removal from the merge queue, only whether it is news matters, and whether checks caused it. */
    private static void addRemovals(Key key, LifecycleFacts.QueueEntry entry, LifecycleFacts facts) {
        for (PullRequest pr : List.of(key.world.pr(), facts.pr())) {
            key.add(pr.mergeQueue()
                    .flatMap(MergeQueue::removal)
                    .filter(removal -> !entry.earlierRemoval().equals(Optional.of(removal.id())))
                    .map(removal -> 2 + removal.failedChecks().size())
                    .orElse(1));
        }
    }
}
