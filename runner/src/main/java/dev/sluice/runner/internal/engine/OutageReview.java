package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.engine.observe.ProjectWatchers;
import dev.sluice.runner.internal.engine.report.Notifier;
import dev.sluice.runner.internal.engine.service.OffLoop;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Holds;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.StuckTickets;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.workflow.Effect.Destination;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Notes the outages that no failed call reports, ends those that are over, and alerts those that last. */
final class OutageReview {
    private static final int NAMED_IN_AN_ALERT = 10;
    private static final String CONFIGURATION = "configuration";

    private final EngineState state;
    private final OffLoop offLoop;
    private final Notifier notifier;
    private final Map<ProjectState, ProjectWatchers> watchersByProject;
    private final WorkerOutages workerOutages;

    OutageReview(
            EngineState state,
            OffLoop offLoop,
            Notifier notifier,
            Map<ProjectState, ProjectWatchers> watchersByProject) {
        this.state = state;
        this.offLoop = offLoop;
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
                    StuckTickets.concerns(outage) && !failing.contains(outage.subject()) && offLoop.isIdle();
            };
            if ((over && !outage.blocks(state.now())) || state.holds.wasRaised(outage)) {
                state.outages.clear(outage.subject());
            }
        }
    }

    /** Whether all calls have come back. A call notes its outage a moment before the loop learns that it failed. */
    private boolean hasHeardBack(Outage outage) {
        Optional<ProjectWatchers> watchers = state.findProject(outage.project()).map(watchersByProject::get);
        return offLoop.isIdle()
                && watchers.map(found ->
                                found.board().hasTriedPoll() && found.forge().hasTriedPoll())
                        .orElse(true);
    }
}
