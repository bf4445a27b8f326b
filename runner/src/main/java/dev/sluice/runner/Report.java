package dev.sluice.runner;

import java.time.Instant;

/** What happened since some time, what it cost, and what needs a person now. */
public record Report(Instant since) {}
