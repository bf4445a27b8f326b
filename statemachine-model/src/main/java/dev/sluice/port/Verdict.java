package dev.sluice.port;

/** An agent's conclusion. Each {@link Stage} allows some of them. More may be added. */
public enum Verdict {
    PROCEED,
    DEFER,
    PLANNED,
    DONE,
    NEEDS_HUMAN,
    PASS,
    FAIL,
    CONFIRMED,
    REFUTED,
    HEALTHY,
    FAILED,
    STOOD_DOWN
}
