package dev.sluice.runner.internal.dashboard;

import java.time.Instant;
import java.util.Optional;

/** What every page shows around its content. */
record Frame(Instant now, boolean paused, Optional<String> fault, long needingPerson) {}
