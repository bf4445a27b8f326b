package dev.sluice.runner.internal.engine;

import dev.sluice.port.Answer;
import dev.sluice.port.Progress;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.CalledStages;
import dev.sluice.runner.internal.agent.Words;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Outage.Kind;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Effect.HoldAgent;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Phase;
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
final class AgentHolds {
    private static final Brief NO_TEXT = new Brief("", "", "");

    private final World world;
    private final Map<Site, Map<Stage, String>> subjects = new HashMap<>();

    /** When each probe was launched, which may be long after it was decided. */
    private final Map<JobRow, Instant> launched = new HashMap<>();

    /** A machine asks for a hold as it hears of a job's end, so the hold is for that job's program. */
    private Stage lastEnded = Stage.DEVELOP;

    AgentHolds(World world) {
        this.world = world;
    }

    /** The holds on the programs that the project calls. */
    List<Outage> of(Site site) {
        return subjects(site).values().stream()
                .distinct()
                .flatMap(subject -> world.outages.find(subject).stream())
                .toList();
    }

    /** Any held program holds the project's dispatch, or work would be paid for that can't be finished. */
    Optional<Outage> onDispatch(Site site) {
        return of(site).stream()
                .filter(hold -> hold.blocks(world.now()) || probes(hold).anyMatch(this::isRecent))
                .findFirst();
    }

    /**
     * The tickets that may be dispatched while a program is unusable: those that would call it next, so that no earlier stage
     * is paid for just to probe it. They take turns, since the fault may lie with one ticket. If there are none, any one
     * ticket may set out.
     */
    Predicate<Ticket> mayProbe(Site site) {
        if (of(site).stream().noneMatch(AgentHolds::isUnusable)) {
            return ticket -> true;
        }
        NavigableMap<Instant, Set<Ticket>> byWait = site.tickets().stream()
                .filter(this::couldStart)
                .filter(ticket -> nextStage(ticket)
                        .flatMap(stage -> find(site, stage))
                        .filter(AgentHolds::isUnusable)
                        .isPresent())
                .collect(Collectors.groupingBy(Ticket::since, TreeMap::new, Collectors.toSet()));
        if (!byWait.isEmpty()) {
            return byWait.firstEntry().getValue()::contains;
        }
        boolean atRest = site.tickets().stream()
                .noneMatch(ticket ->
                        ticket.position().phase() == Phase.WORKING && !StuckTickets.isSetAside(world, ticket));
        return ticket -> atRest;
    }

    /** What keeps a job that was already decided from being launched. */
    Optional<Outage> onLaunch(Ticket ticket, JobOrder order) {
        return find(ticket.site, order.stage())
                .filter(hold -> !order.withoutAgent())
                .filter(hold -> hold.blocks(world.now())
                        || probes(hold)
                                .anyMatch(job -> job.ticket() != ticket.id
                                        && isRecent(job)
                                        && (launched.containsKey(job)
                                                || Slots.queuedStart(world, job).isEmpty())));
    }

    void launching(Ticket ticket, JobOrder order) {
        if (find(ticket.site, order.stage()).filter(AgentHolds::isUnusable).isPresent()) {
            world.jobs.live().stream()
                    .filter(job -> job.ticket() == ticket.id && job.number() == order.number())
                    .forEach(job -> launched.putIfAbsent(job, world.now()));
        }
    }

    /** Whether a probe that this engine launched has yet to end. */
    boolean isProbing() {
        return world.jobs.live().stream().anyMatch(launched::containsKey);
    }

    /** When the probes under way have run long enough for another to follow. */
    Stream<Instant> nextProbes() {
        return world.outages.all().stream().flatMap(this::probes).map(this::nextProbe);
    }

    /** Ends the waits that were only a guess at when a person might have mended the program. */
    void probeAtOnce() {
        world.outages.all().stream()
                .filter(AgentHolds::isUnusable)
                .forEach(hold -> world.outages.extend(hold, world.now()));
    }

    /** A job that began after its program failed, and got a verdict, proves that it works again. */
    void jobEnded(Site site, JobRow job, JobResult result) {
        lastEnded = job.stage();
        boolean wasProbe = launched.remove(job) != null;
        // A watch may have run with no agent, so it proves nothing of a program that other stages call too.
        boolean calledIt = job.stage() != Stage.WATCH
                || Collections.frequency(subjects(site).values(), subjects(site).get(Stage.WATCH)) == 1
                || result.spend().tokens() > 0;
        if (calledIt && result.answer().flatMap(Answer::verdict).isPresent()) {
            find(site, job.stage())
                    .filter(AgentHolds::isUnusable)
                    .filter(hold -> wasProbe
                            || job.startedAt().isAfter(hold.since())
                            || hold.since().isAfter(world.now()))
                    .ifPresent(hold -> world.outages.clear(hold.subject()));
        }
    }

    void hold(Site site, HoldAgent hold) {
        String subject = subject(site.project, lastEnded);
        String agent = site.project.agent().isEmpty()
                        && site.project.agentProgram().stages().containsKey(lastEnded)
                ? "the " + Words.of(lastEnded) + " agent"
                : "the agent";
        if (hold.until().isPresent()) {
            world.outages.note(
                    subject,
                    site.name(),
                    Kind.AGENT_QUOTA,
                    agent + "'s quota is spent (" + hold.reason() + ")",
                    hold.until().get());
        } else {
            world.outages.note(
                    subject,
                    site.name(),
                    Kind.AGENT_UNUSABLE,
                    agent + " can't be used (" + hold.reason() + ")",
                    world.now().plus(Outages.PROBE));
        }
    }

    /** Whether the program's settings have changed since, so that no job will ever end this hold. */
    boolean isObsolete(Outage hold) {
        return world.findSite(hold.project()).isPresent()
                && world.sites().stream().noneMatch(site -> subjects(site).containsValue(hold.subject()));
    }

    private boolean couldStart(Ticket ticket) {
        return ticket.position().phase() == Phase.QUEUED
                && NotNow.isDue(ticket.restsUntil, world.now())
                && ticket.isReady(world.now())
                && ticket.card().blockers().stream().allMatch(blocker -> blocker.progress() == Progress.COMPLETED);
    }

    private Optional<Stage> nextStage(Ticket ticket) {
        return ticket.position().steps(new Dispatch(world.now(), NO_TEXT)).stream()
                .flatMap(step -> step.effects().stream())
                .flatMap(effect -> effect instanceof StartJob start
                        ? Stream.of(start.order().stage())
                        : Stream.empty())
                .findFirst();
    }

    /** The jobs, launched or not, that will show whether an unusable program works again. */
    private Stream<JobRow> probes(Outage hold) {
        return world.jobs.live().stream()
                .filter(job -> isUnusable(hold)
                        && hold.subject()
                                .equals(subjects(world.ticket(job.ticket()).site)
                                        .get(job.stage()))
                        && (launched.containsKey(job) || !job.startedAt().isBefore(hold.since())));
    }

    private Instant nextProbe(JobRow probe) {
        return launched.getOrDefault(probe, probe.startedAt()).plus(Outages.PROBE);
    }

    /** A probe that seems to lie ahead was timed by a clock that has since been put back. */
    private boolean isRecent(JobRow probe) {
        Instant next = nextProbe(probe);
        return world.now().isBefore(next) && !next.isAfter(world.now().plus(Outages.PROBE));
    }

    private Optional<Outage> find(Site site, Stage stage) {
        return Optional.ofNullable(subjects(site).get(stage)).flatMap(world.outages::find);
    }

    private static boolean isUnusable(Outage outage) {
        return outage.kind() == Kind.AGENT_UNUSABLE;
    }

    private Map<Stage, String> subjects(Site site) {
        return subjects.computeIfAbsent(site, any -> {
            Map<Stage, String> byStage = new EnumMap<>(Stage.class);
            CalledStages.of(site.project).forEach(stage -> byStage.put(stage, subject(site.project, stage)));
            return byStage;
        });
    }

    /** Projects that run the same program with the same variables draw on one login. A digest, as arguments may be secret. */
    private static String subject(Project project, Stage stage) {
        AgentProgram program = project.agentProgram().forStage(stage);
        String identity = program.type().name() + program.command() + program.env();
        return project.agent().isPresent()
                ? "agent of " + project.name()
                : "agent " + UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8));
    }
}
