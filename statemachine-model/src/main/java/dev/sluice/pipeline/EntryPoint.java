package dev.sluice.pipeline;

/** Where a pending ticket starts when it is dispatched. */
public enum EntryPoint {
    FULL,
    REVIEW,
    PR
}
