package dev.sluice.runner.internal.store;

import static dev.sluice.runner.internal.store.schema.Tables.INBOX;
import static dev.sluice.runner.internal.store.schema.Tables.PAUSE;

import dev.sluice.workflow.Command;
import java.time.Instant;

/** What an operator's process writes for the engine, which may be another process or not running at all. */
public final class Inbox {
    private Inbox() {}

    public static void order(Database database, long ticket, Command command, String text) {
        database.write(sql -> sql.insertInto(INBOX, INBOX.TICKET_ID, INBOX.COMMAND, INBOX.TEXT)
                .values(ticket, command.name(), text)
                .execute());
    }

    public static void pause(Database database, Instant now) {
        database.write(sql -> sql.fetchExists(PAUSE)
                ? 0
                : sql.insertInto(PAUSE, PAUSE.SINCE).values(now.toEpochMilli()).execute());
    }

    public static void resume(Database database) {
        database.write(sql -> sql.deleteFrom(PAUSE).execute());
    }
}
