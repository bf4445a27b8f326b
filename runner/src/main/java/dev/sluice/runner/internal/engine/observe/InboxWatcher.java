package dev.sluice.runner.internal.engine.observe;

import dev.sluice.runner.internal.engine.decide.Decider;
import dev.sluice.runner.internal.engine.report.Notifier;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.OrderRow;
import dev.sluice.workflow.Event.Commanded;
import java.util.Map;

/** Notices what other connections write: an operator's order or pause, or a change to the local board or forge. */
public final class InboxWatcher {
    private final EngineState state;
    private final Database database;
    private final Decider decider;
    private final Notifier notifier;
    private final Map<ProjectState, ProjectWatchers> watchersByProject;
    private long dataVersion = -1;

    /** The last order taken. It stays in the inbox until its turn is stored, and mustn't be taken twice. */
    private long lastOrder;

    public InboxWatcher(
            EngineState state,
            Database database,
            Decider decider,
            Notifier notifier,
            Map<ProjectState, ProjectWatchers> watchersByProject) {
        this.state = state;
        this.database = database;
        this.decider = decider;
        this.notifier = notifier;
        this.watchersByProject = watchersByProject;
    }

    public void look() {
        long version = database.dataVersion();
        if (version == dataVersion) {
            return;
        }
        dataVersion = version;
        boolean paused = Queries.on(database, Queries::paused);
        if (paused != state.paused) {
            state.paused = paused;
            state.changed();
        }
        Queries.on(database, Queries::orders).stream()
                .filter(order -> order.id() > lastOrder)
                .forEach(this::obey);
        watchersByProject.forEach((project, watchers) -> {
            if (project.config.board().isEmpty()) {
                watchers.board().wake();
            }
            if (project.config.forge().isEmpty()) {
                watchers.forge().wake();
            }
        });
    }

    private void obey(OrderRow order) {
        lastOrder = order.id();
        state.findTicket(order.ticket()).ifPresent(ticket -> {
            state.writes.removeOrder(order.id());
            Commanded commanded = new Commanded(state.now(), order.command(), order.text());
            if (!decider.decide(ticket, commanded)) {
                notifier.alert(
                        ticket,
                        commanded.summary() + ", but that no longer applies: the ticket is now "
                                + ticket.position().shownState());
            }
        });
    }
}
