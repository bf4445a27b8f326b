package dev.sluice.runner.internal.secret;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Workers' secrets that turned up in a job's commits. The engine has to know them, or its check would let those commits be
 * pushed, and no other worker knows them either.
 */
public final class LearntSecrets implements Supplier<Set<String>> {
    private final Path file;
    private long knownLength;
    private Set<String> values = Set.of();

    /** Reads nothing yet. */
    public LearntSecrets(Path projectFolder) {
        this.file = projectFolder.resolve("workers-secrets");
    }

    /** The file only grows, so its length shows whether it has changed. */
    @Override
    public synchronized Set<String> get() {
        long length = file.toFile().length();
        if (length != knownLength) {
            values = Set.copyOf(Disk.readList(file));
            knownLength = length;
        }
        return values;
    }

    public synchronized void learn(Collection<String> secrets) {
        if (!get().containsAll(secrets)) {
            Disk.replaceList(
                    file,
                    Stream.concat(get().stream(), secrets.stream()).distinct().toList());
        }
    }
}
