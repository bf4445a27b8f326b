package dev.sluice.runner.internal.store;

import static dev.sluice.runner.internal.store.schema.Tables.ALERT;
import static dev.sluice.runner.internal.store.schema.Tables.INBOX;
import static dev.sluice.runner.internal.store.schema.Tables.OUTAGE;
import static dev.sluice.runner.internal.store.schema.Tables.OUTBOX;

import dev.sluice.runner.internal.store.Rows.AlertRow;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.JournalRow;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.runner.internal.store.Rows.PollRow;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.runner.internal.store.schema.tables.records.AlertRecord;
import dev.sluice.runner.internal.store.schema.tables.records.JobRecord;
import dev.sluice.runner.internal.store.schema.tables.records.JournalRecord;
import dev.sluice.runner.internal.store.schema.tables.records.OutageRecord;
import dev.sluice.runner.internal.store.schema.tables.records.OutboxRecord;
import dev.sluice.runner.internal.store.schema.tables.records.PollRecord;
import dev.sluice.runner.internal.store.schema.tables.records.TicketRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The writes of one turn of the engine, which commit together or stay here to be tried again. */
public final class PendingWrites {
    private static final int ALERTS_KEPT = 200;

    private final Map<Long, Supplier<TicketRow>> tickets = new LinkedHashMap<>();
    private final List<Supplier<Write>> others = new ArrayList<>();
    private final List<Supplier<Write>> riders = new ArrayList<>();

    /** The row is made at the commit, so a ticket that changes several times in a turn is written once. */
    public void saveTicket(long id, Supplier<TicketRow> row) {
        tickets.put(id, row);
    }

    public void append(JournalRow entry) {
        others.add(() -> Write.row(new JournalRecord()
                .setId(entry.id())
                .setTicketId(entry.ticket())
                .setAt(entry.event().at().toEpochMilli())
                .setEvent(Json.write(entry.event()))
                .setRowName(entry.row())
                .setFromState(entry.from())
                .setToState(entry.to())
                .setEffects(Json.write(entry.effects()))));
    }

    public void save(OutboxEntry entry) {
        others.add(() -> Write.row(new OutboxRecord()
                .setId(entry.id())
                .setProject(entry.project())
                .setTicketId(entry.ticket() == 0 ? null : entry.ticket())
                .setEffect(Json.write(entry.effect()))
                .setAsking(entry.asking())
                .setChat((long) entry.chat())
                .setToken(entry.token().toString())
                .setQueuedAt(entry.queuedAt().toEpochMilli())
                .setAttempts((long) entry.attempts())
                .setDueAt(entry.dueAt().toEpochMilli())
                .setOutage(entry.outage().orElse(null))));
    }

    public void remove(OutboxEntry entry) {
        others.add(() -> Write.deletion(OUTBOX.ID, entry.id()));
    }

    public void save(JobRow job) {
        save(job, false);
    }

    public void forget(JobRow job) {
        save(job, true);
    }

    private void save(JobRow job, boolean forgotten) {
        others.add(() -> Write.row(new JobRecord()
                .setTicketId(job.ticket())
                .setNumber((long) job.number())
                .setStage(job.stage().name())
                .setTask(job.task())
                .setStartedAt(job.startedAt().toEpochMilli())
                .setEndedAt(job.endedAt().map(Instant::toEpochMilli).orElse(null))
                .setTokens(job.spend().tokens())
                .setCostUsd(job.spend().usd())
                .setModels(job.models().isEmpty() ? null : Json.write(job.models()))
                .setForgotten(forgotten)));
    }

    public void append(AlertRow alert) {
        others.addAll(writes(alert));
    }

    /** Keeps the alert for the next commit, without calling for one: for when the database can't be written. */
    public void appendLater(AlertRow alert) {
        riders.addAll(writes(alert));
    }

    private static List<Supplier<Write>> writes(AlertRow alert) {
        return List.of(
                () -> Write.row(new AlertRecord()
                        .setAt(alert.at().toEpochMilli())
                        .setProject(alert.project())
                        .setTicketId(alert.ticket() == 0 ? null : alert.ticket())
                        .setText(alert.text())),
                () -> Write.deletionOfAllButNewest(ALERT.ID, ALERTS_KEPT));
    }

    public void save(String project, PollRow poll) {
        others.add(() -> Write.row(new PollRecord()
                .setProject(project)
                .setCursor(poll.cursor().orElse(null))
                .setSweptAt(poll.sweptAt().toEpochMilli())));
    }

    public void save(Outage outage) {
        others.add(() -> Write.row(new OutageRecord()
                .setSubject(outage.subject())
                .setProject(outage.project())
                .setKind(outage.kind().name())
                .setReason(outage.reason())
                .setSince(outage.since().toEpochMilli())
                .setUntil(outage.until().toEpochMilli())
                .setAlerted(outage.alerted())));
    }

    public void removeOutage(String subject) {
        others.add(() -> Write.deletion(OUTAGE.SUBJECT, subject));
    }

    public void removeOrder(long id) {
        others.add(() -> Write.deletion(INBOX.ID, id));
    }

    public boolean isEmpty() {
        return tickets.isEmpty() && others.isEmpty();
    }

    /** Tickets come first, since other rows refer to them. */
    public void commit(Database database) {
        if (!isEmpty()) {
            database.writeAll(Stream.concat(
                    tickets.values().stream().map(row -> write(row.get())),
                    Stream.concat(others.stream(), riders.stream()).map(Supplier::get)));
            discard();
        }
    }

    public void discard() {
        tickets.clear();
        others.clear();
        riders.clear();
    }

    private static Write write(TicketRow ticket) {
        return Write.row(new TicketRecord()
                .setId(ticket.id())
                .setProject(ticket.project())
                .setCardId(ticket.card().id())
                .setCardKey(ticket.card().key())
                .setWorkflow(ticket.workflow())
                .setState(ticket.state())
                .setFacts(ticket.facts())
                .setCard(Json.write(ticket.card()))
                .setReread(ticket.reread())
                .setSince(ticket.since().toEpochMilli())
                .setOverdue(ticket.overdue())
                .setCommentsRead(ticket.commentsRead().map(Json::write).orElse(null)));
    }
}
