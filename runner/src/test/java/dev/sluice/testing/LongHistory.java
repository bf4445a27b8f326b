package dev.sluice.testing;

import dev.sluice.runner.internal.store.Database;

/** Weeks of work, made from copies of a database's first ticket. */
public final class LongHistory {
    private static final int ENTRIES = 100;

    private LongHistory() {}

    /** Copy n ended n hours before the first ticket and took n minutes longer. Its journal is repeated to 100 entries. */
    public static void grow(Database database, int copies) {
        String counting = "WITH RECURSIVE count (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM count WHERE n < ?) ";
        database.write(sql -> {
            sql.execute(counting + """
                    INSERT INTO ticket (id, project, card_id, card_key, workflow, state, facts, card, reread, since, overdue)
                    SELECT 1000 + n, project, 'old-' || n, 'OLD-' || n, workflow, state, facts,
                        json_set(card, '$.id', 'old-' || n, '$.key', 'OLD-' || n, '$.branch', 'agent/old-' || n),
                        FALSE, since - n * 3600000, FALSE
                    FROM ticket, count WHERE id = 1""", copies);
            sql.execute(counting + """
                    INSERT INTO job (ticket_id, number, stage, task, started_at, ended_at, tokens, cost_usd, forgotten, models)
                    SELECT 1000 + n, number, stage, task, started_at - n * 3660000, ended_at - n * 3600000, n * 1000, n / 700.0,
                        TRUE, iif(n % 9, json_object('model-' || (n % 3), json_object('tokens', n * 1000, 'usd', n / 700.0)), NULL)
                    FROM job, count WHERE ticket_id = 1""", copies);
            sql.execute(counting + """
                    INSERT INTO journal (ticket_id, at, event, row_name, from_state, to_state, effects)
                    SELECT 1000 + n, at - n * 3600000, event, row_name, from_state, to_state, effects
                    FROM journal, count, (SELECT n AS repeat FROM count)
                    WHERE ticket_id = 1 AND repeat <= 1 + ? / (SELECT count(*) FROM journal WHERE ticket_id = 1)
                    ORDER BY n, journal.id""", copies, ENTRIES);
            return true;
        });
    }
}
