package dev.sluice.port;

/** What one review looks for. More may be added. */
public enum Lens {
    CORRECTNESS,
    TESTS,
    SECURITY
}
