package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Service;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.AcknowledgeOnCard;
import dev.sluice.workflow.Effect.AddLabel;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.ArchiveCard;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.AskOnCard;
import dev.sluice.workflow.Effect.CloseIssue;
import dev.sluice.workflow.Effect.CollectJob;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Effect.CommentOnPr;
import dev.sluice.workflow.Effect.ConfirmCard;
import dev.sluice.workflow.Effect.ConfirmPr;
import dev.sluice.workflow.Effect.DeferCard;
import dev.sluice.workflow.Effect.DeleteBranch;
import dev.sluice.workflow.Effect.Dequeue;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.ExplainOnCard;
import dev.sluice.workflow.Effect.FileFollowUp;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.LinkPr;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.Preflight;
import dev.sluice.workflow.Effect.ReadBase;
import dev.sluice.workflow.Effect.ReadCardComments;
import dev.sluice.workflow.Effect.ReadPrComments;
import dev.sluice.workflow.Effect.RemoveLabel;
import dev.sluice.workflow.Effect.RerunChecks;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Effect.WriteNote;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * Each kind of effect's handler, which runs off the loop and may block. If it throws {@link RetryLater} the effect is tried
 * again; if it throws a service's rejection, the effect is given up and a person is told. A handler that calls
 * {@link Attempt#ifRejected} has the machine told instead.
 */
final class Handlers {
    /** {@code HandlersTest} fails the build if an effect is missing here. */
    static final Map<Class<?>, BiConsumer<Attempt, Effect>> BY_TYPE = new HashMap<>();

    static {
        on(MoveCard.class, BoardHandlers::move);
        on(ConfirmCard.class, BoardHandlers::confirm);
        on(CommentOnCard.class, BoardHandlers::comment);
        on(AskOnCard.class, CommentHandlers::ask);
        on(ExplainOnCard.class, CommentHandlers::explain);
        on(AcknowledgeOnCard.class, CommentHandlers::acknowledge);
        on(ReadCardComments.class, CommentHandlers::readCard);
        on(ReadPrComments.class, CommentHandlers::readPullRequest);
        on(LinkPr.class, BoardHandlers::link);
        on(DeferCard.class, BoardHandlers::defer);
        on(FileFollowUp.class, BoardHandlers::fileFollowUp);
        on(CloseIssue.class, BoardHandlers::closeIssue);
        on(ArchiveCard.class, BoardHandlers::archive);
        on(StartJob.class, JobHandlers::start);
        on(CollectJob.class, JobHandlers::collect);
        on(StopJob.class, JobHandlers::stop);
        on(DropWorktree.class, JobHandlers::dropWorktree);
        on(Preflight.class, JobHandlers::preflight);
        on(WriteNote.class, JobHandlers::writeNote);
        on(OpenPr.class, ForgeHandlers::open);
        on(ApproveCommit.class, ForgeHandlers::approve);
        on(ConfirmPr.class, ForgeHandlers::confirm);
        on(CommentOnPr.class, ForgeHandlers::comment);
        on(MergeBase.class, ForgeHandlers::mergeBase);
        on(RerunChecks.class, ForgeHandlers::rerunChecks);
        on(AddLabel.class, ForgeHandlers::addLabel);
        on(RemoveLabel.class, ForgeHandlers::removeLabel);
        on(ReadBase.class, BaseChecks::read);
        on(Inspect.class, MergeHandlers::inspect);
        on(Merge.class, MergeHandlers::merge);
        on(Dequeue.class, MergeHandlers::dequeue);
        on(DeleteBranch.class, MergeHandlers::deleteBranch);
        on(Ask.class, ChatHandlers::ask);
        on(Alert.class, ChatHandlers::alert);
    }

    private Handlers() {}

    private static <X extends Effect> void on(Class<X> type, BiConsumer<Attempt, X> handler) {
        BY_TYPE.put(type, (attempt, effect) -> handler.accept(attempt, type.cast(effect)));
    }

    static void run(Attempt attempt) {
        if (Ownership.wouldTouchAnothersWork(attempt)) {
            return;
        }
        Effect effect = attempt.entry.effect();
        try {
            Objects.requireNonNull(BY_TYPE.get(effect.getClass()), () -> "no handler can " + effect.summary())
                    .accept(attempt, effect);
        } catch (ServiceException failure) {
            attempt.tellOrThrow(failure);
        }
    }

    /** The text of a comment or a pull request, with its detail unless strangers could read that. */
    static String comment(Service service, String text, String detail) {
        if (detail.isEmpty()) {
            return text;
        }
        return text + "\n\n"
                + (service.isPublic() ? "The details are not shown in public. `sluice history` has them." : detail);
    }
}
