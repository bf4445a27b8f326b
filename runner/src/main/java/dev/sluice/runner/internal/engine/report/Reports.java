package dev.sluice.runner.internal.engine.report;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.MovePreview;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Transition;
import dev.sluice.runner.Trouble;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.engine.state.ColumnNames;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Holds;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.engine.state.Wait;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Inbox;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;

/** Answers questions about tickets from the database alone, so it needs no engine and disturbs none. */
public final class Reports {
    private final EngineSettings settings;
    private final Database database;
    private final KnownSecrets secrets;
    private final Function<EngineState, WaitReasons> waitReasons;

    public Reports(
            EngineSettings settings,
            Database database,
            KnownSecrets secrets,
            Function<EngineState, WaitReasons> waitReasons) {
        this.waitReasons = waitReasons;
        this.secrets = secrets;
        this.settings = settings;
        this.database = database;
    }

    public List<TicketStatus> status() {
        return shown(stored -> {
            EngineState state = new EngineState(settings, stored);
            WaitReasons waits = waitReasons.apply(state);
            Map<Long, Spend> spend = stored.spendByTicket();
            return state.projects().stream()
                    .flatMap(found -> found.tickets().stream())
                    .map(ticket -> status(ticket, waits, spend, state.now()))
                    .toList();
        });
    }

    public Explanation explain(String project, String key) {
        return shown(stored -> {
            EngineState state = new EngineState(settings, stored);
            Ticket ticket = state.ticket(find(stored, project, key).id());
            WaitReasons waits = waitReasons.apply(state);
            return Explainer.explain(
                    ticket,
                    status(ticket, waits, stored.spendByTicket(), state.now()),
                    waits.find(ticket),
                    state.now());
        });
    }

    public List<Trouble> troubles() {
        return shown(stored -> new Troubles(new EngineState(settings, stored)).all());
    }

    public MovePreview previewMove(String project, String key, String column) {
        return shown(stored -> {
            EngineState state = new EngineState(settings, stored);
            return new Adviser(state.ticket(find(stored, project, key).id()), state.now()).preview(column);
        });
    }

    /** The entries are redacted before they are worded, which may cut a secret in two. */
    public List<Transition> history(String project, String key) {
        TicketRow ticket = ticket(project, key);
        ProjectServices services = services(project).orElseThrow();
        ColumnNames columns = new ColumnNames(services.project(), services.workflow());
        return shown(stored -> stored.journal(ticket.id())).stream()
                .map(entry -> JournalWording.of(project, ticket.card().key(), services.workflow(), columns, entry))
                .toList();
    }

    public List<JobStatus> jobs(String project, String key) {
        TicketRow ticket = ticket(project, key);
        return Queries.on(database, stored -> stored.jobs(ticket.id())).stream()
                .map(job -> status(ticket, job))
                .toList();
    }

    public List<JobStatus> runningJobs() {
        Map<JobRow, TicketRow> live = new LinkedHashMap<>();
        Queries.on(database, stored -> {
            stored.liveJobs().forEach(job -> live.put(job, stored.ticket(job.ticket())));
            return live;
        });
        return live.entrySet().stream()
                .filter(entry -> services(entry.getValue().project()).isPresent())
                .map(entry -> status(entry.getValue(), entry.getKey()))
                .filter(JobStatus::running)
                .toList();
    }

    /** The ids of a project's cards that are tickets. */
    Set<String> trackedCards(String project) {
        return Queries.on(database, stored -> stored.cardIds(project));
    }

    /** What holds the programs that a project calls. */
    List<String> agentHolds(String project) {
        return shown(stored -> {
            EngineState state = new EngineState(settings, stored);
            return state.findProject(project).stream()
                    .flatMap(found -> state.holds.agents.of(found).stream())
                    .filter(hold -> hold.kind() == Outage.Kind.AGENT_UNUSABLE || hold.blocks(state.now()))
                    .map(Holds::describe)
                    .toList();
        });
    }

    public TicketRow ticket(String project, String key) {
        return Queries.on(database, stored -> find(stored, project, key));
    }

    /** Leaves an order for the engine, if the ticket's machine would take it now. */
    public void order(String project, String key, Command command, String text) {
        TicketRow ticket = ticket(project, key);
        Position<?, ?> position =
                Position.stored(services(project).orElseThrow().workflow(), ticket);
        Instant now = settings.clock().instant();
        if (!position.takes(new Commanded(now, command, text))) {
            throw new SluiceException(command.name().toLowerCase(Locale.ROOT) + " doesn't apply to "
                    + ticket.card().key() + ", which is " + position.shownState()
                    + position.waitingFor(now)
                            .map(wait -> " and waits for " + wait)
                            .orElse(""));
        }
        Optional<String> refusal = Trial.order(position, command, text, now).refusal();
        if (refusal.isPresent()) {
            throw new SluiceException(ticket.card().key() + " didn't take the "
                    + command.name().toLowerCase(Locale.ROOT) + ". " + refusal.get());
        }
        Inbox.order(database, ticket.id(), command, secrets.redact(text));
    }

    /** Runs a query and redacts its answer, since a secret may have been stored before Sluice knew it for one. */
    private <T> T shown(Function<Queries, T> query) {
        T answer = Queries.on(database, query);
        return secrets.redactAll(answer);
    }

    private static TicketRow find(Queries stored, String project, String key) {
        return stored.ticket(project, key)
                .orElseThrow(() -> new UsageException("project " + project + " has no ticket " + key.strip()
                        + ". A card becomes a ticket when sluice run or sluice tick first sees it."));
    }

    public Optional<ProjectServices> services(String project) {
        return settings.projects().stream()
                .filter(services -> services.project().name().equals(project))
                .findFirst();
    }

    /** A job is recorded when it is decided, and a pause or a budget may then hold its start. */
    static boolean isLaunched(JobRow job, List<OutboxEntry> outbox) {
        return outbox.stream()
                .noneMatch(entry -> entry.ticket() == job.ticket()
                        && entry.effect() instanceof StartJob start
                        && start.order().number() == job.number());
    }

    private JobStatus status(TicketRow ticket, JobRow job) {
        Jobs jobs = services(ticket.project()).orElseThrow().jobs();
        JobId id = new JobId(ticket.card().branch(), job.number());
        boolean launched = isLaunched(job, Queries.on(database, Queries::outbox));
        return JobStatus.builder()
                .project(ticket.project())
                .key(ticket.card().key())
                .number(job.number())
                .stage(job.stage())
                .task(job.task())
                .startedAt(job.startedAt())
                .running(job.endedAt().isEmpty() && (launched || jobs.wasLaunched(id)) && isRunning(jobs, id))
                .worker(jobs.worker(id))
                .logs(jobs.logs(id))
                .answerFile(job.endedAt().isEmpty() && !launched ? Optional.empty() : jobs.answerFile(id))
                .spend(job.spend())
                .build();
    }

    /** A job that can't be looked at may be running. The engine reports why. */
    private static boolean isRunning(Jobs jobs, JobId id) {
        try {
            return !jobs.hasEnded(id);
        } catch (ServiceException unreadable) {
            return true;
        }
    }

    private static TicketStatus status(Ticket ticket, WaitReasons waits, Map<Long, Spend> spend, Instant now) {
        Position<?, ?> position = ticket.position();
        Phase phase = position.dropped().isPresent() ? Phase.FINISHED : position.phase();
        Optional<Wait> wait = waits.find(ticket);
        int priority = ticket.card().priority();
        return TicketStatus.builder()
                .project(ticket.project.name())
                .key(ticket.key())
                .title(ticket.card().title())
                .state(position.shownState())
                .phase(phase)
                .dropped(position.dropped())
                .waitsForPerson(phase != Phase.FINISHED && position.waitsForPerson())
                .needsPerson(position.needsPerson()
                        || (phase != Phase.RELEASED
                                && wait.filter(Wait::needsPerson).isPresent()))
                .priority(priority > 0 ? OptionalInt.of(priority) : OptionalInt.empty())
                .description(ticket.facts().brief().map(Brief::body).orElse(""))
                .message(position.stoppedBy(now)
                        .filter(any -> phase != Phase.FINISHED)
                        .map(Setback::inFull))
                .since(ticket.since())
                .column(ticket.card().column())
                .waitingFor(wait.map(it -> waits.withCause(ticket, it)))
                .awaited(wait.map(Wait::words))
                .branch(ticket.branch())
                .pullRequest(ticket.facts().pullRequest())
                .findings(ticket.facts().openFindings())
                .spend(spend.getOrDefault(ticket.id, Spend.NONE))
                .url(ticket.card().url())
                .build();
    }
}
