package dev.sluice.pipeline;

import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.kit.BasePart;
import dev.sluice.workflow.kit.EditPart;
import dev.sluice.workflow.kit.JobPart;
import dev.sluice.workflow.kit.KitWorkflow;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What the pipeline's states mean to people, where that depends on more than the state. */
final class PipelineWorkflow extends KitWorkflow<Status, PipelineFacts> {
    PipelineWorkflow(WorkflowBuilder<Status, PipelineFacts> declared) {
        super(declared);
    }

    @Override
    public boolean admits(Column column) {
        return column != Column.DONE && column != Column.UNMAPPED;
    }

    @Override
    public boolean waitsForPerson(Status state, PipelineFacts facts) {
        return state == Status.PENDING
                ? facts.card().column() == Column.UNMAPPED
                : state != Status.RUNNING && state != Status.REVIEWING;
    }

    @Override
    public Optional<Setback> stoppedBy(Status state, PipelineFacts facts, Instant now) {
        return state == Status.PAUSED ? facts.setback() : super.stoppedBy(state, facts, now);
    }

    @Override
    public Optional<String> objectionToMerge(Status state, PipelineFacts facts, String head) {
        if (facts.rework().isPresent()) {
            return Optional.of(
                    state == Status.PAUSED || state == Status.FAILED
                            ? "its rework is unfinished"
                            : "it is being reworked");
        }
        if (state == Status.RUNNING || state == Status.REVIEWING || state == Status.PENDING) {
            return Optional.of("it is being worked on again");
        }
        if (facts.edited()) {
            return Optional.of(EditPart.OLDER_TEXT);
        }
        return facts.verdictOn(head)
                .map(passed -> passed
                        ? Optional.<String>empty()
                        : Optional.of("commit " + Prose.commit(head) + " failed its review"))
                .orElse(Optional.of("no agent has reviewed commit " + Prose.commit(head)));
    }

    @Override
    protected String awaited(Status state, PipelineFacts facts, Instant now) {
        String usual = super.awaited(state, facts, now);
        return switch (state) {
            case PENDING ->
                waitsForPerson(state, facts) ? "a person to move the card to one of the pipeline's columns" : usual;
            case REVIEWING -> JobPart.JOB_RUNS.test(facts, now) ? usual : "the pull request to open";
            case PR_OPEN -> whileOpen(facts);
            case PAUSED, RUNNING, FAILED, MERGED -> usual;
        };
    }

    private static String whileOpen(PipelineFacts facts) {
        PullRequest pr = facts.pr();
        if (facts.waits().has(BasePart.BASE_MERGE)) {
            return "the base to be merged into pull request " + pr.number();
        }
        if (facts.edited() && facts.card().column() != Column.IN_REVIEW) {
            return "a person to move the card to In Review, so that pull request " + pr.number()
                    + " is reviewed against the edited text";
        }
        List<String> red = pr.checkNames(Check.State.FAILED);
        return "a person to merge pull request " + pr.number()
                + facts.verdictOn(pr.head())
                        .map(passed -> passed ? "" : ", which failed review")
                        .orElse(", though no agent has reviewed it as it is now")
                + (pr.mergeability() == Mergeability.CONFLICTING ? "; it conflicts with the base" : "")
                + (red.isEmpty() ? "" : "; failing checks: " + String.join(", ", red));
    }
}
