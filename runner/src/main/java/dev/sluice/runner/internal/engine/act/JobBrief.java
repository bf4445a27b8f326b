package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.Board;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.engine.state.CardText;
import dev.sluice.runner.internal.job.Download;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.EditedByStranger;
import dev.sluice.workflow.JobOrder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** The whole ticket as the board has it when a job starts, since the last poll may be older than an edit or a comment. */
record JobBrief(JobOrder order, Background background, List<Download> downloads) {
    private static final int MEGABYTE = 1 << 20;
    private static final int MOST_FILES = 20;
    private static final int LARGEST_FILE = 10 * MEGABYTE;
    private static final int ALL_FILES = 25 * MEGABYTE;

    /** After this many failed starts, the last for want of a file, a job goes without those that can't be fetched. */
    private static final int ATTEMPTS_FOR_FILES = 3;

    /**
     * No job is paid for without the comments, which may overrule the text, so it waits for a board that is down.
     *
     * @throws RetryLater also if the card is gone or a stranger has edited it. The machine is told and withdraws the start,
     *     unless a newer read has overtaken this one
     */
    static JobBrief fetch(Attempt attempt, JobOrder order) {
        if (order.stage().verifiesDeploy()
                || attempt.project.jobs.wasLaunched(attempt.ticket().jobId(order.number()))) {
            return new JobBrief(order, Background.builder().build(), List.of());
        }
        Brief known = attempt.ticket().facts().brief().orElse(order.brief());
        WholeCard whole = attempt.wholeCard()
                .filter(read -> news(attempt, read).isEmpty())
                .or(attempt::readWhole)
                .orElseThrow(() -> RetryLater.because("the card is gone"));
        Optional<Event> news = news(attempt, whole);
        if (news.filter(EditedByStranger.class::isInstance).isPresent()) {
            throw RetryLater.because("a stranger has edited the card");
        }
        OrdersFirst.yieldTo(whole, attempt);
        Brief latest = news.isPresent() ? CardText.brief(whole.card()) : known;
        return new JobBrief(
                JobOrder.builder().from(order).brief(latest).build(),
                whole.background(),
                download(attempt, whole.background().attachments()));
    }

    private static Optional<Event> news(Attempt attempt, WholeCard read) {
        return CardText.news(attempt.ticket(), read.card(), attempt.now());
    }

    /** The list begins with the body's files and ends near the newest comment's, so a limit cuts its middle. */
    private static List<Download> download(Attempt attempt, List<Attachment> attachments) {
        Download[] downloads = new Download[attachments.size()];
        int room = ALL_FILES;
        for (int tried = 0; tried < downloads.length; tried++) {
            int i = tried % 2 == 0 ? tried / 2 : downloads.length - 1 - tried / 2;
            downloads[i] = tried < MOST_FILES
                    ? download(attempt, attachments.get(i), Math.min(room, LARGEST_FILE))
                    : new Download.LeftOut(attachments.get(i), "no more than " + MOST_FILES + " files are fetched");
            room -= downloads[i] instanceof Download.Fetched fetched
                    ? fetched.content().remaining()
                    : 0;
        }
        return List.of(downloads);
    }

    private static Download download(Attempt attempt, Attachment attachment, int limit) {
        ServiceCaller<Board> files = attempt.project.files;
        try {
            return new Download.Fetched(
                    attachment, ByteBuffer.wrap(files.call(board -> content(board, attachment, limit))));
        } catch (RetryLater failure) {
            if (attempt.entry.attempts() < ATTEMPTS_FOR_FILES
                    || !attempt.entry.outage().equals(Optional.of(files.subject))) {
                throw failure;
            }
            return leftOut(attachment, failure, limit);
        } catch (ServiceException rejection) {
            return leftOut(attachment, rejection, limit);
        }
    }

    /** A file's host may refuse or limit Sluice for ever, which must not hold up the calls that share the board's quota. */
    private static byte[] content(Board board, Attachment attachment, int limit) {
        try {
            return board.download(attachment, limit);
        } catch (ServiceException e) {
            throw e.kind() == ServiceException.Kind.REJECTED
                    ? e
                    : new ServiceException(ServiceException.Kind.UNAVAILABLE, String.valueOf(e.getMessage()), e);
        }
    }

    private static Download leftOut(Attachment attachment, RuntimeException failure, int limit) {
        String together = limit < LARGEST_FILE ? " (all files together may have " + ALL_FILES / MEGABYTE + " MB)" : "";
        return new Download.LeftOut(attachment, "it couldn't be fetched: " + failure.getMessage() + together);
    }
}
