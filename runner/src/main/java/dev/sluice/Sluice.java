package dev.sluice;

import dev.sluice.port.PullRequest;
import dev.sluice.runner.Change;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.Listener;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.LocalForge;
import dev.sluice.runner.MergeOptions;
import dev.sluice.runner.MergeRefusedException;
import dev.sluice.runner.MovePreview;
import dev.sluice.runner.Project;
import dev.sluice.runner.RaisedAlert;
import dev.sluice.runner.Report;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.TickResult;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Transition;
import dev.sluice.runner.Trouble;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.WorkerStatus;
import dev.sluice.runner.internal.assembly.Deliveries;
import dev.sluice.runner.internal.assembly.Driver;
import dev.sluice.runner.internal.assembly.DryRun;
import dev.sluice.runner.internal.assembly.Parts;
import dev.sluice.runner.internal.assembly.RunnerSetup;
import dev.sluice.runner.internal.engine.act.PersonsMerge;
import dev.sluice.runner.internal.engine.decide.Planner;
import dev.sluice.runner.internal.engine.report.Doctor;
import dev.sluice.runner.internal.engine.report.Ledger;
import dev.sluice.runner.internal.engine.report.Reports;
import dev.sluice.runner.internal.review.TicketChange;
import dev.sluice.runner.internal.secret.RedactingStream;
import dev.sluice.runner.internal.store.Backup;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Inbox;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.workflow.Command;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Runs projects' tickets through their machines. Build one, then call {@link #start()}, or {@link #tick()} on a schedule
 * of your own. The other methods work with or without a running engine, in this process or another, and from any thread.
 */
public final class Sluice implements AutoCloseable {
    private static final int ORDER_LIMIT = 1 << 20;

    private final Database database;
    private final Driver driver;

    private Sluice(Builder builder, StateFolder state, Database database) {
        this.database = database;
        this.driver = new Driver(builder.setup(
                state, Parts.of(builder.projects, builder.executor, state, database, builder.poll, builder.clock)));
    }

    public static Builder builder() {
        return new Builder();
    }

    /**
     * Makes one sweep on this thread. It waits up to two minutes for prevalidation and due writes, and leaves other jobs
     * running. The state folder stays locked until {@link #stop()} or {@link #close()}.
     *
     * @return one result for each enabled project
     */
    public List<TickResult> tick() {
        return driver.tick();
    }

    /**
     * Sweeps on a thread of its own until stopped. Returns once each board's columns have been asked for.
     *
     * @throws SluiceException if another engine holds the state folder, or a board lacks a column
     */
    public void start() {
        driver.start();
    }

    /** Waits until the engine that {@link #start()} began has stopped, and throws if a failure stopped it. */
    public void await() {
        driver.await();
    }

    /**
     * Sweeps on this thread until no job, check or write is under way and nothing can start now.
     *
     * @return what was still failing at the end, such as a service that is down
     */
    public List<String> runUntilIdle() {
        return driver.runUntilIdle();
    }

    /**
     * Puts other settings in force while {@link #start()} or {@link #runUntilIdle()} is at work. Jobs fare as in a restart,
     * but the state folder stays locked. A mistake in the settings is thrown, and the old ones stay.
     *
     * @return false if no engine is at work, and so nothing was changed
     */
    public boolean reload(Builder next) {
        StateFolder state = setup().state();
        if (next.projects.isEmpty() || !next.state.toAbsolutePath().normalize().equals(state.root())) {
            throw new UsageException("a reload needs at least one project, and the same state folder");
        }
        if (!next.executor.equals(setup().executor())) {
            throw new UsageException("a reload can't change the executor");
        }
        return driver.reload(
                next.setup(state, Parts.after(setup(), next.projects, next.executor, database, next.poll, next.clock)));
    }

    /** Has the running engine alert why changed settings aren't in force, and list that in {@link #troubles()}. Empty ends it. */
    public void setConfigurationFault(Optional<String> fault) {
        driver.wake(engine -> engine.setConfigurationFault(fault.map(setup().secrets()::redact)));
    }

    /** Stops the engine and frees the state folder. Agent programs live on, for the next engine to adopt. */
    public void stop() {
        driver.stop();
    }

    /** Why the engine that {@link #start()} began is doing no work: it has stopped, is stuck or can't store. Empty if all is well. */
    public Optional<String> engineFault() {
        return driver.fault();
    }

    /** What one sweep would decide now. Boards and forges are read; nothing is stored, written or started. */
    public List<Transition> dryRun() {
        return DryRun.of(setup(), database);
    }

    /** Tries each enabled project's services, repository, sandbox, agent and templates, and changes nothing. */
    public List<Diagnosis> diagnose() {
        return driver.settings().projects().stream()
                .filter(services -> services.project().enabled())
                .flatMap(services -> Doctor.examine(services, reports()).stream())
                .map(setup().secrets()::redactAll)
                .toList();
    }

    /**
     * Takes a webhook delivery, which only makes the engine read the service now.
     *
     * @param name the service, such as {@code github}
     * @return whether the delivery is authentic for some enabled project
     */
    public boolean receiveWebhook(String name, Map<String, String> headers, byte[] body) {
        return Deliveries.receive(driver, projects(), name, headers, body);
    }

    /** Has the running engine read a project's board and forge soon, as a webhook does, for a host that hears of changes in its own way. */
    public void wake(String project) {
        String name = name(project);
        driver.wake(engine -> {
            engine.wakeBoard(name, Set.of());
            engine.wakeForge(name);
        });
    }

    public List<Project> projects() {
        return setup().projects();
    }

    /** Every tracked ticket, by project and then oldest first. */
    public List<TicketStatus> status() {
        return reports().status();
    }

    public TicketStatus status(String project, String key) {
        return explain(project, key).status();
    }

    public Explanation explain(String project, String key) {
        return reports().explain(name(project), key);
    }

    /** What the ticket's machine would make of a person's moving its card to this column now. */
    public MovePreview previewMove(String project, String key, String column) {
        return reports().previewMove(name(project), key, column);
    }

    /** What holds up work now, beyond single tickets. */
    public List<Trouble> troubles() {
        return reports().troubles();
    }

    /** The latest alerts, newest first, across restarts. */
    public List<RaisedAlert> alerts() {
        return ledger().alerts();
    }

    /** What has finished and been spent since this time, and what needs a person now. */
    public Report report(Instant since) {
        return ledger().report(since);
    }

    /** The ticket's commits, files and reviews. */
    public Change change(String project, String key) {
        Reports reports = reports();
        String name = name(project);
        return new TicketChange(
                reports.services(name).orElseThrow(), database, reports.ticket(name, key), setup().secrets());
    }

    /** Writes a consistent copy of the database to a new file, whether or not an engine is running. */
    public void backup(Path file) {
        Backup.write(setup().state().root(), file);
    }

    /** The ticket's journal, oldest first. */
    public List<Transition> history(String project, String key) {
        return reports().history(name(project), key);
    }

    public List<JobStatus> jobs(String project, String key) {
        return reports().jobs(name(project), key);
    }

    public List<JobStatus> runningJobs() {
        return reports().runningJobs();
    }

    /** The workers by name, as the engine last saw them. There are none while jobs run on this machine. */
    public List<WorkerStatus> workers() {
        return driver.settings().projects().get(0).capacity().workers();
    }

    /** Writes the change on the ticket's branch as a patch. */
    public void diff(String project, String key, OutputStream patch) {
        try (OutputStream safe = new RedactingStream(patch, setup().secrets())) {
            parts(project)
                    .branches()
                    .diff(reports().ticket(name(project), key).card().branch(), safe);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Holds all new jobs and merges until {@link #resume()}, across restarts. Running jobs go on. */
    public void pause() {
        Inbox.pause(database, setup().clock().instant());
    }

    public void resume() {
        Inbox.resume(database);
    }

    public boolean isPaused() {
        return Queries.on(database, Queries::paused);
    }

    /**
     * Answers a ticket's escalation. Like the next three orders, it is stored for the engine, and throws
     * {@link SluiceException} if it doesn't apply to the ticket as it stands.
     */
    public void reply(String project, String key, String guidance) {
        order(project, key, Command.REPLY, text(guidance));
    }

    /** Runs a failed job or failed checks again, or repeats only the held push, gate or deploy watch. */
    public void retry(String project, String key) {
        order(project, key, Command.RETRY, "");
    }

    /**
     * Lets the held commit's protected paths, large files and files that look secret through, once, without paying for
     * the work again. It doesn't apply to a commit that has a known secret's value. A workflow of your own may also
     * wait for this as a person's approval.
     */
    public void approve(String project, String key) {
        order(project, key, Command.APPROVE, "");
    }

    /** Sends the ticket's open pull request back to the agent. */
    public void revise(String project, String key, String request) {
        order(project, key, Command.REVISE, text(request));
    }

    /** Ends the ticket's job and parks it, even when no engine is running. */
    public void stopTicket(String project, String key) {
        BooleanSupplier jobHasEnded = () -> jobs(project, key).stream().noneMatch(JobStatus::running);
        if (!jobHasEnded.getAsBoolean() && !explain(project, key).commands().contains(Command.STOP)) {
            // The ticket is parked or finished already, and the stop that went with that hasn't been carried out.
            driver.deliverOrders(jobHasEnded);
            return;
        }
        order(project, key, Command.STOP, "");
        driver.deliverOrders(() -> Queries.on(database, Queries::orders).isEmpty());
    }

    /**
     * Squash-merges the ticket's pull request as a person, on any forge, and returns it as it then stands. In a merge queue
     * it is still open.
     *
     * @throws MergeRefusedException having changed nothing, if its review or its checks are against it. Force passes over that
     * @throws SluiceException if the forge won't merge it, or it has moved on from the head that the options name
     */
    public PullRequest merge(String project, String key, MergeOptions options) {
        TicketStatus ticket = status(project, key);
        long number = ticket.pullRequest()
                .orElseThrow(() -> new SluiceException(ticket.key() + " has no pull request: it is " + ticket.state()))
                .number();
        PullRequest merged = parts(project).project().forge().isEmpty()
                ? localForge(project).merge(number, options)
                : personsMerge(ticket).merge(number, options);
        driver.wake(engine -> engine.wakeForge(ticket.project()));
        return merged;
    }

    /** Why an unforced {@link #merge} would be refused, as far as is known without calling a service or running a check. */
    public Optional<String> objectionToMerge(TicketStatus ticket) {
        return ticket.pullRequest()
                .flatMap(pr -> parts(ticket.project()).project().forge().isEmpty()
                        ? localForge(ticket.project()).objectionToMerge(pr.number())
                        : personsMerge(ticket).knownObjection(pr));
    }

    /** The local board, or a {@link UsageException} if the project has another. */
    public LocalBoard localBoard(String project) {
        return parts(project).localBoard();
    }

    /** The local forge, or a {@link UsageException} if the project has another. */
    public LocalForge localForge(String project) {
        return parts(project).localForge();
    }

    @Override
    public void close() {
        stop();
        database.close();
    }

    private void order(String project, String key, Command command, String text) {
        reports().order(name(project), key, command, text);
        driver.wake(engine -> {});
    }

    private static String text(String text) {
        if (text.isBlank() || text.getBytes(StandardCharsets.UTF_8).length > ORDER_LIMIT) {
            throw new UsageException(text.isBlank() ? "the text is empty" : "the text is over 1 MB");
        }
        return text.strip();
    }

    private Reports reports() {
        return new Reports(driver.settings(), database, setup().secrets(), Planner::waitReasons);
    }

    private Ledger ledger() {
        return new Ledger(driver.settings(), database, setup().secrets(), reports());
    }

    private PersonsMerge personsMerge(TicketStatus ticket) {
        Reports reports = reports();
        return new PersonsMerge(
                reports.services(ticket.project()).orElseThrow(),
                database,
                reports.ticket(ticket.project(), ticket.key()),
                driver.settings().clock().instant());
    }

    private String name(String project) {
        return parts(project).project().name();
    }

    private Parts parts(String project) {
        return setup().partsOf(project);
    }

    private RunnerSetup setup() {
        return driver.setup();
    }

    /** Builds a {@link Sluice}. It needs at least one project. */
    public static final class Builder {
        private final List<Project> projects = new ArrayList<>();
        private final List<Listener> listeners = new ArrayList<>();
        private Path state = Path.of(".sluice");
        private Duration poll = Duration.ofSeconds(30);
        private int maxWorkers = 4;
        private Optional<TemporalExecutor> executor = Optional.empty();
        private Clock clock = Clock.systemUTC();
        private List<String> afterJob = List.of();
        private Duration lockPatience = Duration.ZERO;

        private Builder() {}

        /** The folder for the database, clones, worktrees and jobs. By default, {@code .sluice}. */
        public Builder state(Path folder) {
            this.state = folder;
            return this;
        }

        /** How often boards and forges are read. By default, every 30 seconds. */
        public Builder poll(Duration interval) {
            if (interval.isNegative() || interval.isZero()) {
                throw new UsageException("poll must be positive");
            }
            this.poll = interval;
            return this;
        }

        /** How many tickets are worked on at once, across projects. By default, 4. */
        public Builder maxWorkers(int count) {
            if (count < 1) {
                throw new UsageException("maxWorkers must be at least 1");
            }
            this.maxWorkers = count;
            return this;
        }

        /** Has jobs run on workers. By default they run on this machine. */
        public Builder executor(TemporalExecutor temporal) {
            this.executor = Optional.of(temporal);
            return this;
        }

        public Builder project(Project project) {
            // Names become folders, and some file systems ignore case.
            if (projects.stream().anyMatch(other -> other.name().equalsIgnoreCase(project.name()))) {
                throw new UsageException("two projects are called " + project.name());
            }
            projects.add(project);
            return this;
        }

        public Builder listener(Listener listener) {
            listeners.add(listener);
            return this;
        }

        /** The time that machines, timers and waits go by. Agents' deadlines stay in real time. */
        public Builder clock(Clock clock) {
            this.clock = clock;
            return this;
        }

        /** A command to run when an agent program ends, even after this process has. It can make the next sweep. */
        public Builder afterJob(List<String> command) {
            this.afterJob = List.copyOf(command);
            return this;
        }

        /** How long to wait for another engine to free the state folder. By default, not at all. */
        public Builder lockPatience(Duration patience) {
            this.lockPatience = patience;
            return this;
        }

        /**
         * Opens the state folder, creating or upgrading it if need be. It calls no service.
         *
         * @throws SluiceException if its database is corrupt, or was written by a newer Sluice
         */
        public Sluice build() {
            if (projects.isEmpty()) {
                throw new UsageException("Sluice needs at least one project");
            }
            StateFolder folder = StateFolder.open(state);
            Database database = folder.connect();
            try {
                return new Sluice(this, folder, database);
            } catch (RuntimeException refused) {
                database.close();
                throw refused;
            }
        }

        private RunnerSetup setup(StateFolder folder, List<Parts> parts) {
            return new RunnerSetup(
                    folder, parts, executor, poll, maxWorkers, clock, List.copyOf(listeners), afterJob, lockPatience);
        }
    }
}
