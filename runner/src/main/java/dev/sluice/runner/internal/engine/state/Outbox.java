package dev.sluice.runner.internal.engine.state;

import dev.sluice.runner.internal.store.PendingWrites;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Destination;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The effects that are decided and not yet done, in queues that each keep their order. */
public final class Outbox {
    /** Names a queue. A ticket has one for each destination, but a chat has one for all of its project's tickets. */
    private record QueueId(String project, long ticket, Destination destination, int chat) {
        static QueueId of(OutboxEntry entry) {
            Destination destination = entry.effect().destination();
            return new QueueId(
                    entry.project(), destination == Destination.CHAT ? 0 : entry.ticket(), destination, entry.chat());
        }
    }

    private final Map<QueueId, List<OutboxEntry>> queues = new LinkedHashMap<>();
    private final PendingWrites writes;
    private final Supplier<UUID> tokens;
    private long lastId;

    Outbox(List<OutboxEntry> stored, long lastId, PendingWrites writes, Supplier<UUID> tokens) {
        this.writes = writes;
        this.tokens = tokens;
        this.lastId = lastId;
        stored.forEach(this::enter);
    }

    /** Queues an effect, once for each chat if it is a message. The ticket is 0 if the effect concerns none. */
    public void add(ProjectState project, long ticket, Effect effect, Instant now) {
        add(project, ticket, effect, 0, now);
    }

    /** Queues an effect with the number of its request, or 0. It is withdrawn when that request ends. */
    public void add(ProjectState project, long ticket, Effect effect, long asking, Instant now) {
        for (int chat : effect.destination() == Destination.CHAT ? project.chats.numbers() : Set.of(0)) {
            add(new OutboxEntry(
                    ++lastId,
                    project.name(),
                    ticket,
                    effect,
                    asking,
                    chat,
                    tokens.get(),
                    now,
                    0,
                    now,
                    Optional.empty()));
        }
    }

    /** Queues a comment that has an id of its own. */
    public void add(Ticket ticket, Effect comment, UUID id, Instant now) {
        add(new OutboxEntry(
                ++lastId, ticket.project.name(), ticket.id, comment, 0, 0, id, now, 0, now, Optional.empty()));
    }

    private void add(OutboxEntry entry) {
        enter(entry);
        writes.save(entry);
    }

    public void replace(OutboxEntry entry) {
        Objects.requireNonNull(queues.get(QueueId.of(entry)))
                .replaceAll(held -> held.id() == entry.id() ? entry : held);
        writes.save(entry);
    }

    public void remove(OutboxEntry entry) {
        queues.computeIfPresent(QueueId.of(entry), (queue, entries) -> {
            entries.removeIf(held -> held.id() == entry.id());
            return entries.isEmpty() ? null : entries;
        });
        writes.remove(entry);
    }

    /** The first entry of each queue, oldest queue first. */
    public List<OutboxEntry> heads() {
        return queues.values().stream().map(entries -> entries.get(0)).toList();
    }

    public List<OutboxEntry> toChat(String project, int chat) {
        return in(new QueueId(project, 0, Destination.CHAT, chat));
    }

    public List<OutboxEntry> of(Ticket ticket, Destination destination) {
        return in(new QueueId(ticket.project.name(), ticket.id, destination, 0));
    }

    /** Everything that is still to do for a ticket, apart from telling people. */
    public List<OutboxEntry> of(Ticket ticket) {
        return queues.isEmpty()
                ? List.of()
                : Stream.of(Destination.JOBS, Destination.FORGE, Destination.BOARD)
                        .flatMap(destination -> of(ticket, destination).stream())
                        .toList();
    }

    private List<OutboxEntry> in(QueueId queue) {
        return List.copyOf(queues.getOrDefault(queue, List.of()));
    }

    private void enter(OutboxEntry entry) {
        queues.computeIfAbsent(QueueId.of(entry), queue -> new ArrayList<>()).add(entry);
    }
}
