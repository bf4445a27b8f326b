package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.CalledStages;
import dev.sluice.runner.internal.engine.service.Outages;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Outage.Kind;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Effect.HoldAgent;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps jobs off an agent program whose quota is spent or that can't be used. Once an unusable program's wait is over, one
 * job at a time probes it, and only a verdict from that program ends the hold.
 */
public final class AgentHolds {
    private final EngineState state;
    private final Map<ProjectState, Map<Stage, String>> subjects = new HashMap<>();

    /** When each probe was launched, which may be long after it was decided. */
    private final Map<JobRow, Instant> launched = new HashMap<>();

    AgentHolds(EngineState state) {
        this.state = state;
    }

    /** The holds on the programs that the project calls. */
    public List<Outage> of(ProjectState project) {
        return subjects(project).values().stream()
                .distinct()
                .flatMap(subject -> state.outages.find(subject).stream())
                .toList();
    }

    /** The hold that stops dispatch. One on any stage's program does, since a run couldn't be finished without it. */
    Optional<Outage> onDispatch(ProjectState project) {
        return of(project).stream()
                .filter(hold -> hold.blocks(state.now()) || probes(hold).anyMatch(this::isRecent))
                .findFirst();
    }

    /**
     * The tickets that may be dispatched while a program is unusable: those that would call it next, so that no earlier stage
     * is paid for just to probe it. They take turns, since the fault may lie with one ticket. If there are none, any one
     * ticket may start.
     */
    public Predicate<Ticket> mayProbe(ProjectState project) {
        if (of(project).stream().noneMatch(AgentHolds::isUnusable)) {
            return ticket -> true;
        }
        Set<Long> unblocked = project.onBoard.unblocked();
        NavigableMap<Instant, Set<Ticket>> byWait = project.tickets().stream()
                .filter(ticket -> unblocked.contains(ticket.id) && ticket.isReady(state.now()))
                .filter(ticket -> nextStage(ticket)
                        .flatMap(stage -> find(project, stage))
                        .filter(AgentHolds::isUnusable)
                        .isPresent())
                .collect(Collectors.groupingBy(Ticket::since, TreeMap::new, Collectors.toSet()));
        if (!byWait.isEmpty()) {
            return byWait.firstEntry().getValue()::contains;
        }
        boolean atRest = project.tickets().stream().noneMatch(state.slots::isAtWork);
        return ticket -> atRest;
    }

    /** What keeps a job that was already decided from being launched. */
    Optional<Outage> onLaunch(Ticket ticket, JobOrder order) {
        return find(ticket.project, order.stage())
                .filter(hold -> !order.withoutAgent())
                .filter(hold -> hold.blocks(state.now())
                        || probes(hold)
                                .anyMatch(job -> job.ticket() != ticket.id
                                        && isRecent(job)
                                        && (launched.containsKey(job)
                                                || state.slots.queuedStart(job).isEmpty())));
    }

    public void launching(Ticket ticket, JobOrder order) {
        if (find(ticket.project, order.stage()).filter(AgentHolds::isUnusable).isPresent()) {
            state.jobs.find(ticket.id, order.number()).ifPresent(job -> launched.putIfAbsent(job, state.now()));
        }
    }

    /** Whether a probe that this engine launched has yet to end. */
    public boolean isProbing() {
        return state.jobs.live().stream().anyMatch(launched::containsKey);
    }

    /** When the probes under way have run long enough for another to follow. */
    public Stream<Instant> nextProbes() {
        return state.outages.all().stream().flatMap(this::probes).map(this::nextProbe);
    }

    /** A job that began after its program failed, and got a verdict, proves that it works again. */
    void jobEnded(ProjectState project, JobRow job, JobResult result) {
        boolean wasProbe = launched.remove(job) != null;
        // A deploy watch may run with no agent, so its verdict says nothing of a program that other stages share.
        boolean calledIt = !job.stage().verifiesDeploy()
                || Collections.frequency(
                                subjects(project).values(), subjects(project).get(job.stage()))
                        == 1
                || result.spend().tokens() > 0;
        if (calledIt && result.answer().flatMap(Answer::verdict).isPresent()) {
            find(project, job.stage())
                    .filter(AgentHolds::isUnusable)
                    .filter(hold -> wasProbe
                            || job.startedAt().isAfter(hold.since())
                            || hold.since().isAfter(state.now()))
                    .ifPresent(hold -> state.outages.clear(hold.subject()));
        }
    }

    /** Holds the program of the ticket's latest job or, before its first, the program that a ticket meets first. */
    public void hold(Ticket ticket, HoldAgent hold) {
        ticket.facts()
                .stage()
                .or(() -> subjects(ticket.project).keySet().stream().findFirst())
                .ifPresent(stage -> hold(ticket.project, stage, hold));
    }

    private void hold(ProjectState project, Stage stage, HoldAgent hold) {
        String agent = project.config.agent().isEmpty()
                        && project.config.agentProgram().stages().containsKey(stage)
                ? "the " + stage.key() + " agent"
                : "the agent";
        Kind kind = hold.until().isPresent() ? Kind.AGENT_QUOTA : Kind.AGENT_UNUSABLE;
        String reason =
                agent + (kind == Kind.AGENT_QUOTA ? "'s quota is spent (" : " can't be used (") + hold.reason() + ")";
        Instant until = hold.until().orElseGet(() -> state.now().plus(Outages.PROBE));
        state.outages.note(subject(project.config, stage), project.name(), kind, reason, until);
    }

    /** Whether the program's settings have changed since, so that no job will ever end this hold. */
    public boolean isObsolete(Outage hold) {
        return state.findProject(hold.project()).isPresent()
                && state.projects().stream()
                        .noneMatch(project -> subjects(project).containsValue(hold.subject()));
    }

    private Optional<Stage> nextStage(Ticket ticket) {
        return ticket.position().step(Ticket.trialDispatch(state.now())).stream()
                .flatMap(step -> step.effects().stream())
                .flatMap(effect -> effect instanceof StartJob start
                        ? Stream.of(start.order().stage())
                        : Stream.empty())
                .findFirst();
    }

    /** The jobs, launched or not, that will show whether an unusable program works again. */
    private Stream<JobRow> probes(Outage hold) {
        return state.jobs.live().stream()
                .filter(job -> isUnusable(hold)
                        && hold.subject()
                                .equals(subjects(state.ticket(job.ticket()).project)
                                        .get(job.stage()))
                        && (launched.containsKey(job) || !job.startedAt().isBefore(hold.since())));
    }

    private Instant nextProbe(JobRow probe) {
        return launched.getOrDefault(probe, probe.startedAt()).plus(Outages.PROBE);
    }

    /** A probe that seems to lie ahead was timed by a clock that has since been put back. */
    private boolean isRecent(JobRow probe) {
        Instant next = nextProbe(probe);
        return state.now().isBefore(next) && !next.isAfter(state.now().plus(Outages.PROBE));
    }

    private Optional<Outage> find(ProjectState project, Stage stage) {
        return Optional.ofNullable(subjects(project).get(stage)).flatMap(state.outages::find);
    }

    private static boolean isUnusable(Outage outage) {
        return outage.kind() == Kind.AGENT_UNUSABLE;
    }

    private Map<Stage, String> subjects(ProjectState project) {
        return subjects.computeIfAbsent(project, any -> {
            Map<Stage, String> byStage = new EnumMap<>(Stage.class);
            CalledStages.of(project.config, project.workflow)
                    .forEach(stage -> byStage.put(stage, subject(project.config, stage)));
            return byStage;
        });
    }

    /** The name of a program's outage, shared by projects with the same command and variables, which it hides. */
    private static String subject(Project project, Stage stage) {
        AgentProgram program = project.agentProgram().forStage(stage);
        String identity = program.type().name() + program.command() + program.env();
        return project.agent().isPresent()
                ? "agent of " + project.name()
                : "agent " + UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8));
    }
}
