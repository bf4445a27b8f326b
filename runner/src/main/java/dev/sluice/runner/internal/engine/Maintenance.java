package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.engine.decide.Planner;
import dev.sluice.runner.internal.engine.observe.PollTimer;
import dev.sluice.runner.internal.engine.observe.ProjectWatchers;
import dev.sluice.runner.internal.engine.report.Notifier;
import dev.sluice.runner.internal.engine.report.WaitReasons;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.engine.service.Workers;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Holds;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.StuckTickets;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Effect.Destination;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The chores that no event asks for: ending and alerting outages, noticing long waits, and deleting old job folders. */
final class Maintenance {
    private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);
    private static final Duration TOO_LONG = Duration.ofDays(1);
    private static final Duration KEEP_JOBS = Duration.ofDays(14);
    private static final int NAMED_IN_AN_ALERT = 10;
    private static final String CONFIGURATION = "configuration";

    private final EngineState state;
    private final Database database;
    private final Workers workers;
    private final Notifier notifier;
    private final Map<ProjectState, ProjectWatchers> watchersByProject;
    private final WorkerOutages workerOutages;
    private final PollTimer stalls = new PollTimer(Duration.ofMinutes(10));
    private final PollTimer cleaning = new PollTimer(Duration.ofHours(1));

    Maintenance(
            EngineState state,
            Database database,
            Workers workers,
            Notifier notifier,
            Map<ProjectState, ProjectWatchers> watchersByProject) {
        this.state = state;
        this.database = database;
        this.workers = workers;
        this.notifier = notifier;
        this.workerOutages = new WorkerOutages(state);
        this.watchersByProject = watchersByProject;
    }

    void run() {
        state.enabledProjects().forEach(this::noteSilentFailures);
        workerOutages.note();
        if (!state.outages.all().isEmpty()) {
            endOutages();
            state.outages.takeAlerts().forEach(this::alert);
        }
        if (stalls.isDue(state.now()) && workers.areIdle()) {
            stalls.done(state.now());
            state.enabledProjects().forEach(this::reportStalls);
        }
    }

    /** Whether workers are missing, but for no longer than it may take one to start. */
    boolean awaitsWorkers() {
        return state.outages.all().stream()
                .anyMatch(outage -> outage.kind() == Outage.Kind.NO_WORKER && !outage.alerted());
    }

    /** Each fault is alerted, even one that takes another's place. An outage needs a project, so the first stands for all. */
    void setConfigurationFault(Optional<String> fault) {
        state.outages.clear(CONFIGURATION);
        String first = Stream.concat(state.enabledProjects().stream(), state.projects().stream())
                .findFirst()
                .orElseThrow()
                .name();
        fault.ifPresent(
                reason -> state.outages.note(CONFIGURATION, first, Outage.Kind.BAD_CONFIGURATION, reason, state.now()));
    }

    private void alert(Outage outage) {
        List<ProjectState> concerned = outage.kind() == Outage.Kind.BAD_CONFIGURATION
                ? state.enabledProjects()
                : state.findProject(outage.project()).stream().toList();
        concerned.forEach(project -> notifier.alert(project, Holds.describe(outage) + whatWaits(outage)));
    }

    /** Notes a hanging call or a failing clock, since no call comes back to report either. */
    private void noteSilentFailures(ProjectState project) {
        Stream.concat(Stream.of(project.board, project.forge), project.chats.callers().stream())
                .forEach(ServiceCaller::noteIfHanging);
        String subject = ServiceCaller.subject(project.name(), "clock");
        state.clock
                .failure()
                .filter(failure -> state.outages.find(subject).isEmpty())
                .ifPresent(failure -> state.outages.note(
                        subject, project.name(), Outage.Kind.DOWN, "the clock is failing: " + failure, state.now()));
    }

    /** Lists the tickets that wait on a failing service, since one that a person could stop may be the cause. */
    private String whatWaits(Outage outage) {
        return state.outbox.heads().stream()
                .filter(entry ->
                        outage.kind() == Outage.Kind.DOWN && entry.outage().equals(Optional.of(outage.subject())))
                .filter(entry -> entry.effect().destination() != Destination.CHAT)
                .flatMap(entry -> state.findTicket(entry.ticket()).stream()
                        .map(ticket -> "\n" + ticket.key() + " waits for Sluice to "
                                + entry.effect().summary()))
                .limit(NAMED_IN_AN_ALERT)
                .collect(Collectors.joining());
    }

    /** The subjects of the outages that reads and writes are still running into. */
    private Set<String> failing() {
        return Stream.of(
                        watchersByProject.values().stream().flatMap(ProjectWatchers::outages),
                        state.outbox.heads().stream().flatMap(entry -> entry.outage().stream()),
                        workerOutages.delays(),
                        state.projects().stream()
                                .filter(project -> state.clock.failure().isPresent())
                                .map(project -> ServiceCaller.subject(project.name(), "clock")))
                .flatMap(subjects -> subjects)
                .collect(Collectors.toSet());
    }

    /** Ends the outages that nothing runs into any more. One good call is no proof: a token may read but not write. */
    private void endOutages() {
        Set<String> failing = failing();
        for (Outage outage : state.outages.all()) {
            boolean over = switch (outage.kind()) {
                case DOWN, RATE_LIMITED, UNAUTHORIZED -> !failing.contains(outage.subject()) && hasHeardBack(outage);
                case AGENT_QUOTA, DAY_BUDGET -> true;
                case AGENT_UNUSABLE -> state.holds.agents.isObsolete(outage);
                case BAD_CONFIGURATION, NO_WORKER -> false;
                case BAD_TICKET ->
                    StuckTickets.concerns(outage) && !failing.contains(outage.subject()) && workers.areIdle();
            };
            if ((over && !outage.blocks(state.now())) || state.holds.wasRaised(outage)) {
                state.outages.clear(outage.subject());
            }
        }
    }

    /** Whether all calls have come back. A call notes its outage a moment before the loop learns that it failed. */
    private boolean hasHeardBack(Outage outage) {
        Optional<ProjectWatchers> watchers = state.findProject(outage.project()).map(watchersByProject::get);
        return workers.areIdle()
                && watchers.map(found ->
                                found.board().hasTriedPoll() && found.forge().hasTriedPoll())
                        .orElse(true);
    }

    private void reportStalls(ProjectState project) {
        Instant limit = state.now().minus(TOO_LONG);
        List<Ticket> stalled = project.tickets().stream()
                .filter(ticket -> !state.paused
                        && !ticket.overdue()
                        && ticket.since().isBefore(limit)
                        && ticket.position().phase() != Phase.FINISHED
                        && !ticket.position().waitsForPerson())
                .toList();
        if (stalled.isEmpty()) {
            return;
        }
        WaitReasons waits = Planner.waitReasons(state);
        String lines = stalled.stream()
                .limit(NAMED_IN_AN_ALERT)
                .map(ticket -> "\n" + ticket.key() + " waits for "
                        + Prose.line(waits.of(ticket).orElse("nothing"), 200))
                .collect(Collectors.joining());
        notifier.alert(
                project,
                (stalled.size() == 1 ? "A ticket has" : stalled.size() + " tickets have") + " not moved for over a day:"
                        + lines + (stalled.size() > NAMED_IN_AN_ALERT ? "\nsluice status lists the rest." : ""));
        for (Ticket ticket : stalled) {
            ticket.markOverdue();
            state.save(ticket);
        }
    }

    void launchCleaning() {
        if (!cleaning.isDue(state.now())) {
            return;
        }
        cleaning.done(state.now());
        Map<JobRow, Ticket> old = new LinkedHashMap<>();
        Queries.on(database, stored -> stored.jobsKeptFrom(state.now().minus(KEEP_JOBS)))
                .forEach(job -> state.findTicket(job.ticket()).ifPresent(ticket -> old.put(job, ticket)));
        if (!old.isEmpty()) {
            workers.start(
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
