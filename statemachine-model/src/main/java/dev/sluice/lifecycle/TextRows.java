package dev.sluice.lifecycle;

import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Steps.*;
import static dev.sluice.workflow.kit.EditPart.EDITED;

import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Tick;
import dev.sluice.workflow.kit.PullRequestPart;
import dev.sluice.workflow.kit.RowBuilder;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Optional;
import java.util.Set;

/** Edits of the ticket's text. A verdict holds for the text that its reviewers were given. */
final class TextRows {
    private static final Guard<LifecycleFacts, Object> HAS_VERDICT =
            Guard.onFacts("a commit passed review", facts -> facts.approved().isPresent());

    private TextRows() {}

    // spotless:off
    static void reviewEdits(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.edits.take(plus(BEFORE_MERGE, NEEDS_HUMAN, ABANDONED), BEFORE_MERGE, facts -> facts);
        w.edits.noteBriefing(Set.of(REVIEWING));
        w.row("withdraw the merge", MERGING).eventless().when(EDITED, RowBuilder.awaiting(LifecycleEffects.MERGE))
            .stay().cancel(LifecycleEffects.MERGE).emit(PullRequestPart.rereadPr());
        w.next("review the new text", plus(AWAITING_CI, LEARNING, GATING, MERGING, ENQUEUED)).when(EDITED, HAS_VERDICT)
            .to(CHECKING).update(TextRows::dropVerdict).emit(LifecycleEffects.removeMergeReady(w.policy));
        w.next("start the review again", UNDER_REVIEW).when(EDITED)
            .to(CHECKING).update(TextRows::dropVerdict);
    }
    // spotless:on

    private static LifecycleFacts dropVerdict(LifecycleFacts facts, Tick tick) {
        return facts.toBuilder()
                .edited(false)
                .approved(Optional.empty())
                .waitingSince(Optional.empty())
                .updates(0)
                .build();
    }
}
