package dev.sluice.runner.internal.display;

import dev.sluice.runner.TicketStatus;
import java.util.Locale;

/** What a state means to someone glancing at the board, the most pressing first. */
public enum Tone {
    TROUBLE,
    /** All is well, and it is a person's turn. */
    TURN,
    WORKING,
    QUEUED,
    PARKED,
    FINISHED;

    public static Tone of(String state) {
        return switch (state) {
            case "failed", "needs_human" -> TROUBLE;
            case "pr_open" -> TURN;
            case "pending", "ready" -> QUEUED;
            case "paused", "abandoned" -> PARKED;
            case "merged", "done" -> FINISHED;
            default -> WORKING;
        };
    }

    /** A ticket in any state can be stuck on something that only a person can mend. */
    public static Tone of(TicketStatus ticket) {
        Tone tone = of(ticket.state());
        return tone != PARKED && ticket.waitingFor().orElse("").startsWith("a person:") ? TROUBLE : tone;
    }

    /** Whether the ticket stays as it is until a person acts. */
    public boolean isAtRest() {
        return this != WORKING && this != QUEUED;
    }

    public String css() {
        return name().toLowerCase(Locale.ROOT);
    }
}
