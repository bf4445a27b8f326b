package dev.sluice.workflow;

/** What a ticket's state means to the scheduler. */
public enum Phase {
    /** It wants a slot. */
    QUEUED,
    /** It holds a slot. */
    WORKING,
    /** Sluice still answers for it, but it needs no slot: its pull request is open, say. */
    AWAITING,
    /** It went wrong, and waits for a person. */
    FAILED,
    /** Sluice has let go of it, so the board's word on it counts. */
    RELEASED,
    FINISHED
}
