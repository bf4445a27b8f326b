package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.engine.observe.PollTimer;
import dev.sluice.runner.internal.engine.service.OffLoop;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.JobRow;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the folders of jobs that ended long ago. */
final class JobCleaning {
    private static final Logger LOG = LoggerFactory.getLogger(JobCleaning.class);
    private static final Duration KEEP_JOBS = Duration.ofDays(14);

    private final EngineState state;
    private final Database database;
    private final OffLoop offLoop;
    private final PollTimer timer = new PollTimer(Duration.ofHours(1));

    JobCleaning(EngineState state, Database database, OffLoop offLoop) {
        this.state = state;
        this.database = database;
        this.offLoop = offLoop;
    }

    void launch() {
        if (!timer.isDue(state.now())) {
            return;
        }
        timer.done(state.now());
        Map<JobRow, Ticket> old = new LinkedHashMap<>();
        Queries.on(database, stored -> stored.jobsKeptFrom(state.now().minus(KEEP_JOBS)))
                .forEach(job -> state.findTicket(job.ticket()).ifPresent(ticket -> old.put(job, ticket)));
        if (!old.isEmpty()) {
            offLoop.start(
                    () -> {
                        old.entrySet().removeIf(entry -> !deleteFolder(entry.getValue(), entry.getKey()));
                        return () -> old.keySet().forEach(state.writes::forget);
                    },
                    failure -> () -> LOG.warn("old job folders couldn't be deleted: {}", failure.toString()));
        }
    }

    /** Returns whether the folder is gone. A failure is only logged, so that the other folders are still deleted. */
    private static boolean deleteFolder(Ticket ticket, JobRow job) {
        try {
            ticket.project.jobs.forget(ticket.jobId(job.number()));
            return true;
        } catch (RuntimeException e) {
            LOG.warn("an old job folder of {} couldn't be deleted: {}", ticket.key(), e.toString());
            return false;
        }
    }
}
