package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.internal.display.Figures;
import dev.sluice.runner.internal.display.Tone;
import dev.sluice.runner.internal.process.Follower;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "logs", description = "Show the output of a ticket's jobs.")
final class LogsCommand extends TicketCommand {
    private static final Duration FOLLOW_EVERY = Duration.ofMillis(250);

    /** Claude prints each message in fragments, and then once more as a whole. */
    private static final String FRAGMENT = "{\"type\":\"stream_event\"";

    @Option(
            names = {"-f", "--follow"},
            description = "Keep printing until the ticket finishes or waits for a person.")
    boolean follow;

    private final Set<Integer> introduced = new HashSet<>();
    private final Map<Path, Follower> followers = new HashMap<>();
    private final Map<Path, LineFilter> filters = new HashMap<>();

    @Override
    void execute(Sluice sluice, TicketStatus ticket) throws IOException, InterruptedException {
        while (true) {
            // Decided before the output is read, so that a job's last lines aren't missed.
            TicketStatus now = sluice.status(ticket.project(), ticket.key());
            boolean resting = Tone.of(now.phase(), now.waitsForPerson()).isAtRest();
            List<JobStatus> jobs = sluice.jobs(ticket.project(), ticket.key());
            for (JobStatus job : jobs) {
                printNew(job);
            }
            if (!follow || out().checkError() || (resting && jobs.stream().noneMatch(JobStatus::running))) {
                break;
            }
            Thread.sleep(FOLLOW_EVERY.toMillis());
        }
        if (introduced.isEmpty()) {
            terminal().err().println("No job has run for " + ticket.key() + " yet.");
        }
    }

    private void printNew(JobStatus job) throws IOException {
        if (introduced.add(job.number())) {
            String cost = Figures.cost(job.spend());
            out().print(introduced.size() > 1 ? "\n" : "");
            terminal()
                    .print(
                            Terminal.Colour.BOLD,
                            "== job %d: %s, started %s%s"
                                    .formatted(
                                            job.number(),
                                            job.task(),
                                            Phrases.time(job.startedAt()),
                                            cost.isEmpty() ? "" : ", " + cost));
            out().println();
        }
        for (Path log : job.logs()) {
            followers
                    .computeIfAbsent(log, Follower::new)
                    .copyNew(filters.computeIfAbsent(
                            log, any -> new LineFilter(terminal().outBytes(), FRAGMENT)));
        }
    }
}
