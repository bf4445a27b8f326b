package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Trouble;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What every page shows around its content. */
record Frame(Instant now, boolean paused, Optional<String> fault, List<Trouble> troubles, long needingPerson) {}
