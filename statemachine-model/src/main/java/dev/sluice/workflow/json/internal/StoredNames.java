package dev.sluice.workflow.json.internal;

import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The names under which events and effects are stored. A name is for ever, whatever becomes of its class. */
public final class StoredNames {
    private static final Map<String, Class<?>> TYPES = new HashMap<>();
    private static final Map<Class<?>, String> NAMES = new HashMap<>();

    static {
        name("card_seen", Event.CardSeen.class);
        name("card_gone", Event.CardGone.class);
        name("card_confirmed", Event.CardConfirmed.class);
        name("move_done", Event.MoveDone.class);
        name("move_skipped", Event.MoveSkipped.class);
        name("move_timed_out", Event.MoveTimedOut.class);
        name("move_rejected", Event.MoveRejected.class);
        name("dispatch", Event.Dispatch.class);
        name("edited_by_stranger", Event.EditedByStranger.class);
        name("cycle_found", Event.CycleFound.class);
        name("blocker_canceled", Event.BlockerCanceled.class);
        name("pulse", Event.Pulse.class);
        name("job_due", Event.JobDue.class);
        name("job_started", Event.JobStarted.class);
        name("job_ended", Event.JobEnded.class);
        name("job_aborted", Event.JobAborted.class);
        name("pr_opened", Event.PrOpened.class);
        name("branch_moved", Event.BranchMoved.class);
        name("pr_rejected", Event.PrRejected.class);
        name("pr_seen", Event.PrSeen.class);
        name("base_merged", Event.BaseMerged.class);
        name("base_conflicts", Event.BaseConflicts.class);
        name("commanded", Event.Commanded.class);
        name("commit_approved", Event.CommitApproved.class);

        name("card_edited", Event.CardEdited.class);
        name("job_briefed", Event.JobBriefed.class);
        name("pr_stranded", Event.PrStranded.class);
        name("base_seen", Event.BaseSeen.class);
        name("move_card", Effect.MoveCard.class);
        name("confirm_card", Effect.ConfirmCard.class);
        name("doubt_read", Effect.DoubtRead.class);
        name("comment_on_card", Effect.CommentOnCard.class);
        name("link_pr", Effect.LinkPr.class);
        name("start_job", Effect.StartJob.class);
        name("collect_job", Effect.CollectJob.class);
        name("stop_job", Effect.StopJob.class);
        name("drop_worktree", Effect.DropWorktree.class);
        name("open_pr", Effect.OpenPr.class);
        name("confirm_pr", Effect.ConfirmPr.class);
        name("comment_on_pr", Effect.CommentOnPr.class);
        name("merge_base", Effect.MergeBase.class);
        name("approve_commit", Effect.ApproveCommit.class);
        name("rerun_checks", Effect.RerunChecks.class);
        name("read_base", Effect.ReadBase.class);
        name("alert", Effect.Alert.class);
        name("hold_agent", Effect.HoldAgent.class);

        name("preflight_ended", Event.PreflightEnded.class);
        name("past_work_found", Event.PastWorkFound.class);
        name("merge_turn", Event.MergeTurn.class);
        name("inspected", Event.Inspected.class);
        name("merge_answered", Event.MergeAnswered.class);
        name("merge_due", Event.MergeDue.class);
        name("merge_lapsed", Event.MergeLapsed.class);
        name("merge_vetted", Event.MergeVetted.class);
        name("merge_vetoed", Event.MergeVetoed.class);
        name("close_answered", Event.CloseAnswered.class);
        name("request_rejected", Event.RequestRejected.class);
        name("asked", Event.Asked.class);
        name("replied", Event.Replied.class);

        name("preflight", Effect.Preflight.class);
        name("defer_card", Effect.DeferCard.class);
        name("add_label", Effect.AddLabel.class);
        name("remove_label", Effect.RemoveLabel.class);
        name("file_follow_up", Effect.FileFollowUp.class);
        name("inspect", Effect.Inspect.class);
        name("merge", Effect.Merge.class);
        name("dequeue", Effect.Dequeue.class);
        name("delete_branch", Effect.DeleteBranch.class);
        name("close_issue", Effect.CloseIssue.class);
        name("archive_card", Effect.ArchiveCard.class);
        name("write_note", Effect.WriteNote.class);
        name("ask", Effect.Ask.class);
        name("ask_on_card", Effect.AskOnCard.class);
        name("explain_on_card", Effect.ExplainOnCard.class);
        name("refuse_order", Effect.RefuseOrder.class);
        name("read_card_comments", Effect.ReadCardComments.class);
        name("read_pr_comments", Effect.ReadPrComments.class);
        name("acknowledge_on_card", Effect.AcknowledgeOnCard.class);
    }

    private StoredNames() {}

    private static void name(String name, Class<?> type) {
        TYPES.put(name, type);
        NAMES.put(type, name);
    }

    public static String of(Object eventOrEffect) {
        return Objects.requireNonNull(
                NAMES.get(eventOrEffect.getClass()), () -> eventOrEffect.getClass() + " has no stored name");
    }

    public static Map<String, Class<?>> all() {
        return Map.copyOf(TYPES);
    }
}
