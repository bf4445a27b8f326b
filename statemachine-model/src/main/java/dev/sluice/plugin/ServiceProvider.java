package dev.sluice.plugin;

import java.util.List;

/**
 * What the providers of boards, forges and chats share. A jar lists each of its own in {@code META-INF/services}, under the
 * name of {@link BoardProvider}, {@link ForgeProvider} or {@link ChatProvider}.
 *
 * <p>Every command that reads the configuration calls a provider's {@code create}, so that must call no service and write no
 * file. It may throw {@link IllegalArgumentException} with a message that quotes no secret.
 */
public interface ServiceProvider {
    /** The word by which a configuration picks this provider: a letter, then letters, digits or hyphens. */
    String type();

    /** Every key that the provider reads. Any other is refused as a typing mistake. */
    List<String> keys();
}
