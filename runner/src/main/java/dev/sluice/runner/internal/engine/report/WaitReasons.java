package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.internal.engine.state.BoardTickets;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Holds;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.StuckTickets;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.engine.state.Wait;
import dev.sluice.runner.internal.job.Capacity;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Scheduler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Why each ticket isn't moving, and whether that takes a person. No unfinished ticket lacks a reason. */
public final class WaitReasons {
    private static final int LONGEST_CAUSE = 2000;

    private final EngineState state;
    private final Scheduler.Plan plan;
    private final Map<Long, String> mergeWaits;
    private final Map<BoardTickets, Blockers> blockers = new HashMap<>();

    public WaitReasons(EngineState state, Scheduler.Plan plan, Map<Long, String> mergeWaits) {
        this.state = state;
        this.plan = plan;
        this.mergeWaits = mergeWaits;
    }

    /** What the ticket waits for and why, in one line. */
    public Optional<String> of(Ticket ticket) {
        return find(ticket).map(wait -> withCause(ticket, wait));
    }

    String withCause(Ticket ticket, Wait wait) {
        Position<?, ?> position = ticket.position();
        return position.stoppedBy(state.now())
                .filter(any -> position.waitingFor(state.now()).equals(Optional.of(wait.words())))
                .map(setback -> wait.words() + ". " + Prose.bothEnds(withoutEcho(setback.inFull()), LONGEST_CAUSE))
                .orElse(wait.words());
    }

    /** A failure that opens with its output's error needs no more of that output on one line. */
    private static String withoutEcho(String cause) {
        String[] parts = cause.split("\n\n", 2);
        boolean echoes = parts.length == 2
                && parts[1].lines().anyMatch(line -> !line.isBlank() && parts[0].contains("\n" + line.strip() + " ("));
        return echoes ? parts[0] : cause;
    }

    Optional<Wait> find(Ticket ticket) {
        Position<?, ?> position = ticket.position();
        if (position.dropped().isPresent()) {
            return Optional.empty();
        }
        Optional<Wait> own = position.waitingFor(state.now())
                .map(words -> position.needsPerson() ? Wait.onPerson(words) : Wait.passing(words));
        Optional<Wait> obstacle = obstacle(ticket);
        if (obstacle.isPresent() || (position.phase() == Phase.FINISHED && own.isEmpty())) {
            return obstacle;
        }
        if (!ticket.project.config.enabled()) {
            return state.holds.onDispatch(ticket.project);
        }
        return own.map(wait -> unwatched(ticket, wait))
                .or(() -> position.phase() == Phase.QUEUED ? inQueue(ticket) : forMerge(ticket))
                .or(() -> state.outages.find(ticket.project.board.subject).map(Wait::during))
                .or(() -> Optional.of(Wait.passing("Sluice to pick it up")));
    }

    private Optional<Wait> obstacle(Ticket ticket) {
        return state.badTickets
                .fault(ticket)
                .map(Wait::onFault)
                .or(() -> heldUpOnWorker(ticket))
                .or(() -> stuckEffect(ticket))
                .or(() -> state.badTickets
                        .missingPullRequest(ticket)
                        .filter(fault -> ticket.position().phase() == Phase.AWAITING)
                        .map(fault -> Wait.onPerson("its pull request, but " + fault)));
    }

    private static Optional<Wait> heldUpOnWorker(Ticket ticket) {
        Capacity.Staffing staffing = ticket.project.capacity.now();
        return Optional.ofNullable(
                        staffing.delays().get(ticket.jobId(ticket.facts().job())))
                .map(delay ->
                        staffing.absence().map(Wait::onFault).orElseGet(() -> Wait.passing("its job, but " + delay)));
    }

    /** A wait for something on the forge can't end while the forge refuses to show it. */
    private Wait unwatched(Ticket ticket, Wait own) {
        return state.outages
                .find(ticket.project.forge.subject)
                .filter(outage -> outage.kind() == Outage.Kind.UNAUTHORIZED && !own.needsPerson())
                .filter(outage -> ticket.position().phase() == Phase.AWAITING
                        && ticket.facts().showing(ticket.facts().head()).isPresent())
                .map(outage -> Wait.onPerson(own.words() + ", but " + Holds.describe(outage)))
                .orElse(own);
    }

    /** A hold on an agent counts between its trials too, or the ticket would need a person only now and then. */
    private Optional<Wait> inQueue(Ticket ticket) {
        List<Outage> agents = state.holds.agents.of(ticket.project);
        return blockers.computeIfAbsent(ticket.project.onBoard, board -> new Blockers(board, plan))
                .of(ticket)
                .or(() -> state.holds.onDispatch(ticket.project))
                .or(() -> agents.stream()
                        .map(Wait::during)
                        .filter(Wait::needsPerson)
                        .findFirst())
                .or(() -> Optional.ofNullable(plan.waits().get(ticket.id)).map(Wait::passing))
                .or(() -> agents.stream().findFirst().map(Wait::during));
    }

    private Optional<Wait> forMerge(Ticket ticket) {
        return Optional.ofNullable(mergeWaits.get(ticket.id))
                .map(words -> state.holds
                        .onPause()
                        .orElseGet(() -> hasFailedDeploy(ticket.project) ? Wait.onPerson(words) : Wait.passing(words)));
    }

    private static boolean hasFailedDeploy(ProjectState project) {
        return project.tickets().stream()
                .anyMatch(other -> other.position().standing().role() == Standing.Role.DEPLOY_FAILED);
    }

    private Optional<Wait> stuckEffect(Ticket ticket) {
        return state.outbox.of(ticket).stream()
                .flatMap(entry -> state.holds.on(entry).or(() -> failing(entry)).stream())
                .findFirst();
    }

    private Optional<Wait> failing(OutboxEntry entry) {
        return state.holds
                .outageOn(entry)
                .or(() -> entry.outage().flatMap(state.outages::find))
                .map(outage -> StuckTickets.concerns(outage)
                        ? Wait.during(outage)
                        : Wait.during(outage)
                                .saying("Sluice to " + entry.effect().summary() + ", but " + Holds.describe(outage)));
    }
}
