package dev.sluice.runner.simulation;

import dev.sluice.runner.internal.engine.Engine;
import dev.sluice.runner.internal.engine.Engine.Mode;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.runner.internal.store.StateFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The machine that Sluice runs on: the real engine and database, with its other threads replaced by a list of tasks. */
final class Host implements AutoCloseable {
    private static final List<String> TABLES = List.of("ticket", "journal", "outbox", "job");

    /** Unwinds a task whose process has died. An error, since no handler catches those. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1L;

        Killed() {
            super("killed", null, false, false);
        }
    }

    private final Scene scene;
    private final StateFolder folder;
    private final EngineSettings settings;
    private final List<Runnable> tasks = new ArrayList<>();

    /** An operator's connection. */
    final Database outside;

    private Database database;
    private Engine engine;
    private boolean ending;
    private boolean woken;
    private boolean diskFull;

    Host(Scene scene, StateFolder folder, EngineSettings settings) {
        this.scene = scene;
        this.folder = folder;
        this.settings = settings;
        this.outside = folder.connect();
    }

    boolean isUp() {
        return engine != null;
    }

    void start(Mode mode) {
        scene.note("host", "starts " + mode);
        database = folder.connect();
        engine = new Engine(settings, mode, database, tasks::add, () -> woken = true);
        engine.beginSweep(scene.dice.chance(0.5));
        ending = mode == Mode.ORDERS_ONLY;
        woken = true;
    }

    void kill() {
        if (isUp()) {
            scene.note("host", "ends");
            engine = null;
            diskFull = false;
            tasks.clear();
            database.close();
        }
    }

    void windDown() {
        scene.note("host", "winds down");
        engine.windDown();
        ending = true;
    }

    /** Time has passed, in which a job may have ended. */
    void wake() {
        if (isUp()) {
            engine.onJobNews();
        }
        woken = true;
    }

    /** A webhook arrives, if anyone is listening. */
    void deliverWebhook(Item item) {
        if (isUp()) {
            engine.wakeBoard(item.team.name, Set.of(item.key));
            engine.wakeForge(item.team.name);
            wake();
        }
    }

    /** Runs one task or one turn, if there is anything to do. */
    boolean work() {
        if (!tasks.isEmpty() && (!woken || scene.dice.chance(0.75))) {
            tasks.remove(scene.dice.between(0, tasks.size() - 1)).run();
        } else if (woken) {
            scene.turning = true;
            try {
                engine.turn();
            } finally {
                scene.turning = false;
            }
            woken = engine.hasUnplannedChanges();
            if (ending && engine.isSettled()) {
                kill();
            }
        } else {
            return false;
        }
        return true;
    }

    boolean isIdle() {
        return isUp() && !woken && engine.isIdle();
    }

    /** A trigger fails each commit that reaches one table, after it has written to those before. */
    void setDiskFull(boolean full) {
        if (isUp() && full != diskFull) {
            diskFull = full;
            String statement = full
                    ? "CREATE TEMP TRIGGER disk BEFORE INSERT ON " + scene.dice.pick(TABLES)
                            + " BEGIN SELECT RAISE(ABORT, 'disk full'); END"
                    : "DROP TRIGGER disk";
            scene.note("host", full ? "has a full disk" : "has room again");
            database.read(sql -> sql.execute(statement));
            wake();
        }
    }

    Optional<Long> ticketId(Item item) {
        return Queries.on(outside, stored -> stored.ticket(item.team.name, item.key))
                .map(TicketRow::id);
    }

    @Override
    public void close() {
        kill();
        outside.close();
    }
}
