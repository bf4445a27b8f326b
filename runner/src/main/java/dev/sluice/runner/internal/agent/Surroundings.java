package dev.sluice.runner.internal.agent;

import dev.sluice.port.Background;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.util.List;

/**
 * What belongs to a ticket besides its title and body, as yet unfiltered and uncut.
 *
 * @param secrets what to take out of it before it is cut
 */
public record Surroundings(Background background, List<AttachedFile> files, KnownSecrets secrets) {
    public static final Surroundings NONE =
            new Surroundings(Background.builder().build(), List.of(), KnownSecrets.NONE);
}
