package dev.sluice.runner.internal.store;

import static dev.sluice.runner.internal.store.schema.Tables.INBOX;
import static dev.sluice.runner.internal.store.schema.Tables.JOB;
import static dev.sluice.runner.internal.store.schema.Tables.JOURNAL;
import static dev.sluice.runner.internal.store.schema.Tables.OUTAGE;
import static dev.sluice.runner.internal.store.schema.Tables.OUTBOX;
import static dev.sluice.runner.internal.store.schema.Tables.POLL;
import static dev.sluice.runner.internal.store.schema.Tables.TICKET;

import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.JournalRow;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.runner.internal.store.Rows.PollRow;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The writes of one turn of the engine, which commit together or stay here to be tried again. */
public final class PendingWrites {
    private final Map<Long, Supplier<TicketRow>> tickets = new LinkedHashMap<>();
    private final List<Supplier<Write>> others = new ArrayList<>();

    /** The row is made at the commit, so a ticket that changes several times in a turn is written once. */
    public void saveTicket(long id, Supplier<TicketRow> row) {
        tickets.put(id, row);
    }

    public void append(JournalRow entry) {
        others.add(() -> Write.row(
                JOURNAL,
                entry.id(),
                entry.ticket(),
                entry.event().at().toEpochMilli(),
                Json.write(entry.event()),
                entry.row(),
                entry.from(),
                entry.to(),
                Json.write(entry.effects())));
    }

    public void save(OutboxEntry entry) {
        others.add(() -> Write.row(
                OUTBOX,
                entry.id(),
                entry.project(),
                entry.ticket() == 0 ? null : entry.ticket(),
                Json.write(entry.effect()),
                entry.chat(),
                entry.token().toString(),
                entry.queuedAt().toEpochMilli(),
                entry.attempts(),
                entry.dueAt().toEpochMilli(),
                entry.outage().orElse(null)));
    }

    public void remove(OutboxEntry entry) {
        others.add(() -> Write.deletion(OUTBOX, entry.id()));
    }

    public void save(JobRow job) {
        save(job, false);
    }

    public void forget(JobRow job) {
        save(job, true);
    }

    private void save(JobRow job, boolean forgotten) {
        others.add(() -> Write.row(
                JOB,
                job.ticket(),
                job.number(),
                job.stage().name(),
                job.startedAt().toEpochMilli(),
                job.endedAt().map(Instant::toEpochMilli).orElse(null),
                job.spend().tokens(),
                job.spend().usd(),
                forgotten));
    }

    public void save(String project, PollRow poll) {
        others.add(() -> Write.row(
                POLL, project, poll.cursor().orElse(null), poll.sweptAt().toEpochMilli()));
    }

    public void save(Outage outage) {
        others.add(() -> Write.row(
                OUTAGE,
                outage.subject(),
                outage.project(),
                outage.kind().name(),
                outage.reason(),
                outage.since().toEpochMilli(),
                outage.until().toEpochMilli(),
                outage.alerted()));
    }

    public void removeOutage(String subject) {
        others.add(() -> Write.deletion(OUTAGE, subject));
    }

    public void removeOrder(long id) {
        others.add(() -> Write.deletion(INBOX, id));
    }

    public boolean isEmpty() {
        return tickets.isEmpty() && others.isEmpty();
    }

    /** Tickets come first, since other rows refer to them. */
    public void commit(Database database) {
        if (!isEmpty()) {
            database.writeAll(Stream.concat(
                    tickets.values().stream().map(row -> write(row.get())),
                    others.stream().map(Supplier::get)));
            discard();
        }
    }

    public void discard() {
        tickets.clear();
        others.clear();
    }

    private static Write write(TicketRow ticket) {
        return Write.row(
                TICKET,
                ticket.id(),
                ticket.project(),
                ticket.card().id(),
                ticket.card().key(),
                ticket.workflow(),
                ticket.state(),
                ticket.facts(),
                Json.write(ticket.card()),
                ticket.reread(),
                ticket.since().toEpochMilli(),
                ticket.overdue());
    }
}
