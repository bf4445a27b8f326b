package dev.sluice.plugin;

import dev.sluice.port.Chat;

/** Makes a chat for a project that has this provider's type as a key, as in {@code slack: {webhook: $URL}}. */
public interface ChatProvider extends ServiceProvider {
    Chat create(Options options);
}
