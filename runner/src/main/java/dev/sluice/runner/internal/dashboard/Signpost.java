package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.SluiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.store.EngineLock;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Tells other commands where a state folder's dashboard is. The address counts only while its lock is held: after a crash, another
 * program may have the port, and mustn't be sent the token.
 */
public final class Signpost {
    private static final String ADDRESS = "web-address";
    private static final String LOCK = "web.lock";

    /** A command that looks for the dashboard holds the lock for an instant. */
    private static final Duration GLANCE = Duration.ofMillis(300);

    private Signpost() {}

    /** Stands until the lock is closed. */
    static EngineLock putUp(Path state, URI address, WebToken token) {
        Disk.replace(state.resolve(ADDRESS), address + " " + token.fingerprint() + "\n");
        return EngineLock.acquire(state.resolve(LOCK), GLANCE.multipliedBy(20))
                .orElseThrow(() -> new SluiceException("another dashboard is running on " + state));
    }

    /** The login link of the dashboard that is running, if one is. */
    public static Optional<URI> link(Path state) {
        if (Disk.read(state.resolve(ADDRESS)).isEmpty() || !isHeld(state.resolve(LOCK))) {
            return Optional.empty();
        }
        return Disk.read(state.resolve(ADDRESS)).map(text -> link(state, text.strip()));
    }

    private static URI link(Path state, String posted) {
        WebToken token = WebToken.read(state)
                .filter(saved -> posted.endsWith(" " + saved.fingerprint()))
                .orElseThrow(
                        () -> new SluiceException(
                                WebToken.file(state)
                                        + " was changed or deleted after the dashboard started. Restart `sluice run` to put a new token in force."));
        return token.link(URI.create(posted.substring(0, posted.indexOf(' '))));
    }

    private static boolean isHeld(Path lock) {
        Optional<EngineLock> taken = EngineLock.acquire(lock, GLANCE);
        taken.ifPresent(EngineLock::close);
        return taken.isEmpty();
    }
}
