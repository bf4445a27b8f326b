package dev.sluice.pipeline.internal;

import dev.sluice.fsm.Machine;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.PipelineFacts.Awaiting;
import dev.sluice.pipeline.Status;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.ReadBase;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.internal.CardRules;
import dev.sluice.workflow.internal.PrRules;
import dev.sluice.workflow.internal.PushRules;
import dev.sluice.workflow.internal.TextRules;
import dev.sluice.workflow.internal.TriageRules;
import dev.sluice.workflow.internal.UnkeptRules;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the pipeline's states mean to the engine and to people. */
public final class PipelineWorkflow implements Workflow<Status, PipelineFacts> {
    public static final List<Column> COLUMNS =
            List.of(Column.BACKLOG, Column.TODO, Column.IN_PROGRESS, Column.IN_REVIEW, Column.DONE);

    private final Machine<Status, PipelineFacts, Event, Effect> machine;

    public PipelineWorkflow(Policy policy) {
        this.machine = Pipeline.machine(policy);
    }

    @Override
    public Machine<Status, PipelineFacts, Event, Effect> machine() {
        return machine;
    }

    @Override
    public PipelineFacts initialFacts() {
        return PipelineFacts.initial();
    }

    @Override
    public Class<PipelineFacts> factsType() {
        return PipelineFacts.class;
    }

    @Override
    public List<Column> columns() {
        return COLUMNS;
    }

    @Override
    public Set<Stage> stages() {
        return Set.of(Stage.DEVELOP, Stage.REVIEW);
    }

    @Override
    public Column startColumn() {
        return Column.TODO;
    }

    @Override
    public boolean admits(Column column) {
        return column != Column.DONE && column != Column.UNMAPPED;
    }

    @Override
    public Phase phase(Status state, PipelineFacts facts) {
        return switch (state) {
            case PENDING -> Phase.QUEUED;
            case RUNNING, REVIEWING -> Phase.WORKING;
            case PR_OPEN -> Phase.AWAITING;
            case PAUSED -> Phase.RELEASED;
            case FAILED -> Phase.FAILED;
            case MERGED -> Phase.FINISHED;
        };
    }

    @Override
    public Optional<Instant> wakeAt(Status state, PipelineFacts facts) {
        return state == Status.PENDING ? facts.nextRetryAt() : Optional.empty();
    }

    @Override
    public boolean wants(PipelineFacts facts, Effect effect) {
        if (effect instanceof StartJob start) {
            return start.order().number() == facts.job()
                    && (facts.awaiting() == Awaiting.DEVELOP || facts.awaiting() == Awaiting.REVIEW);
        }
        if (effect instanceof OpenPr open) {
            return facts.awaiting() == Awaiting.PR
                    && open.commit().equals(facts.head().orElse(null))
                    && open.draft() != facts.headPassed();
        }
        if (effect instanceof ReadBase) {
            return TriageRules.baseRead(facts).filter(effect::equals).isPresent();
        }
        if (effect instanceof MergeBase) {
            return facts.awaiting() == Awaiting.BASE;
        }
        if (effect instanceof ApproveCommit approve) {
            return PushRules.holds(facts, approve.commit());
        }
        return !UnkeptRules.forbids(facts, effect) && CardRules.wants(facts.card(), effect);
    }

    @Override
    public Optional<Effect> polledRead(Status state, PipelineFacts facts) {
        return state == Status.PR_OPEN ? TriageRules.baseRead(facts) : Optional.empty();
    }

    @Override
    public Optional<String> waitingFor(Status state, PipelineFacts facts, Instant now) {
        String because = facts.setback().map(setback -> ". " + setback).orElse("");
        return switch (state) {
            case PENDING -> whilePending(facts, now, because);
            case PAUSED ->
                Optional.of(facts.card()
                        .gone()
                        .map(reason -> "a person: the card " + reason)
                        .orElse("a person to move the card to Todo" + because));
            case RUNNING -> Optional.of("the agent");
            case REVIEWING ->
                Optional.of(facts.awaiting() == Awaiting.REVIEW ? "the reviewer" : "the pull request to open");
            case PR_OPEN -> TriageRules.waitingFor(facts).or(() -> Optional.of(whileOpen(facts)));
            case FAILED -> Optional.of("a person to move the card to Todo" + because + PushRules.wayThrough(facts));
            case MERGED -> Optional.empty();
        };
    }

    @Override
    public boolean waitsForPerson(Status state, PipelineFacts facts) {
        return state == Status.PENDING
                ? facts.card().column() == Column.UNMAPPED
                : state != Status.RUNNING && state != Status.REVIEWING;
    }

    @Override
    public Optional<String> objectionToMerge(Status state, PipelineFacts facts, String head) {
        if (facts.rework().isPresent() && state != Status.PAUSED && state != Status.FAILED) {
            return Optional.of("it is being reworked");
        }
        if (facts.rework().isPresent()) {
            return Optional.of("its rework is unfinished");
        }
        if (state == Status.RUNNING || state == Status.REVIEWING || state == Status.PENDING) {
            return Optional.of("it is being worked on again");
        }
        if (facts.edited()) {
            return Optional.of(TextRules.OLDER_TEXT);
        }
        return facts.verdictOn(head)
                .map(passed -> passed ? Optional.<String>empty() : Optional.of("commit " + head + " failed its review"))
                .orElse(Optional.of("no agent has reviewed commit " + head));
    }

    private static String whileOpen(PipelineFacts facts) {
        PullRequest pr = facts.pullRequest().orElseThrow();
        if (facts.awaiting() == Awaiting.BASE) {
            return "the base to be merged into pull request " + pr.number();
        }
        if (facts.edited() && facts.card().column() != Column.IN_REVIEW) {
            return "a person to move the card to In Review, so that pull request " + pr.number()
                    + " is reviewed against the edited text";
        }
        List<String> red = PrRules.checks(pr, Check.State.FAILED);
        return "a person to merge pull request " + pr.number()
                + facts.verdictOn(pr.head())
                        .map(passed -> passed ? "" : ", which failed review")
                        .orElse(", though no agent has reviewed it as it is now")
                + (pr.mergeability() == PullRequest.Mergeability.CONFLICTING ? "; it conflicts with the base" : "")
                + (red.isEmpty() ? "" : "; failing checks: " + String.join(", ", red));
    }

    private static Optional<String> whilePending(PipelineFacts facts, Instant now, String because) {
        if (facts.card().column() == Column.UNMAPPED) {
            return Optional.of("a person to move the card to one of the pipeline's columns");
        }
        return facts.nextRetryAt()
                .filter(now::isBefore)
                .map(due -> "a retry at " + due.truncatedTo(ChronoUnit.SECONDS) + because);
    }
}
