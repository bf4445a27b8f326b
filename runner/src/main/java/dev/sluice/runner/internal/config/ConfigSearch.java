package dev.sluice.runner.internal.config;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.sun.security.auth.module.UnixSystem;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.store.StateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks for the configuration in a folder and those above it. One names programs to run, so not every file will do. */
public final class ConfigSearch {
    public static final String NAME = "sluice.yaml";

    private final Path folder;
    private final long user;

    /** For the user of this process. */
    public ConfigSearch(Path folder) {
        this(folder, ownUser());
    }

    ConfigSearch(Path folder, long user) {
        this.folder = folder.toAbsolutePath().normalize();
        this.user = user;
    }

    /**
     * The nearest file that no agent could have written.
     *
     * @throws UsageException if it is in a folder above, and another user's
     */
    public Optional<Path> find() {
        Optional<Path> found = nearest(stateFolderAround().orElse(folder));
        found.ifPresent(this::requireTrusted);
        return found;
    }

    /** A nearer file, which lies where agents write. */
    public Optional<Path> passedOver() {
        return stateFolderAround()
                .flatMap(state -> nearest(folder).filter(file -> file.startsWith(StateFolder.projects(state))));
    }

    /** The state folder, if the search starts among its clones and worktrees. An agent could fake an inner one. */
    public Optional<Path> stateFolderAround() {
        return upwards(folder)
                .filter(state -> folder.startsWith(StateFolder.projects(state))
                        && (StateFolder.isOne(state) || Files.exists(StateFolder.workerLockIn(state))))
                .reduce((inner, outer) -> outer);
    }

    /** Whoever works in a folder has chosen its file, but may not know of one further up, as in /tmp. */
    public void requireTrusted(Path file) {
        Path parent = Objects.requireNonNull(file.getParent());
        if (parent.equals(folder) || !Files.exists(file)) {
            return;
        }
        try {
            for (Path part : List.of(file, file.toRealPath(), parent.toRealPath())) {
                long owner = ownerOf(part, NOFOLLOW_LINKS);
                if (owner != user && owner != 0) {
                    throw new UsageException(
                            "%s is in the hands of another user, %s. If you trust it, name it with --config."
                                    .formatted(
                                            file,
                                            Files.getOwner(part, NOFOLLOW_LINKS).getName()));
                }
            }
        } catch (IOException e) {
            throw new UsageException("can't tell who owns " + file + ": " + e, e);
        }
    }

    /** The JDK takes a user who has no name, as in many a container, for root. */
    private static long ownUser() {
        try {
            return ownerOf(Path.of("/proc/self"));
        } catch (IOException notLinux) {
            return new UnixSystem().getUid();
        }
    }

    private static long ownerOf(Path path, LinkOption... options) throws IOException {
        return Integer.toUnsignedLong((Integer) Files.getAttribute(path, "unix:uid", options));
    }

    /** A broken link counts, so that it is reported and no file further up is taken for it. */
    private static Optional<Path> nearest(Path start) {
        return upwards(start)
                .map(each -> each.resolve(NAME))
                .filter(file -> Files.exists(file, NOFOLLOW_LINKS))
                .findFirst();
    }

    private static Stream<Path> upwards(Path start) {
        return Stream.iterate(start, Objects::nonNull, Path::getParent);
    }
}
