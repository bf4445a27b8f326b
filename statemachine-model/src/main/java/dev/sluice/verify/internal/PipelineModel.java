package dev.sluice.verify.internal;

import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.ReviewCycle;
import dev.sluice.pipeline.Status;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Triage;
import dev.sluice.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The pipeline, as the search sees it. */
public record PipelineModel(Policy policy, Workflow<Status, PipelineFacts> workflow)
        implements Model<Status, PipelineFacts> {
    private static final List<String> TRIGGERS = List.of("past ", "push ", "ci ", "base ");

    public PipelineModel(Policy policy) {
        this(policy, Pipeline.workflow(policy));
    }

    @Override
    public boolean mayRest(Status state, PipelineFacts facts, Column column) {
        boolean anywhere = column == Column.UNMAPPED || facts.card().gone().isPresent();
        boolean excused = anywhere || facts.card().stuck();
        return Model.sawMerge(facts) == (state == Status.MERGED)
                && switch (state) {
                    case RUNNING, REVIEWING -> false;
                    case PENDING -> anywhere;
                    case PAUSED -> excused || column == Column.BACKLOG || column == Column.DONE;
                    case FAILED -> facts.escalation().isPresent() && (excused || column == Column.BACKLOG);
                    case PR_OPEN ->
                        facts.pr().state() == PullRequest.State.OPEN && (excused || column == Column.IN_REVIEW);
                    case MERGED ->
                        excused || column == Column.DONE || (policy.obeyHumanMoves() && column == Column.BACKLOG);
                };
    }

    @Override
    public List<Instant> deadlines(Status state, PipelineFacts facts) {
        return baseOverdueAt(facts).stream().toList();
    }

    private static Optional<Instant> baseOverdueAt(PipelineFacts facts) {
        return facts.baseOverdueAt().filter(due -> facts.triage().blame() == Triage.Blame.IN_QUESTION);
    }

    @Override
    public List<String> answeredReviews(PipelineFacts facts) {
        return handled(facts, "review ");
    }

    private static List<String> handled(PipelineFacts facts, String kind) {
        List<String> subjects = new ArrayList<>();
        for (String trigger : facts.handled()) {
            if (trigger.startsWith(kind)) {
                subjects.add(trigger.substring(kind.length()));
            }
        }
        return subjects;
    }

    @Override
    public void addFacts(Key key, Status state, PipelineFacts facts) {
        if (state == Status.MERGED) {
            return;
        }
        List<ReviewCycle> cycles = facts.reviewCycles();
        ReviewCycle last = cycles.isEmpty() ? null : cycles.get(cycles.size() - 1);
        key.commit(facts.head()).add(facts.lensesDone());
        if (last != null && key.knows(last.commit())) {
            key.add(true).commit(last.commit()).add(last.passed());
        } else {
            key.add(false);
        }
        Optional<Instant> overdue =
                baseOverdueAt(facts).filter(due -> key.knows(facts.triage().commit()));
        key.triage(facts.triage())
                .deadline(overdue)
                .add(facts.rework().orElse(null))
                .add(facts.unaskedReworks())
                .add(facts.handled().contains("cap"));
        for (String kind : TRIGGERS) {
            key.among(handled(facts, kind));
        }
        key.add(facts.jobFailed() ? facts.stage().orElse(null) : null);
        if (facts.jobFailed()) {
            key.add(facts.failedRounds());
        }
        // A resume starts the counters again, and an approval doesn't.
        if (state != Status.PAUSED && (state != Status.FAILED || facts.barred().isPresent())) {
            key.add(facts.entryPoint()).add(facts.failedRounds()).add(facts.retries());
        }
    }
}
