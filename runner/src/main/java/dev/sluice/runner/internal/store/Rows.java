package dev.sluice.runner.internal.store;

import dev.sluice.port.Card;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** What the engine's tables hold. */
public final class Rows {
    private Rows() {}

    /** {@code facts} is JSON, since only the workflow knows their type. */
    public record TicketRow(
            long id,
            String project,
            String workflow,
            String state,
            String facts,
            Card card,
            boolean reread,
            Instant since,
            boolean overdue,
            Optional<CommentsRead> commentsRead) {}

    public record JournalRow(
            long id, long ticket, Event event, String row, String from, String to, List<String> effects) {}

    /** An effect in the outbox. {@code ticket} is 0 if it concerns none. */
    public record OutboxEntry(
            long id,
            String project,
            long ticket,
            Effect effect,
            long asking,
            int chat,
            UUID token,
            Instant queuedAt,
            int attempts,
            Instant dueAt,
            Optional<String> outage) {
        public OutboxEntry postponed(int attempts, Instant dueAt, Optional<String> outage) {
            return new OutboxEntry(id, project, ticket, effect, asking, chat, token, queuedAt, attempts, dueAt, outage);
        }

        public OutboxEntry holding(Effect effect) {
            return new OutboxEntry(
                    id, project, ticket, effect, 0, chat, token, queuedAt, 0, queuedAt, Optional.empty());
        }
    }

    /** {@code models} has each one's share of the spend. It is empty if they are unknown. */
    public record JobRow(
            long ticket,
            int number,
            Stage stage,
            String task,
            Instant startedAt,
            Optional<Instant> endedAt,
            Spend spend,
            Map<String, Spend> models) {}

    /** {@code ticket} is 0 if the alert concerns none. */
    public record AlertRow(Instant at, String project, long ticket, String text) {}

    public record PollRow(Optional<String> cursor, Instant sweptAt) {}

    public record OrderRow(long id, long ticket, Command command, String text) {}
}
