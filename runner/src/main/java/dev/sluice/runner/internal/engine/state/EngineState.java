package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.CardClaim;
import dev.sluice.runner.internal.engine.service.Outages;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.engine.service.SteadyClock;
import dev.sluice.runner.internal.store.PendingWrites;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that the engine knows, as loaded from one snapshot of the database. It belongs to one thread, except for its outages. */
public final class EngineState {
    public final EngineSettings settings;
    public final SteadyClock clock;
    public final PendingWrites writes = new PendingWrites();
    public final Outages outages;
    public final Outbox outbox;
    public final JobTracker jobs;
    public final JobProgress progress = new JobProgress();
    public final Holds holds = new Holds(this);
    public final Slots slots = new Slots(this);
    public final BadTickets badTickets = new BadTickets(this);
    public final StuckTickets stuckTickets = new StuckTickets(this);

    public final NewComments comments = new NewComments(this);
    public volatile boolean paused;

    private final Map<String, ProjectState> projects = new LinkedHashMap<>();
    private final Map<Long, Ticket> tickets = new HashMap<>();
    private long lastTicketId;
    private long lastJournalId;
    private boolean changed = true;

    public EngineState(EngineSettings settings, Queries stored) {
        this.settings = settings;
        this.clock = new SteadyClock(settings.clock());
        this.outages = new Outages(stored.outages(), clock);
        ServiceCaller.Factory callers = new ServiceCaller.Factory(outages, clock);
        Map<Object, BoardTickets> boards = new HashMap<>();
        for (ProjectServices services : settings.projects()) {
            BoardTickets onBoard = boards.computeIfAbsent(identify(services.board()), any -> new BoardTickets(this));
            ProjectState project = new ProjectState(services, onBoard, stored, writes, callers);
            onBoard.add(project);
            projects.put(project.name(), project);
        }
        stored.eachTicket(this::load);
        this.outbox = new Outbox(
                stored.outbox().stream()
                        .filter(entry -> projects.containsKey(entry.project()))
                        .toList(),
                stored.lastOutboxId(),
                writes,
                settings.tokens());
        this.jobs = new JobTracker(
                stored.liveJobs().stream()
                        .filter(job -> tickets.containsKey(job.ticket()))
                        .toList(),
                writes);
        for (JobRow job : stored.jobsEndedSince(JobTracker.midnightBefore(now()))) {
            findTicket(job.ticket())
                    .ifPresent(ticket -> jobs.count(
                            ticket.project, job.spend(), job.endedAt().orElseThrow()));
        }
        this.lastTicketId = stored.lastTicketId();
        this.lastJournalId = stored.lastJournalId();
        this.paused = stored.paused();
    }

    /** The time in whole milliseconds, as it is stored, so that a restart changes no decision. */
    public Instant now() {
        return Instant.ofEpochMilli(clock.millis());
    }

    public Collection<ProjectState> projects() {
        return projects.values();
    }

    public List<ProjectState> enabledProjects() {
        return projects.values().stream()
                .filter(project -> project.config.enabled())
                .toList();
    }

    public Optional<ProjectState> findProject(String name) {
        return Optional.ofNullable(projects.get(name));
    }

    public ProjectState project(String name) {
        return findProject(name).orElseThrow();
    }

    public Optional<Ticket> findTicket(long id) {
        return Optional.ofNullable(tickets.get(id));
    }

    public Ticket ticket(long id) {
        return findTicket(id).orElseThrow();
    }

    Ticket admit(ProjectState project, Card card) {
        Ticket ticket = new Ticket(++lastTicketId, project, Position.initial(project.workflow), card, now(), false);
        enter(ticket);
        save(ticket);
        return ticket;
    }

    public void save(Ticket ticket) {
        writes.saveTicket(ticket.id, ticket::toRow);
        changed();
    }

    /** Has the card read by id, as often as it takes to get a fresh read. */
    public void reread(Ticket ticket) {
        if (ticket.project.rereads.add(ticket)) {
            save(ticket);
        }
    }

    /** The last journal entry's id. A read takes it as it begins, so that the machine can tell what came later. */
    public long mark() {
        return lastJournalId;
    }

    public long nextJournalId() {
        return ++lastJournalId;
    }

    /** Notes that something which the scheduler's plan rests on has changed. */
    public void changed() {
        changed = true;
    }

    public boolean hasChanged() {
        return changed;
    }

    public void planned() {
        changed = false;
    }

    /** A board that names no claim is the same only as itself. */
    private static Object identify(Board board) {
        return board.claim().<Object>map(CardClaim::board).orElse(board);
    }

    private void load(TicketRow row) {
        findProject(row.project()).ifPresent(project -> {
            Ticket ticket = new Ticket(
                    row.id(), project, Position.stored(project.workflow, row), row.card(), row.since(), row.overdue());
            ticket.commentsRead = row.commentsRead();
            enter(ticket);
            if (row.reread()) {
                project.rereads.add(ticket);
            }
        });
    }

    private void enter(Ticket ticket) {
        tickets.put(ticket.id, ticket);
        ticket.project.index(ticket);
    }
}
