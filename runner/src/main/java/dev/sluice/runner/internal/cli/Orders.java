package dev.sluice.runner.internal.cli;

import static dev.sluice.workflow.Command.APPROVE;
import static dev.sluice.workflow.Command.STOP;

import dev.sluice.Sluice;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.UsageException;
import dev.sluice.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands by which an operator steers the engine. Each is stored, so it holds whether or not an engine is running. */
final class Orders {
    private static final String WHEN = " A running Sluice acts on it now; otherwise the next `run` or `tick` does.";

    private Orders() {}

    /** A command that applies to the whole state folder. */
    abstract static class Switch extends Subcommand {
        abstract String flip(Sluice sluice);

        @Override
        final int execute() {
            Setup setup = setup();
            if (setup.projects().size() < setup.config().projects().size()) {
                throw new UsageException(
                        spec.name() + " applies to every project. To hold one, set its `enabled: false`.");
            }
            try (Sluice sluice = setup.open()) {
                out().println(flip(sluice));
            }
            return ExitCode.OK;
        }
    }

    @Command(name = "pause", description = "Hold all new jobs and merges, across restarts.")
    static final class Pause extends Switch {
        @Override
        String flip(Sluice sluice) {
            sluice.pause();
            return "Paused. Running jobs finish; no job starts and nothing is merged until `sluice resume`.";
        }
    }

    @Command(name = "resume", description = "Release what pause held.")
    static final class Resume extends Switch {
        @Override
        String flip(Sluice sluice) {
            sluice.resume();
            return "Resumed.";
        }
    }

    /** An order that carries a person's words to the agent. */
    abstract static class WithText extends TicketCommand {
        @Parameters(index = "1..*", arity = "1..*", paramLabel = "TEXT", description = "What to tell the agent.")
        List<String> words = new ArrayList<>();

        final String text() {
            String text = String.join(" ", words).strip();
            if (text.isEmpty()) {
                throw new UsageException("the text for the agent is empty");
            }
            return text;
        }
    }

    @Command(
            name = "reply",
            description = "Answer a question or a failure with guidance, which starts the ticket again.",
            preprocessor = FreeText.class)
    static final class Reply extends WithText {
        @Override
        void execute(Sluice sluice, TicketStatus ticket) {
            sluice.reply(ticket.project(), ticket.key(), text());
            out().println("Replied to " + ticket.key() + "." + WHEN);
        }
    }

    @Command(
            name = "revise",
            description = "Send an open pull request back to the agent.",
            preprocessor = FreeText.class)
    static final class Revise extends WithText {
        @Override
        void execute(Sluice sluice, TicketStatus ticket) {
            sluice.revise(ticket.project(), ticket.key(), text());
            out().println("Asked for a revision of " + ticket.key() + "." + WHEN);
        }
    }

    @Command(
            name = "retry",
            description = "Repeat only what failed: a job, checks, a push, a gate or the deploy watch.")
    static final class Retry extends TicketCommand {
        @Override
        void execute(Sluice sluice, TicketStatus ticket) {
            sluice.retry(ticket.project(), ticket.key());
            out().println("Asked for a retry of " + ticket.key() + "." + WHEN);
        }
    }

    @Command(name = "approve", description = "Approve what a ticket is held for, such as a commit's protected paths.")
    static final class Approve extends TicketCommand {
        @Override
        void execute(Sluice sluice, TicketStatus ticket) {
            sluice.approve(ticket.project(), ticket.key());
            out().println("Approved " + ticket.key() + "." + WHEN);
        }
    }

    @Command(name = "stop", description = "End a ticket's job and park the ticket.")
    static final class Stop extends Subcommand {
        private static final Duration WORKERS_PATIENCE = Duration.ofSeconds(15);
        private static final Duration LOOK_EVERY = Duration.ofMillis(200);

        @Parameters(arity = "0..1", paramLabel = "KEY", description = "The ticket.")
        Optional<String> key = Optional.empty();

        @Option(names = "--all", description = "Stop every ticket that is being worked on.")
        boolean all;

        private final List<TicketStatus> stopped = new ArrayList<>();

        @Override
        int execute() throws InterruptedException {
            if (all == key.isPresent()) {
                throw new UsageException("give a ticket's key or --all");
            }
            Setup setup = bestSetup();
            try (Sluice sluice = setup.open()) {
                int status = ExitCode.OK;
                if (all) {
                    status = stopAll(sluice, setup);
                } else {
                    stop(sluice, setup.ticket(sluice, key.orElseThrow()));
                }
                awaitWorkers(sluice);
                return status;
            }
        }

        /** A job on a worker goes on spending until the stop reaches it, which takes the worker, the server and its key. */
        private void awaitWorkers(Sluice sluice) throws InterruptedException {
            long start = System.nanoTime();
            for (List<String> left = onWorkers(sluice); !left.isEmpty(); left = onWorkers(sluice)) {
                if (System.nanoTime() - start > WORKERS_PATIENCE.toNanos()) {
                    throw new SluiceException(
                            "still running: " + String.join(", ", left)
                                    + ". The stop is stored, and `run` or `tick` delivers it once Temporal and the worker answer, with executor.apiKey if there is one.");
                }
                Thread.sleep(LOOK_EVERY.toMillis());
            }
        }

        private List<String> onWorkers(Sluice sluice) {
            return stopped.stream()
                    .flatMap(ticket -> sluice.jobs(ticket.project(), ticket.key()).stream())
                    .filter(JobStatus::running)
                    .flatMap(job -> job.worker().map(worker -> job.key() + " on worker " + worker).stream())
                    .toList();
        }

        /** Ending a job must not wait for a token. Without one, the card's move is left to the next engine. */
        private Setup bestSetup() {
            try {
                return setupWithSecrets();
            } catch (UsageException e) {
                return setup().offline();
            }
        }

        /** One ticket that can't be stopped doesn't spare the rest. */
        private int stopAll(Sluice sluice, Setup setup) {
            List<JobStatus> jobs = sluice.runningJobs();
            List<TicketStatus> working = setup.tickets(sluice).stream()
                    .filter(ticket -> isUnderWay(sluice, setup, ticket)
                            || jobs.stream()
                                    .anyMatch(job -> job.project().equals(ticket.project())
                                            && job.key().equals(ticket.key())))
                    .toList();
            int status = ExitCode.OK;
            for (TicketStatus ticket : working) {
                try {
                    stop(sluice, ticket);
                } catch (SluiceException e) {
                    terminal().err().println("sluice: " + e.getMessage());
                    status = ExitCode.SOFTWARE;
                }
            }
            if (working.isEmpty()) {
                out().println("No ticket is being worked on.");
            }
            if (!sluice.isPaused()) {
                out().println("Queued tickets may still start. `sluice pause` holds them.");
            }
            return status;
        }

        /** A run that has begun, and would go on without a person's order. */
        private static boolean isUnderWay(Sluice sluice, Setup setup, TicketStatus ticket) {
            return switch (ticket.phase()) {
                case WORKING -> true;
                case QUEUED -> !ticket.state().equals(firstState(setup.workflowOf(ticket)));
                case AWAITING -> {
                    var orders = sluice.explain(ticket.project(), ticket.key()).commands();
                    yield !ticket.waitsForPerson() || (orders.contains(STOP) && !orders.contains(APPROVE));
                }
                case FAILED, RELEASED, FINISHED -> false;
            };
        }

        private static <S extends Enum<S>> String firstState(Workflow<S, ?> workflow) {
            return workflow.stateName(workflow.machine().initial());
        }

        private void stop(Sluice sluice, TicketStatus ticket) {
            sluice.stopTicket(ticket.project(), ticket.key());
            stopped.add(ticket);
            out().println("Stopped " + ticket.key() + ".");
        }
    }
}
