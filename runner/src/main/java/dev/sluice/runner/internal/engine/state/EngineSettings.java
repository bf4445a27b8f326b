package dev.sluice.runner.internal.engine.state;

import dev.sluice.runner.Listener;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** What an engine is given besides its database. */
public record EngineSettings(
        List<ProjectServices> projects,
        Duration poll,
        int maxWorkers,
        Clock clock,
        List<Listener> listeners,
        Supplier<UUID> tokens) {}
