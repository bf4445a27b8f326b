package dev.sluice.runner.internal.engine;

import dev.sluice.port.Blocker;
import dev.sluice.port.Board;
import dev.sluice.port.Forge;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.runner.internal.store.Ledger;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.PollRow;
import dev.sluice.workflow.Workflow;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One project at work: its services and its tickets. */
final class Site {
    final Project project;
    final Workflow<?, ?> workflow;
    final Link<Board> board;
    final Link<Forge> forge;
    final Link<Branches> git;
    final Chats chats;
    final Jobs jobs;
    final Wiring.LocalChecks checks;
    final ColumnNames columns;
    final BaseChecks base = new BaseChecks();

    /** The tickets whose cards must be read by id. */
    final Set<Ticket> rereads = new LinkedHashSet<>();

    PollRow poll;

    private final Map<String, Ticket> byCard = new LinkedHashMap<>();
    private final Map<String, Set<Ticket>> byBlocker = new HashMap<>();

    Site(Wiring wiring, Queries stored, Ledger ledger, Link.Maker links) {
        this.project = wiring.project();
        this.workflow = wiring.workflow();
        this.board = links.toService(name(), "board", wiring.board());
        this.forge = links.toService(name(), "forge", wiring.forge());
        this.git = links.toRepository(name(), wiring.branches());
        this.chats = new Chats(project, stored, ledger, links);
        this.jobs = wiring.jobs();
        this.checks = wiring.checks();
        this.columns = new ColumnNames(project, workflow);
        this.poll = stored.poll(name());
    }

    String name() {
        return project.name();
    }

    Collection<Ticket> tickets() {
        return byCard.values();
    }

    @Nullable
    Ticket ticketOf(String cardId) {
        return byCard.get(cardId);
    }

    List<Ticket> blockedBy(String cardId) {
        return List.copyOf(byBlocker.getOrDefault(cardId, Set.of()));
    }

    /** Adds a ticket, or notes its card's new blockers. Old ones stay listed, which does no harm. */
    void index(Ticket ticket) {
        byCard.put(ticket.card().id(), ticket);
        for (Blocker blocker : ticket.card().blockers()) {
            byBlocker.computeIfAbsent(blocker.id(), id -> new LinkedHashSet<>()).add(ticket);
        }
    }
}
