package dev.sluice.port;

/** How far a card is, in the board's own opinion. */
public enum Progress {
    OPEN,
    COMPLETED,
    /** Canceled, or marked as a duplicate. */
    CANCELED,
    /** A blocker that the board can't find or won't show. */
    UNKNOWN
}
