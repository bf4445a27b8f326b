package dev.sluice.lifecycle;

import dev.sluice.fsm.Decision;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.Standing.Role;
import dev.sluice.workflow.Triage.Blame;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.kit.EditPart;
import dev.sluice.workflow.kit.KitWorkflow;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.RowBuilder;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What the lifecycle's steps mean to the scheduler and to people, where that depends on more than the step. */
final class LifecycleWorkflow extends KitWorkflow<Step, LifecycleFacts> {
    LifecycleWorkflow(WorkflowBuilder<Step, LifecycleFacts> declared) {
        super(declared);
    }

    @Override
    public boolean admits(Column column) {
        return column != Column.DONE && column != Column.UNMAPPED;
    }

    @Override
    public boolean sharesWithPeople(Column column) {
        return admits(column) && column != Column.READY && column != Column.NEEDS_HUMAN;
    }

    /** Nothing is called done until the board has been read back. */
    @Override
    public String stateName(Step step) {
        Column beforeDone = policy.watchDeploys() ? Column.DEPLOYING : Column.AI_REVIEWING;
        Column column = step == Step.CLOSING ? beforeDone : step.column();
        return step == Step.ABANDONED ? "abandoned" : column.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Standing standing(Step step, LifecycleFacts facts) {
        Role deploying = policy.waitForDeploy() ? Role.DEPLOYING : Role.NONE;
        boolean failedDeploy = policy.waitForDeploy() && facts.deploy() == LifecycleFacts.Deploy.FAILED;
        Role role = switch (step) {
            case READY -> Role.WANTS_VETTING;
            case PREVALIDATING, PREFLIGHT, SPAWNING -> Role.IN_VETTING;
            case MERGE_READY -> Role.WANTS_MERGE;
            case UPDATING -> Role.KEEPS_TURN;
            case GATING, MERGING -> Role.MERGING;
            // The queue lines merges up itself, but it wouldn't wait for a deploy.
            case ENQUEUED -> policy.watchDeploys() && policy.waitForDeploy() ? Role.KEEPS_TURN : Role.NONE;
            case LAUNCHING, WATCHING -> deploying;
            case NEEDS_HUMAN -> failedDeploy ? Role.DEPLOY_FAILED : Role.NONE;
            default -> Role.NONE;
        };
        return new Standing(role, facts.deferredAt());
    }

    @Override
    public boolean waitsForPerson(Step step, LifecycleFacts facts) {
        boolean awaitsApproval = step == Step.MERGE_READY && Gate.lacksApproval(facts.pr());
        boolean awaitsBase = polledRead(step, facts).isPresent() && facts.blame() == Blame.BASE;
        return awaitsApproval || awaitsBase || super.waitsForPerson(step, facts);
    }

    @Override
    public Optional<String> dropped(Step step, LifecycleFacts facts) {
        return super.dropped(step, facts)
                .or(() -> Optional.of("a person took the card out of Sluice's hands")
                        .filter(any -> step == Step.ABANDONED));
    }

    /** The lifecycle's one timer of its own ends a turn to merge. */
    @Override
    protected Optional<Duration> longest(String timer) {
        return super.longest(timer).or(() -> Optional.of(MergeRows.TURN));
    }

    @Override
    public Optional<String> objectionToMerge(Step step, LifecycleFacts facts, String head) {
        if (step == Step.REWORKING || !facts.revisions().isEmpty()) {
            return Optional.of("it is being reworked");
        }
        if (facts.edited()) {
            return Optional.of(EditPart.OLDER_TEXT);
        }
        if (PushPart.isApproved(facts, head)) {
            return Optional.empty();
        }
        return Optional.of(
                facts.blockingFindings().isEmpty()
                        ? "no agent has reviewed commit " + Prose.commit(head)
                        : "it failed its review");
    }

    @Override
    protected String awaited(Step step, LifecycleFacts facts, Instant now) {
        String usual = super.awaited(step, facts, now);
        boolean idle = RowBuilder.IDLE.test(facts, now) && facts.card().move().isEmpty();
        return switch (step) {
            case CHECKING -> usual + awaitedChecks(facts);
            case MERGE_READY -> idle ? shutGate(facts, now) : usual;
            case UPDATING ->
                idle && awaitedChecks(facts).isEmpty() ? shutGate(facts, now) : usual + awaitedChecks(facts);
            default -> usual;
        };
    }

    /** Empty when the gates are open, and only the scheduler is waited for. */
    private String shutGate(LifecycleFacts facts, Instant now) {
        return machine().step(Step.MERGE_READY, facts, new MergeTurn(now))
                        instanceof Decision.Refused<Step, LifecycleFacts, Effect> refused
                ? "the gate \"" + refused.candidates().get(0).guard() + "\"" + awaitedChecks(facts)
                        + facts.pr().obstacle().map(obstacle -> ": " + obstacle).orElse("")
                : "";
    }

    private String awaitedChecks(LifecycleFacts facts) {
        PullRequest pr = facts.pr();
        Set<String> awaited = new LinkedHashSet<>(pr.checkNames(Check.State.PENDING));
        awaited.addAll(policy.requiredChecks().orElse(List.of()));
        awaited.addAll(facts.expectedChecks());
        pr.checkNames(Check.State.PASSED).forEach(awaited::remove);
        pr.checkNames(Check.State.SKIPPED).forEach(awaited::remove);
        if (!awaited.isEmpty()) {
            return " (" + String.join(", ", awaited) + ")";
        }
        return pr.checks().isEmpty() && policy.requiredChecks().isEmpty()
                ? " (no check has reported; for a repository with no CI, set checks.required to [])"
                : "";
    }
}
