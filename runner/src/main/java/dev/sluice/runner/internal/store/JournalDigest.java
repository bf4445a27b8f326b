package dev.sluice.runner.internal.store;

import static dev.sluice.runner.internal.store.schema.Tables.JOURNAL;

import dev.sluice.port.Verdict;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** Picks single facts out of a ticket's journal. SQLite does the picking, since reading every event back is slow. */
public final class JournalDigest {
    /** What a job concluded, and whether it listed a blocking finding. */
    public record Judgement(Verdict verdict, boolean blockingFinding) {}

    private final DSLContext sql;
    private final long ticket;

    JournalDigest(DSLContext sql, long ticket) {
        this.sql = sql;
        this.ticket = ticket;
    }

    /** By number, the jobs that ended with a verdict. */
    public Map<Integer, Judgement> judgements() {
        Map<Integer, Judgement> judgements = new HashMap<>();
        Field<String> verdict = value("$.job_ended.result.answer.verdict", String.class);
        Field<Boolean> blocking = DSL.field(
                "EXISTS (SELECT 1 FROM json_each({0}, '$.job_ended.result.answer.findings') WHERE value ->> 'blocking')",
                Boolean.class, JOURNAL.EVENT);
        sql.select(value("$.job_ended.result.number", Integer.class), verdict, blocking)
                .from(JOURNAL)
                .where(events("job_ended"), verdict.isNotNull())
                .forEach(row ->
                        judgements.put(row.value1(), new Judgement(Verdict.valueOf(row.value2()), row.value3())));
        return judgements;
    }

    /** By number, when each of the ticket's pull requests was first seen merged. Several kinds of event can show that. */
    public Map<Long, Instant> merges() {
        Map<Long, Instant> merges = new HashMap<>();
        Field<Long> number =
                DSL.field("(SELECT value ->> '$.pullRequest.number' FROM json_each({0}))", Long.class, JOURNAL.EVENT);
        sql.select(number, JOURNAL.AT)
                .from(JOURNAL)
                .where(JOURNAL.TICKET_ID.eq(ticket))
                // Quotes within people's text are escaped, so only an attribute matches.
                .and("instr({0}, {1})", JOURNAL.EVENT, DSL.inline("\"state\":\"MERGED\""))
                .and(number.isNotNull())
                .orderBy(JOURNAL.ID)
                .forEach(row -> merges.putIfAbsent(row.value1(), Instant.ofEpochMilli(row.value2())));
        return merges;
    }

    /** When the card was last found canceled, archived, deleted or out of scope. */
    public Optional<Instant> cardGoneAt() {
        return Optional.ofNullable(sql.select(DSL.max(JOURNAL.AT))
                        .from(JOURNAL)
                        .where(events("card_gone"))
                        .fetchSingle()
                        .value1())
                .map(Instant::ofEpochMilli);
    }

    private Condition events(String name) {
        return JOURNAL.TICKET_ID.eq(ticket).and("{0} GLOB {1}", JOURNAL.EVENT, DSL.inline("{\"" + name + "\":*"));
    }

    private static <T> Field<T> value(String path, Class<T> type) {
        return DSL.field("({0} ->> {1})", type, JOURNAL.EVENT, DSL.inline(path));
    }
}
