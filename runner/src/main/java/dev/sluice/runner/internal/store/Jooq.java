package dev.sluice.runner.internal.store;

import static dev.sluice.runner.internal.store.schema.Tables.TICKET;

import java.sql.Connection;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.conf.Settings;
import org.jooq.impl.DSL;

/** The way to jOOQ. Its classes can deadlock if two threads initialise them at once, so the first to come here does it alone. */
public final class Jooq {
    private static boolean prepared;

    private Jooq() {}

    /** Loads the tables and renders a query, which is most of what a first query costs. */
    public static synchronized void prepare() {
        if (!prepared) {
            DSL.using(SQLDialect.SQLITE)
                    .selectFrom(TICKET)
                    .where(TICKET.PROJECT.eq(""))
                    .orderBy(TICKET.ID)
                    .getSQL();
            prepared = true;
        }
    }

    static DSLContext on(Connection connection) {
        prepare();
        return DSL.using(connection, SQLDialect.SQLITE, new Settings().withExecuteLogging(false));
    }
}
