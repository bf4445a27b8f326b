package dev.sluice.pipeline;

/** The pipeline's states. */
public enum Status {
    /** Queued for a slot, perhaps behind a retry timer or a blocker. */
    PENDING,
    /** Left alone until a person moves the card. */
    PAUSED,
    RUNNING,
    /** Under review, or on its way from there to a pull request. */
    REVIEWING,
    PR_OPEN,
    MERGED,
    FAILED
}
