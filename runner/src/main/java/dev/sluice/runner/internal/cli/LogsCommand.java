package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.display.Figures;
import dev.sluice.runner.internal.display.Tone;
import dev.sluice.runner.internal.log.JobLog;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "logs", description = "Show what a ticket's agents said and ran.")
final class LogsCommand extends TicketCommand {
    private static final Duration FOLLOW_EVERY = Duration.ofMillis(250);

    @Option(
            names = {"-f", "--follow"},
            description = "Keep printing until the ticket finishes or waits for a person, or the chosen job ends.")
    boolean follow;

    @Option(names = "--job", paramLabel = "N", description = "Only this job. They count from 1.")
    Optional<Integer> chosen = Optional.empty();

    @Option(names = "--raw", description = "The program's own output. Each job's heading goes to standard error.")
    boolean raw;

    /** The job that is being printed, or 0. */
    private int current;

    private @Nullable JobPrinter printer;

    @Override
    void execute(Sluice sluice, TicketStatus ticket) throws IOException, InterruptedException {
        while (!printNew(sluice, ticket)) {
            Thread.sleep(FOLLOW_EVERY.toMillis());
        }
        if (current == 0) {
            terminal().err().println("No job has run for " + ticket.key() + " yet.");
        }
    }

    /** Returns whether that was all. */
    private boolean printNew(Sluice sluice, TicketStatus ticket) throws IOException {
        // Decided before the output is read, so that a job's last lines aren't missed.
        TicketStatus now = sluice.status(ticket.project(), ticket.key());
        boolean resting = Tone.of(now.phase(), now.waitsForPerson()).isAtRest();
        List<JobStatus> jobs = sluice.jobs(ticket.project(), ticket.key());
        List<JobStatus> wanted = wanted(jobs, ticket);
        boolean chosenIsOver =
                chosen.isPresent() && wanted.stream().allMatch(job -> JobLog.isCollected(job) || !isLast(job, jobs));
        boolean done = !follow
                || out().checkError()
                || chosenIsOver
                || (resting && jobs.stream().noneMatch(JobStatus::running));
        for (JobStatus job : wanted) {
            if (job.number() >= current) {
                print(job, done || !isLast(job, jobs));
            }
        }
        out().flush();
        return done;
    }

    private static boolean isLast(JobStatus job, List<JobStatus> jobs) {
        return job.number() == jobs.get(jobs.size() - 1).number();
    }

    private List<JobStatus> wanted(List<JobStatus> jobs, TicketStatus ticket) {
        List<JobStatus> wanted = jobs.stream()
                .filter(job -> job.number() == chosen.orElse(job.number()))
                .toList();
        if (wanted.isEmpty() && chosen.isPresent()) {
            String latest = jobs.isEmpty()
                    ? "None has run yet."
                    : "Its latest is job " + jobs.get(jobs.size() - 1).number() + ".";
            throw new UsageException(ticket.key() + " has no job " + chosen.orElseThrow() + ". " + latest);
        }
        return wanted;
    }

    private void print(JobStatus job, boolean toTheEnd) throws IOException {
        JobLog log = new JobLog(job, terminal().hidden());
        JobPrinter printing = printer;
        if (printing == null || job.number() != current) {
            introduce(job);
            printing = raw ? new RawPrinter(terminal()) : new ReadablePrinter(terminal(), log);
            printer = printing;
            current = job.number();
        }
        printing.print(log, toTheEnd);
    }

    private void introduce(JobStatus job) {
        String cost = Figures.cost(job.spend());
        String heading = "== job %d: %s, started %s%s%s"
                .formatted(
                        job.number(),
                        job.task(),
                        Phrases.time(job.startedAt()),
                        job.worker().map(" on "::concat).orElse(""),
                        cost.isEmpty() ? "" : ", " + cost);
        if (raw) {
            terminal().flush();
            terminal().err().println(heading);
        } else {
            out().print(current > 0 ? "\n" : "");
            terminal().print(Terminal.Colour.BOLD, heading);
            out().println();
        }
    }
}
