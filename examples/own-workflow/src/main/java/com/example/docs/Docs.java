package com.example.docs;

import static com.example.docs.Docs.State.*;

import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.WorkflowProvider;
import dev.sluice.workflow.kit.JobResults;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Map;

/** Documentation tickets: agents sort, write and proofread, and a person approves before anything is pushed. */
public final class Docs implements WorkflowProvider {
    public enum State { QUEUED, TRIAGE, WRITING, PROOFREADING, APPROVAL, OPENING, OPEN, MERGED, STUCK, PARKED }

    static final Task SORT = Task.like(Stage.PREVALIDATE, "triage", "Proceed only if the ticket is about documentation.");
    static final Task WRITE = Task.like(Stage.DEVELOP, "write", "Write what the ticket asks for. Change only docs/.");
    static final Task PROOFREAD = Task.like(Stage.REVIEW, "proofread", "Check each claim against the code.");

    @Override
    public Workflow<State, ?> workflow(Policy policy) {
        var w = WorkflowBuilder.of("docs", QUEUED, policy);
        w.state(QUEUED, Phase.QUEUED, Column.TODO, "");
        w.state(TRIAGE, Phase.WORKING, Column.TODO, "triage");
        w.state(WRITING, Phase.WORKING, Column.IN_PROGRESS, "the writer");
        w.state(PROOFREADING, Phase.WORKING, Column.IN_PROGRESS, "the proofreader");
        w.state(APPROVAL, Phase.AWAITING, Column.IN_REVIEW, "a person's approval");
        w.state(OPENING, Phase.AWAITING, Column.IN_REVIEW, "the pull request to open");
        w.state(OPEN, Phase.AWAITING, Column.IN_REVIEW, "a person to merge the pull request");
        w.state(MERGED, Phase.FINISHED, Column.DONE, "");
        w.state(STUCK, Phase.FAILED, Column.NEEDS_HUMAN, "a person's reply");
        w.state(PARKED, Phase.RELEASED, Column.UNMAPPED, "a person to move the card to Ideas");
        w.column(Column.TODO, "Ideas");
        w.column(Column.IN_PROGRESS, "Writing");
        w.column(Column.IN_REVIEW, "Sign-off");
        w.column(Column.DONE, "Published");

        w.people.ask(STUCK);
        w.cards.follow(PARKED);
        w.queue.pickUp(TRIAGE);
        w.tasks.run(Map.of(TRIAGE, SORT, WRITING, WRITE, PROOFREADING, PROOFREAD));
        w.pushes.afterApproval(PROOFREADING);

        w.tasks.on(Verdict.PROCEED, "about the docs", TRIAGE).to(WRITING);
        w.tasks.on(Verdict.DEFER, "not about the docs", TRIAGE).fails(JobResults.agentSays("This is no docs ticket"));
        w.tasks.on(Verdict.DONE, "written", WRITING).to(PROOFREADING);
        w.tasks.anotherRoundOn(Verdict.FAIL, "mistakes found", PROOFREADING, WRITING);
        w.tasks.on(Verdict.PASS, "proofread", PROOFREADING).to(APPROVAL);
        w.people.approval(APPROVAL, OPENING, WRITING);

        w.pullRequests.propose(OPENING, OPEN, MERGED);
        w.base.keepUpToDate(OPEN);
        return w.build();
    }
}
