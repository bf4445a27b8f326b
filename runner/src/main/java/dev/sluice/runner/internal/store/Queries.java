package dev.sluice.runner.internal.store;

import static dev.sluice.runner.internal.store.schema.Tables.ALERT;
import static dev.sluice.runner.internal.store.schema.Tables.INBOX;
import static dev.sluice.runner.internal.store.schema.Tables.JOB;
import static dev.sluice.runner.internal.store.schema.Tables.JOURNAL;
import static dev.sluice.runner.internal.store.schema.Tables.OUTAGE;
import static dev.sluice.runner.internal.store.schema.Tables.OUTBOX;
import static dev.sluice.runner.internal.store.schema.Tables.PAUSE;
import static dev.sluice.runner.internal.store.schema.Tables.POLL;
import static dev.sluice.runner.internal.store.schema.Tables.TICKET;

import dev.sluice.port.Card;
import dev.sluice.port.Stage;
import dev.sluice.runner.RaisedAlert;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.JournalRow;
import dev.sluice.runner.internal.store.Rows.OrderRow;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.runner.internal.store.Rows.PollRow;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.runner.internal.store.schema.tables.records.JobRecord;
import dev.sluice.runner.internal.store.schema.tables.records.TicketRecord;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.TableField;
import org.jooq.impl.DSL;

/** Reads of the engine's tables, within one transaction. */
public final class Queries {
    private final DSLContext sql;

    private Queries(DSLContext sql) {
        this.sql = sql;
    }

    public static <T> T on(Database database, Function<Queries, T> query) {
        return database.read(sql -> query.apply(new Queries(sql)));
    }

    /** One at a time, so that the stored text of a large board is never all in memory. */
    public void eachTicket(Consumer<TicketRow> action) {
        try (Stream<TicketRecord> rows = sql.selectFrom(TICKET).orderBy(TICKET.ID).stream()) {
            rows.forEach(row -> action.accept(ticket(row)));
        }
    }

    /** Ignores case and surrounding space, and takes {@code 12} for {@code #12}, which a shell would swallow. */
    public Optional<TicketRow> ticket(String project, String key) {
        return sql.selectFrom(TICKET)
                .where(
                        TICKET.PROJECT.eq(project),
                        TICKET.CARD_KEY.collate("NOCASE").in(key.strip(), "#" + key.strip()))
                .orderBy(TICKET.ID.desc())
                .limit(1)
                .fetchOptional(Queries::ticket);
    }

    public Optional<TicketRow> ticketWithPullRequest(String project, long number) {
        return sql.selectFrom(TICKET)
                .where(TICKET.PROJECT.eq(project))
                .and("{0} ->> '$.pullRequest.number' = {1}", TICKET.FACTS, DSL.val(number))
                .orderBy(TICKET.ID.desc())
                .limit(1)
                .fetchOptional(Queries::ticket);
    }

    public TicketRow ticket(long id) {
        return ticket(sql.fetchSingle(TICKET, TICKET.ID.eq(id)));
    }

    public Set<String> cardIds(String project) {
        return sql.select(TICKET.CARD_ID)
                .from(TICKET)
                .where(TICKET.PROJECT.eq(project))
                .fetchSet(TICKET.CARD_ID);
    }

    public long lastTicketId() {
        return highest(TICKET.ID);
    }

    public long lastJournalId() {
        return highest(JOURNAL.ID);
    }

    public long lastOutboxId() {
        return highest(OUTBOX.ID);
    }

    public List<JournalRow> journal(long ticket) {
        return sql.selectFrom(JOURNAL)
                .where(JOURNAL.TICKET_ID.eq(ticket))
                .orderBy(JOURNAL.ID)
                .fetch(row -> new JournalRow(
                        row.getId(),
                        ticket,
                        Json.read(row.getEvent(), Event.class),
                        row.getRowName(),
                        row.getFromState(),
                        row.getToState(),
                        List.of(Json.read(row.getEffects(), String[].class))));
    }

    public List<OutboxEntry> outbox() {
        return sql.selectFrom(OUTBOX)
                .orderBy(OUTBOX.ID)
                .fetch(row -> new OutboxEntry(
                        row.getId(),
                        row.getProject(),
                        Objects.requireNonNullElse(row.getTicketId(), 0L),
                        Json.read(row.getEffect(), Effect.class),
                        row.getAsking(),
                        row.getChat().intValue(),
                        UUID.fromString(row.getToken()),
                        time(row.getQueuedAt()),
                        row.getAttempts().intValue(),
                        time(row.getDueAt()),
                        Optional.ofNullable(row.getOutage())));
    }

    /** It may be asked only until this transaction ends. */
    public JournalDigest digest(long ticket) {
        return new JournalDigest(sql, ticket);
    }

    public List<JobRow> jobs() {
        return jobs(DSL.noCondition());
    }

    public List<JobRow> liveJobs() {
        return jobs(JOB.ENDED_AT.isNull());
    }

    public List<JobRow> jobs(long ticket) {
        return jobs(JOB.TICKET_ID.eq(ticket));
    }

    public List<JobRow> jobsEndedSince(Instant start) {
        return jobs(JOB.ENDED_AT.ge(start.toEpochMilli()));
    }

    /** The jobs that ended before this time and still have their folders. */
    public List<JobRow> jobsKeptFrom(Instant before) {
        return jobs(JOB.ENDED_AT.lt(before.toEpochMilli()).and(JOB.FORGOTTEN.isFalse()));
    }

    public Map<Long, Spend> spendByTicket() {
        Field<Long> tokens = DSL.sum(JOB.TOKENS).coerce(Long.class);
        Field<Double> usd = DSL.sum(JOB.COST_USD).coerce(Double.class);
        return sql.select(JOB.TICKET_ID, tokens, usd)
                .from(JOB)
                .groupBy(JOB.TICKET_ID)
                .fetchMap(JOB.TICKET_ID, row -> new Spend(row.value2(), row.value3()));
    }

    public PollRow poll(String project) {
        return sql.selectFrom(POLL)
                .where(POLL.PROJECT.eq(project))
                .fetchOptional(row -> new PollRow(Optional.ofNullable(row.getCursor()), time(row.getSweptAt())))
                .orElse(new PollRow(Optional.empty(), Instant.EPOCH));
    }

    public List<Outage> outages() {
        return sql.selectFrom(OUTAGE)
                .fetch(row -> new Outage(
                        row.getSubject(),
                        row.getProject(),
                        Outage.Kind.valueOf(row.getKind()),
                        row.getReason(),
                        time(row.getSince()),
                        time(row.getUntil()),
                        row.getAlerted()));
    }

    public List<OrderRow> orders() {
        return sql.selectFrom(INBOX)
                .orderBy(INBOX.ID)
                .fetch(row ->
                        new OrderRow(row.getId(), row.getTicketId(), Command.valueOf(row.getCommand()), row.getText()));
    }

    /** These projects' alerts, newest first. */
    public List<RaisedAlert> alerts(Collection<String> projects) {
        return sql.select(ALERT.AT, ALERT.PROJECT, TICKET.CARD_KEY, ALERT.TEXT)
                .from(ALERT)
                .leftJoin(TICKET)
                .on(TICKET.ID.eq(ALERT.TICKET_ID))
                .where(ALERT.PROJECT.in(projects))
                .orderBy(ALERT.ID.desc())
                .fetch(row -> new RaisedAlert(
                        time(row.value1()), row.value2(), Optional.ofNullable(row.value3()), row.value4()));
    }

    public boolean paused() {
        return sql.fetchExists(PAUSE);
    }

    private List<JobRow> jobs(Condition condition) {
        return sql.selectFrom(JOB)
                .where(condition)
                .orderBy(JOB.TICKET_ID, JOB.NUMBER)
                .fetch(Queries::job);
    }

    private long highest(TableField<?, Long> id) {
        return sql.select(DSL.coalesce(DSL.max(id), 0L))
                .from(id.getTable())
                .fetchSingle()
                .value1();
    }

    private static TicketRow ticket(TicketRecord row) {
        return new TicketRow(
                row.getId(),
                row.getProject(),
                row.getWorkflow(),
                row.getState(),
                row.getFacts(),
                Json.read(row.getCard(), Card.class),
                row.getReread(),
                time(row.getSince()),
                row.getOverdue(),
                Optional.ofNullable(row.getCommentsRead()).map(json -> Json.read(json, CommentsRead.class)));
    }

    private static JobRow job(JobRecord row) {
        Stage stage = Stage.valueOf(row.getStage());
        return new JobRow(
                row.getTicketId(),
                row.getNumber().intValue(),
                stage,
                Objects.requireNonNullElse(row.getTask(), stage.key()),
                time(row.getStartedAt()),
                Optional.ofNullable(row.getEndedAt()).map(Queries::time),
                new Spend(row.getTokens(), row.getCostUsd()),
                row.getModels() == null ? Map.of() : Json.readMap(row.getModels(), Spend.class));
    }

    private static Instant time(long millis) {
        return Instant.ofEpochMilli(millis);
    }
}
