package dev.sluice.runner.internal.engine.state;

import dev.sluice.runner.internal.job.Capacity;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Outage.Kind;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Effect.Destination;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.Preflight;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event.JobDue;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.internal.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What keeps a whole project's work from starting: an operator's pause, the day's budget, an agent or a repository that can't be used, or a lack of workers. */
public final class Holds {
    private static final Wait PAUSED = new Wait(Wait.Kind.PAUSE, "Sluice to be resumed");

    private static final Wait ALL_FULL = Wait.passing("a free worker: all that are connected are full");

    public final AgentHolds agents;

    private final EngineState state;

    Holds(EngineState state) {
        this.state = state;
        this.agents = new AgentHolds(state);
    }

    /** What all of the project's queued tickets wait for. */
    public Optional<Wait> onDispatch(ProjectState project) {
        if (!project.config.enabled()) {
            return Optional.of(Wait.passing("the project to be enabled"));
        }
        return onPause()
                .or(() -> dayIsSpent(project) ? Optional.of(nextDay(project)) : Optional.empty())
                .or(() -> agents.onDispatch(project)
                        .or(project.board::block)
                        .or(project.git::block)
                        .map(Wait::during))
                .or(() -> onWorkers(project));
    }

    /** What an effect that was already decided waits for. */
    public Optional<Wait> on(OutboxEntry entry) {
        if (entry.effect() instanceof StartJob start) {
            Ticket ticket = state.ticket(entry.ticket());
            return onPause()
                    .or(() -> unaffordable(entry)
                            .map(due -> due.dayIsSpent() ? nextDay(ticket.project) : Wait.passing("its budget")))
                    .or(() -> agents.onLaunch(ticket, start.order()).map(Wait::during))
                    .or(() -> onWorkers(ticket.project))
                    .or(() -> ticket.project.capacity.now().free() > 0 ? Optional.empty() : Optional.of(ALL_FULL));
        }
        if (entry.effect() instanceof Preflight) {
            return onWorkers(state.project(entry.project()));
        }
        return entry.effect() instanceof Merge ? onPause() : Optional.empty();
    }

    /** What a project waits for whose jobs run on workers, if it has none. */
    private static Optional<Wait> onWorkers(ProjectState project) {
        Capacity.Staffing staffing = project.capacity.now();
        return staffing.isKnown()
                ? staffing.absence().map(Wait::onFault)
                : Optional.of(Wait.passing("Sluice to find its workers"));
    }

    /** A {@code JobDue} for this entry's job, if it isn't known to be launched and the ticket's machine would call it off for a spent budget. */
    public Optional<JobDue> unaffordable(OutboxEntry entry) {
        if (!(entry.effect() instanceof StartJob start) || start.order().withoutAgent()) {
            return Optional.empty();
        }
        Ticket ticket = state.ticket(entry.ticket());
        return Optional.of(new JobDue(state.now(), start.order().number(), dayIsSpent(ticket.project)))
                .filter(due -> ticket.position().takes(due)
                        && state.jobs
                                .find(ticket.id, due.job())
                                .flatMap(state.progress::of)
                                .filter(JobProgress.Seen::launched)
                                .isEmpty());
    }

    /** The outage that forbids trying an entry now. None forbids stopping or collecting a job. */
    public Optional<Outage> outageOn(OutboxEntry entry) {
        ProjectState project = state.project(entry.project());
        Optional<Outage> met = entry.outage().flatMap(state.outages::blocking);
        return entry.effect().destination() == Destination.JOBS && !(entry.effect() instanceof StartJob)
                ? Optional.empty()
                : met.or(() -> project.callerFor(entry).block());
    }

    public Optional<Wait> onPause() {
        return state.paused ? Optional.of(PAUSED) : Optional.empty();
    }

    public void jobEnded(ProjectState project, JobRow job, JobResult result) {
        agents.jobEnded(project, job, result);
        if (dayIsSpent(project)) {
            state.outages.note(
                    "budget of " + project.name(),
                    project.name(),
                    Kind.DAY_BUDGET,
                    "the day's budget is spent (" + state.jobs.spentToday(project, state.now()) + "), so no job starts",
                    tomorrow());
        }
    }

    /** Whether the outage is a spent day's budget that has since been raised. Spending it again is then alerted. */
    public boolean wasRaised(Outage outage) {
        return outage.kind() == Kind.DAY_BUDGET
                && state.findProject(outage.project())
                        .filter(project -> !dayIsSpent(project))
                        .isPresent();
    }

    public static String describe(Outage outage) {
        String when = Prose.time(outage.until());
        return switch (outage.kind()) {
            case RATE_LIMITED, AGENT_QUOTA, DAY_BUDGET -> outage.reason() + " until " + when;
            case UNAUTHORIZED, AGENT_UNUSABLE ->
                withoutStop(outage.reason()) + ". Sluice tries again every five minutes";
            case DOWN -> withoutStop(outage.reason()) + ". Sluice keeps trying";
            case BAD_TICKET, BAD_CONFIGURATION, NO_WORKER -> outage.reason();
        };
    }

    private static String withoutStop(String reason) {
        return reason.strip().replaceFirst("\\.$", "");
    }

    private Wait nextDay(ProjectState project) {
        return Wait.passing("the next day's budget, at " + Prose.time(tomorrow()) + " (today's is spent: "
                + state.jobs.spentToday(project, state.now()) + ")");
    }

    public boolean dayIsSpent(ProjectState project) {
        return project.config.policy().budget().endsDay(state.jobs.spentToday(project, state.now()));
    }

    public Instant tomorrow() {
        return JobTracker.midnightBefore(state.now()).plus(Duration.ofDays(1));
    }
}
