package dev.sluice.plugin;

import dev.sluice.port.Forge;

/** Makes the forge of a project that has {@code forge: {type: TYPE}}. */
public interface ForgeProvider extends ServiceProvider {
    Forge create(Options options);
}
