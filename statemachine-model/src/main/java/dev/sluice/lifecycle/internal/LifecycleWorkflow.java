package dev.sluice.lifecycle.internal;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.lifecycle.Lifecycle;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.LifecycleFacts.Awaiting;
import dev.sluice.lifecycle.LifecycleFacts.Deploy;
import dev.sluice.lifecycle.Step;
import dev.sluice.port.Check;
import dev.sluice.port.Finding;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.CloseIssue;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Effect.ConfirmCard;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.Preflight;
import dev.sluice.workflow.Effect.ReadBase;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.Standing.Role;
import dev.sluice.workflow.Triage;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.internal.CardRules;
import dev.sluice.workflow.internal.PrRules;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.PushRules;
import dev.sluice.workflow.internal.TextRules;
import dev.sluice.workflow.internal.TimerRules;
import dev.sluice.workflow.internal.TriageRules;
import dev.sluice.workflow.internal.UnkeptRules;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the lifecycle's steps mean to the engine and to people. */
public final class LifecycleWorkflow implements Workflow<Step, LifecycleFacts> {
    public static final List<Column> COLUMNS = List.of(
            Column.READY,
            Column.PLANNING,
            Column.IN_PROGRESS,
            Column.AI_REVIEWING,
            Column.DEPLOYING,
            Column.DONE,
            Column.NEEDS_HUMAN);

    private final Policy policy;
    private final Machine<Step, LifecycleFacts, Event, Effect> machine;

    public LifecycleWorkflow(Policy policy) {
        this.policy = policy;
        this.machine = Lifecycle.machine(policy);
    }

    @Override
    public Machine<Step, LifecycleFacts, Event, Effect> machine() {
        return machine;
    }

    @Override
    public LifecycleFacts initialFacts() {
        return LifecycleFacts.initial();
    }

    @Override
    public Class<LifecycleFacts> factsType() {
        return LifecycleFacts.class;
    }

    @Override
    public List<Column> columns() {
        return COLUMNS;
    }

    @Override
    public Set<Stage> stages() {
        return Set.of(Stage.values());
    }

    @Override
    public String columnName(Column column) {
        return column == Column.IN_PROGRESS ? "In progress" : column.label();
    }

    @Override
    public Column startColumn() {
        return Column.READY;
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
    public Phase phase(Step step, LifecycleFacts facts) {
        return switch (step) {
            case READY, PLANNING, DEVELOPING, REVIEWING, REFUTING, REWORKING, LEARNING ->
                facts.holdsSlot() ? Phase.WORKING : Phase.QUEUED;
            case DONE -> Phase.FINISHED;
            case NEEDS_HUMAN -> Phase.FAILED;
            case ABANDONED -> Phase.RELEASED;
            default -> facts.holdsSlot() ? Phase.WORKING : Phase.AWAITING;
        };
    }

    @Override
    public Standing standing(Step step, LifecycleFacts facts) {
        Role deploying = policy.waitForDeploy() ? Role.DEPLOYING : Role.NONE;
        boolean failedDeploy = policy.waitForDeploy() && facts.deploy() == Deploy.FAILED;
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
    public Optional<Instant> wakeAt(Step step, LifecycleFacts facts) {
        if (step == Step.GATING) {
            return facts.waitingSince().map(since -> since.plus(TimerRules.MERGE_TURN));
        }
        return facts.notBefore().or(() -> facts.waitingSince().map(since -> since.plus(policy.checksTimeout())));
    }

    @Override
    public boolean waitsForPerson(Step step, LifecycleFacts facts) {
        boolean awaitsApproval = step == Step.MERGE_READY
                && PrRules.lacksApproval(facts.pullRequest().orElseThrow());
        boolean awaitsBase = polledRead(step, facts).isPresent() && TriageRules.blame(facts) == Triage.Blame.BASE;
        return awaitsApproval || awaitsBase || Workflow.super.waitsForPerson(step, facts);
    }

    @Override
    public boolean wants(LifecycleFacts facts, Effect effect) {
        Awaiting awaiting = facts.awaiting();
        String head = facts.head().orElse("");
        if (effect instanceof StartJob start) {
            return awaiting == Awaiting.JOB && start.order().number() == facts.job();
        } else if (effect instanceof OpenPr open) {
            return awaiting == Awaiting.PUSH && open.commit().equals(head);
        } else if (effect instanceof MergeBase merge) {
            return awaiting == Awaiting.BASE_MERGE && merge.commit().equals(head);
        } else if (effect instanceof Inspect inspect) {
            return awaiting == Awaiting.INSPECTION && inspect.commit().equals(head);
        } else if (effect instanceof Merge merge) {
            return awaiting == Awaiting.MERGE && merge.commit().equals(head) && !facts.edited();
        } else if (effect instanceof ReadBase) {
            return TriageRules.baseRead(facts).filter(effect::equals).isPresent();
        } else if (effect instanceof ConfirmCard) {
            return awaiting == Awaiting.CARD;
        } else if (effect instanceof CommentOnCard && facts.card().column() == Column.UNMAPPED) {
            return false;
        } else if (effect instanceof Preflight) {
            return awaiting == Awaiting.PREFLIGHT;
        } else if (effect instanceof CloseIssue) {
            return awaiting == Awaiting.CLOSE;
        } else if (effect instanceof Ask ask) {
            return facts.escalation()
                    .filter(open -> open.number() == ask.escalation())
                    .isPresent();
        }
        if (effect instanceof ApproveCommit approve) {
            return PushRules.holds(facts, approve.commit());
        }
        return !UnkeptRules.forbids(facts, effect) && CardRules.wants(facts.card(), effect);
    }

    @Override
    public Optional<Effect> polledRead(Step step, LifecycleFacts facts) {
        return step == Step.CHECKING || step == Step.MERGE_READY ? TriageRules.baseRead(facts) : Optional.empty();
    }

    @Override
    public Optional<String> waitingFor(Step step, LifecycleFacts facts, Instant now) {
        String because = facts.setback()
                .map(setback -> ". " + Prose.line(setback.reason() + " " + setback.detail(), 2000))
                .orElse("");
        Optional<Instant> rest = facts.notBefore().filter(now::isBefore);
        if (rest.isPresent()) {
            return Optional.of("another try at " + rest.get().truncatedTo(ChronoUnit.SECONDS) + because);
        }
        if (phase(step, facts) == Phase.QUEUED) {
            return Optional.empty();
        }
        if (polledRead(step, facts).isPresent()) {
            return TriageRules.waitingFor(facts);
        }
        return Optional.ofNullable(
                switch (step) {
                    case READY, DONE -> null;
                    case PREVALIDATING -> "prevalidation";
                    case PREFLIGHT -> "the preflight";
                    case SPAWNING -> "the planner to start";
                    case PLANNING -> "the planner";
                    case DEVELOPING -> "the agent";
                    case OPENING_PR -> "the pull request to open";
                    case CHECKING -> "CI" + awaitedChecks(facts);
                    case REVIEWING -> "the review";
                    case REFUTING -> "the review's findings to be challenged";
                    case REWORKING -> "the agent's rework";
                    case PUSHING -> "the branch to be pushed";
                    case LEARNING -> "the lessons";
                    case MERGE_READY -> shutGate(facts, now);
                    case UPDATING ->
                        facts.awaiting() == Awaiting.NOTHING
                                        && awaitedChecks(facts).isEmpty()
                                ? shutGate(facts, now)
                                : "CI on today's base, at its turn to merge" + awaitedChecks(facts);
                    case GATING, MERGING -> "the merge";
                    case ENQUEUED -> "the forge's merge queue";
                    case LAUNCHING -> "the deploy watch to start";
                    case WATCHING -> "the deploy watch";
                    case CLOSING -> "the board to show the issue closed and done";
                    case NEEDS_HUMAN -> "a person's reply" + because + PushRules.wayThrough(facts);
                    case ABANDONED -> whileAbandoned(facts);
                });
    }

    @Override
    public Optional<String> objectionToMerge(Step step, LifecycleFacts facts, String head) {
        if (step == Step.REWORKING || !facts.revisions().isEmpty()) {
            return Optional.of("it is being reworked");
        }
        if (facts.edited()) {
            return Optional.of(TextRules.OLDER_TEXT);
        }
        if (facts.approved().filter(head::equals).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(
                facts.findings().stream().anyMatch(Finding::blocking)
                        ? "it failed its review"
                        : "no agent has reviewed commit " + head);
    }

    /** Null when the gates are open, and only the scheduler is waited for. */
    private @Nullable String shutGate(LifecycleFacts facts, Instant now) {
        if (facts.awaiting() != Awaiting.NOTHING || facts.card().move().isPresent()) {
            return "the pull request to be brought up to date";
        }
        return machine.step(Step.MERGE_READY, facts, new MergeTurn(now))
                        instanceof Decision.Refused<Step, LifecycleFacts, Effect> refused
                ? "the gate \"" + refused.candidates().get(0).guard() + "\"" + awaitedChecks(facts)
                        + facts.pullRequest()
                                .flatMap(PullRequest::obstacle)
                                .map(obstacle -> ": " + obstacle)
                                .orElse("")
                : null;
    }

    private String awaitedChecks(LifecycleFacts facts) {
        PullRequest pr = facts.pullRequest().orElseThrow();
        Set<String> awaited = new LinkedHashSet<>(PrRules.checks(pr, Check.State.PENDING));
        awaited.addAll(policy.requiredChecks().orElse(List.of()));
        awaited.addAll(facts.expectedChecks());
        PrRules.checks(pr, Check.State.PASSED).forEach(awaited::remove);
        PrRules.checks(pr, Check.State.SKIPPED).forEach(awaited::remove);
        if (!awaited.isEmpty()) {
            return " (" + String.join(", ", awaited) + ")";
        }
        return pr.checks().isEmpty() && policy.requiredChecks().isEmpty()
                ? " (no check has reported; for a repository with no CI, set checks.required to [])"
                : "";
    }

    private static @Nullable String whileAbandoned(LifecycleFacts facts) {
        if (facts.card().gone().isPresent()) {
            return "a person: the card " + facts.card().gone().get();
        }
        return facts.card().column() == Column.DONE ? null : "a person to move the card to Ready";
    }
}
