package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Comment;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.AskOnCard;
import dev.sluice.workflow.Effect.ExplainOnCard;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.UUID;

/** The ids of the comments that Sluice must know again on a card. They are derived, so that none has to be stored. */
public final class CommentIds {
    private CommentIds() {}

    /** Empty if any id will do. */
    public static Optional<UUID> of(Ticket ticket, Effect effect) {
        if (effect instanceof AskOnCard ask) {
            return Optional.of(question(ticket, ask.escalation()));
        }
        return effect instanceof ExplainOnCard explain
                ? Optional.of(derive(ticket, "explanation " + explain.text()))
                : Optional.empty();
    }

    public static Optional<UUID> openQuestion(Ticket ticket) {
        return ticket.facts().escalation().map(open -> question(ticket, open.number()));
    }

    public static UUID acknowledgement(Ticket ticket, Comment order) {
        return derive(ticket, "acknowledgement " + order.id());
    }

    /** The time keeps a question apart from one of the same number that a lost database had asked. */
    private static UUID question(Ticket ticket, int escalation) {
        return derive(ticket, "question " + escalation + " " + ticket.since().toEpochMilli());
    }

    /** Linear takes only ids that claim to be of version 4. */
    private static UUID derive(Ticket ticket, String name) {
        UUID hashed = UUID.nameUUIDFromBytes((ticket.card().id() + " " + name).getBytes(StandardCharsets.UTF_8));
        return new UUID((hashed.getMostSignificantBits() & ~0xF000L) | 0x4000L, hashed.getLeastSignificantBits());
    }
}
