package dev.sluice.runner.internal.display;

import dev.sluice.runner.TicketStatus;
import dev.sluice.workflow.Phase;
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

    public static Tone of(Phase phase, boolean waitsForPerson) {
        return switch (phase) {
            case FAILED -> TROUBLE;
            case WORKING, AWAITING -> waitsForPerson ? TURN : WORKING;
            case QUEUED -> QUEUED;
            case RELEASED -> PARKED;
            case FINISHED -> FINISHED;
        };
    }

    /** Exactly the tickets that need a person are in trouble or at a person's turn. */
    public static Tone of(TicketStatus ticket) {
        Tone usual = of(ticket.phase(), ticket.waitsForPerson() && ticket.needsPerson());
        return ticket.needsPerson() && usual != TURN ? TROUBLE : usual;
    }

    /** Whether the ticket stays as it is until a person acts. */
    public boolean isAtRest() {
        return this != WORKING && this != QUEUED;
    }

    public String css() {
        return name().toLowerCase(Locale.ROOT);
    }
}
