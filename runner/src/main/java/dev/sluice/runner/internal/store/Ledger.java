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
import dev.sluice.runner.internal.store.Rows.Parcel;
import dev.sluice.runner.internal.store.Rows.PollRow;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Table;

/** The writes of one turn of the engine, which commit together or stay here to be tried again. */
public final class Ledger {
    private final Map<Long, Supplier<TicketRow>> tickets = new LinkedHashMap<>();
    private final List<JournalRow> journal = new ArrayList<>();
    private final List<Consumer<DSLContext>> others = new ArrayList<>();

    /** The row is made at the commit, so a ticket that changes several times in a turn is written once. */
    public void saveTicket(long id, Supplier<TicketRow> row) {
        tickets.put(id, row);
    }

    public void append(JournalRow entry) {
        journal.add(entry);
    }

    public void save(Parcel parcel) {
        write(sql -> replace(sql, OUTBOX, List.<Object[]>of(new Object[] {
            parcel.id(),
            parcel.project(),
            parcel.ticket() == 0 ? null : parcel.ticket(),
            Json.writeNamed(parcel.effect()),
            parcel.chat(),
            parcel.token().toString(),
            parcel.queuedAt().toEpochMilli(),
            parcel.attempts(),
            parcel.dueAt().toEpochMilli(),
            parcel.outage().orElse(null)
        })));
    }

    public void remove(Parcel parcel) {
        write(sql -> sql.deleteFrom(OUTBOX).where(OUTBOX.ID.eq(parcel.id())).execute());
    }

    public void save(JobRow job) {
        write(sql -> replace(sql, JOB, List.<Object[]>of(new Object[] {
            job.ticket(),
            job.number(),
            job.stage().name(),
            job.startedAt().toEpochMilli(),
            job.endedAt().map(Instant::toEpochMilli).orElse(null),
            job.spend().tokens(),
            job.spend().usd(),
            false
        })));
    }

    public void forget(JobRow job) {
        write(sql -> sql.update(JOB)
                .set(JOB.FORGOTTEN, true)
                .where(JOB.TICKET_ID.eq(job.ticket()), JOB.NUMBER.eq((long) job.number()))
                .execute());
    }

    public void save(String project, PollRow poll) {
        write(sql -> replace(sql, POLL, List.<Object[]>of(new Object[] {
            project, poll.cursor().orElse(null), poll.sweptAt().toEpochMilli()
        })));
    }

    public void save(Outage outage) {
        write(sql -> replace(sql, OUTAGE, List.<Object[]>of(new Object[] {
            outage.subject(),
            outage.project(),
            outage.kind().name(),
            outage.reason(),
            outage.since().toEpochMilli(),
            outage.until().toEpochMilli(),
            outage.alerted()
        })));
    }

    public void removeOutage(String subject) {
        write(sql -> sql.deleteFrom(OUTAGE).where(OUTAGE.SUBJECT.eq(subject)).execute());
    }

    public void removeOrder(long id) {
        write(sql -> sql.deleteFrom(INBOX).where(INBOX.ID.eq(id)).execute());
    }

    private void write(Consumer<DSLContext> statement) {
        others.add(statement);
    }

    public boolean isEmpty() {
        return tickets.isEmpty() && journal.isEmpty() && others.isEmpty();
    }

    public void commit(Database database) {
        if (isEmpty()) {
            return;
        }
        database.write(sql -> {
            replace(
                    sql,
                    TICKET,
                    tickets.values().stream().map(row -> values(row.get())).toList());
            replace(sql, JOURNAL, journal.stream().map(Ledger::values).toList());
            others.forEach(statement -> statement.accept(sql));
            return true;
        });
        discard();
    }

    public void discard() {
        tickets.clear();
        journal.clear();
        others.clear();
    }

    private static Object[] values(TicketRow ticket) {
        return new Object[] {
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
            ticket.overdue()
        };
    }

    private static Object[] values(JournalRow entry) {
        return new Object[] {
            entry.id(),
            entry.ticket(),
            entry.event().at().toEpochMilli(),
            Json.writeNamed(entry.event()),
            entry.row(),
            entry.from(),
            entry.to(),
            Json.write(entry.effects())
        };
    }

    /** Inserts or updates whole rows, given in the order of the table's columns, with one prepared statement. */
    private static void replace(DSLContext sql, Table<?> table, List<Object[]> rows) {
        if (!rows.isEmpty()) {
            List<Field<?>> columns = List.of(table.fields());
            sql.batch(sql.insertInto(table, columns)
                            .values(Collections.nCopies(columns.size(), null))
                            .onConflict(Objects.requireNonNull(table.getPrimaryKey())
                                    .getFields())
                            .doUpdate()
                            .setAllToExcluded())
                    .bind(rows.toArray(Object[][]::new))
                    .execute();
        }
    }
}
