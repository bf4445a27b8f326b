package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.state.CardText;
import dev.sluice.runner.internal.job.Download;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.EditedByStranger;
import dev.sluice.workflow.JobOrder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The whole ticket as the board has it when a job starts, since the last poll may be older than an edit or a comment. */
record JobBrief(JobOrder order, Background background, List<Download> downloads) {
    private static final int MEGABYTE = 1 << 20;
    private static final int MOST_FILES = 10;
    private static final int LARGEST_FILE = 10 * MEGABYTE;
    private static final int ALL_FILES = 25 * MEGABYTE;

    /** After this many failed starts a job goes without a file that can't be fetched. */
    private static final int ATTEMPTS_FOR_FILES = 3;

    /**
     * No job is paid for without the comments, which may overrule the text, so it waits for a board that is down.
     *
     * @throws RetryLater also if the card is gone or a stranger has edited it. The machine is told and withdraws the start,
     *     unless a newer read has overtaken this one
     */
    static JobBrief fetch(Attempt attempt, JobOrder order) {
        if (order.stage().verifiesDeploy()
                || attempt.project.wasLaunched(attempt.ticket().jobId(order.number()))) {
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
        Brief latest = news.isPresent() ? CardText.brief(whole.card()) : known;
        return new JobBrief(
                JobOrder.builder().from(order).brief(latest).build(),
                whole.background(),
                download(attempt, whole.background().attachments()));
    }

    private static Optional<Event> news(Attempt attempt, WholeCard read) {
        return CardText.news(attempt.ticket(), read.card(), attempt.now());
    }

    private static List<Download> download(Attempt attempt, List<Attachment> attachments) {
        List<Download> downloads = new ArrayList<>();
        int room = ALL_FILES;
        for (Attachment attachment : attachments) {
            Download download = downloads.size() < MOST_FILES
                    ? download(attempt, attachment, Math.min(room, LARGEST_FILE))
                    : new Download.LeftOut(attachment, "only the first " + MOST_FILES + " files are fetched");
            room -= download instanceof Download.Fetched fetched
                    ? fetched.content().remaining()
                    : 0;
            downloads.add(download);
        }
        return downloads;
    }

    private static Download download(Attempt attempt, Attachment attachment, int limit) {
        try {
            return attempt.project.board.call(board -> {
                try {
                    return new Download.Fetched(attachment, ByteBuffer.wrap(board.download(attachment, limit)));
                } catch (ServiceException failure) {
                    // A host of files that is failing must not count as an outage of the board for long.
                    if (attempt.entry.attempts() < ATTEMPTS_FOR_FILES) {
                        throw failure;
                    }
                    return leftOut(attachment, failure, limit);
                }
            });
        } catch (ServiceException rejection) {
            return leftOut(attachment, rejection, limit);
        }
    }

    private static Download leftOut(Attachment attachment, ServiceException failure, int limit) {
        String together = limit < LARGEST_FILE ? " (all files together may have " + ALL_FILES / MEGABYTE + " MB)" : "";
        return new Download.LeftOut(attachment, "it couldn't be fetched: " + failure.getMessage() + together);
    }
}
