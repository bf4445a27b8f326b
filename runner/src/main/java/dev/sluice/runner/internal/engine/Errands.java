package dev.sluice.runner.internal.engine;

import dev.sluice.port.Service;
import dev.sluice.port.ServiceException;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.AddLabel;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.ArchiveCard;
import dev.sluice.workflow.Effect.Ask;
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
import dev.sluice.workflow.Effect.FileFollowUp;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.LinkPr;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.Preflight;
import dev.sluice.workflow.Effect.ReadBase;
import dev.sluice.workflow.Effect.RemoveLabel;
import dev.sluice.workflow.Effect.RerunChecks;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Effect.WriteNote;
import dev.sluice.workflow.Event;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * How each kind of effect is carried out. An errand blocks, off the loop. If it throws {@link NotNow} it is repeated
 * later; if it lets a rejection escape, it is given up and a person is told.
 */
final class Errands {
    private static final Map<Class<?>, BiConsumer<Trip, Effect>> BY_TYPE = new HashMap<>();

    static {
        on(MoveCard.class, BoardErrands::move);
        on(ConfirmCard.class, BoardErrands::confirm);
        on(CommentOnCard.class, BoardErrands::comment);
        on(LinkPr.class, BoardErrands::link);
        on(StartJob.class, JobErrands::start);
        on(CollectJob.class, JobErrands::collect);
        on(StopJob.class, JobErrands::stop);
        on(DropWorktree.class, JobErrands::dropWorktree);
        on(OpenPr.class, ForgeErrands::open);
        on(ApproveCommit.class, ForgeErrands::approve);
        on(ConfirmPr.class, ForgeErrands::confirm);
        on(CommentOnPr.class, ForgeErrands::comment);
        on(MergeBase.class, ForgeErrands::mergeBase);
        on(RerunChecks.class, ForgeErrands::rerunChecks);
        on(ReadBase.class, (trip, read) -> trip.site.base.read(trip, read));
        on(Preflight.class, LifecycleErrands::preflight);
        on(DeferCard.class, LifecycleErrands::defer);
        on(AddLabel.class, LifecycleErrands::addLabel);
        on(RemoveLabel.class, LifecycleErrands::removeLabel);
        on(FileFollowUp.class, LifecycleErrands::fileFollowUp);
        on(CloseIssue.class, LifecycleErrands::closeIssue);
        on(ArchiveCard.class, LifecycleErrands::archive);
        on(WriteNote.class, LifecycleErrands::writeNote);
        on(Inspect.class, MergeErrands::inspect);
        on(Merge.class, MergeErrands::merge);
        on(Dequeue.class, MergeErrands::dequeue);
        on(DeleteBranch.class, MergeErrands::deleteBranch);
        on(Ask.class, ChatWatcher::ask);
        on(Alert.class, (trip, alert) -> trip.site.chats.get(trip.parcel.chat()).run(chat -> chat.send(alert.text())));
    }

    private Errands() {}

    private static <X extends Effect> void on(Class<X> type, BiConsumer<Trip, X> errand) {
        BY_TYPE.put(type, (trip, effect) -> errand.accept(trip, type.cast(effect)));
    }

    static void run(Trip trip) {
        if (Ownership.wouldTrespass(trip)) {
            return;
        }
        Effect effect = trip.parcel.effect();
        Objects.requireNonNull(BY_TYPE.get(effect.getClass()), () -> "no errand can " + effect.summary())
                .accept(trip, effect);
    }

    /** Runs the steps, and has the machine told if a service says that they can never succeed. */
    static void unlessRejected(Trip trip, Runnable steps, BiFunction<Instant, String, Event> rejected) {
        try {
            steps.run();
        } catch (ServiceException e) {
            if (e.kind() != ServiceException.Kind.REJECTED) {
                throw e;
            }
            trip.tell(now -> rejected.apply(now, String.valueOf(e.getMessage())));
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
