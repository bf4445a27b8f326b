package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Board;
import dev.sluice.port.Forge;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.job.Capacity;
import dev.sluice.runner.internal.job.JobRecords;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.runner.internal.store.PendingWrites;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.runner.internal.store.Rows.PollRow;
import dev.sluice.workflow.Workflow;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One project at work: its services and its tickets. */
public final class ProjectState {
    public final Project config;
    public final Workflow<?, ?> workflow;
    public final Path notes;
    public final ServiceCaller<Board> board;

    /** The board again, so that a failing host of attachments doesn't count as the board's outage. */
    public final ServiceCaller<Board> files;

    public final ServiceCaller<Forge> forge;
    public final ServiceCaller<Branches> git;
    public final Chats chats;
    public final Jobs jobs;
    public final JobRecords records;
    public final Capacity capacity;
    public final ProjectServices.LocalChecks checks;
    public final ColumnNames columns;
    public final BoardTickets onBoard;
    public volatile BaseReads base = new BaseReads(Optional.empty());

    /** The tickets whose cards must be read by id. */
    public final Set<Ticket> rereads = new LinkedHashSet<>();

    public PollRow poll;

    private final Map<String, Ticket> byCard = new LinkedHashMap<>();
    private final Map<String, Set<Ticket>> byBlocker = new HashMap<>();

    ProjectState(
            ProjectServices services,
            BoardTickets onBoard,
            Queries stored,
            PendingWrites writes,
            ServiceCaller.Factory callers) {
        this.onBoard = onBoard;
        this.config = services.project();
        this.workflow = services.workflow();
        this.notes = services.notes();
        this.board = callers.toService(name(), "board", services.board());
        this.files = callers.toService(name(), "board's file host", services.board());
        this.forge = callers.toService(name(), "forge", services.forge());
        this.git = callers.toRepository(name(), services.branches());
        this.chats = new Chats(config, stored, writes, callers);
        this.jobs = services.jobs();
        this.records = services.records();
        this.capacity = services.capacity();
        this.checks = services.checks();
        this.columns = new ColumnNames(config, workflow);
        this.poll = stored.poll(name());
    }

    public String name() {
        return config.name();
    }

    public ServiceCaller<?> callerFor(OutboxEntry entry) {
        return switch (entry.effect().destination()) {
            case BOARD -> board;
            case FORGE -> forge;
            case CHAT -> chats.get(entry.chat());
            case JOBS, SCHEDULER -> git;
        };
    }

    public Collection<Ticket> tickets() {
        return byCard.values();
    }

    @Nullable
    public Ticket ticketOf(String cardId) {
        return byCard.get(cardId);
    }

    List<Ticket> blockedBy(String cardId) {
        return List.copyOf(byBlocker.getOrDefault(cardId, Set.of()));
    }

    /** Adds a ticket, or notes its card's new blockers and sub-issues. Old ones stay listed, which does no harm. */
    public void index(Ticket ticket) {
        byCard.put(ticket.card().id(), ticket);
        Stream.concat(ticket.card().blockers().stream(), ticket.card().subIssues().stream())
                .forEach(blocker -> byBlocker
                        .computeIfAbsent(blocker.id(), id -> new LinkedHashSet<>())
                        .add(ticket));
    }
}
