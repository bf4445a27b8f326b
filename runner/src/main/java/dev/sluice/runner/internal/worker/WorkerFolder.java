package dev.sluice.runner.internal.worker;

import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.store.EngineLock;
import dev.sluice.runner.internal.store.StateFolder;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** A worker's state folder, which one process at a time may use. It holds the name by which engines know the worker. */
public record WorkerFolder(Path root, String name, EngineLock lock) implements AutoCloseable {
    private static final int LONGEST_HOST = 40;

    /** Creates the folder that is named, or else the one inside the configuration's state folder. */
    public static Path make(Optional<Path> named, Path configuredState) {
        Path root = StateFolder.makePrivate(
                named.orElseGet(() -> StateFolder.makePrivate(configuredState).resolve("worker")));
        if (StateFolder.isOne(root)
                || root.equals(configuredState.toAbsolutePath().normalize())) {
            throw new UsageException(root + " is an engine's state folder. Give the worker one of its own.");
        }
        return root;
    }

    public static WorkerFolder lock(Path root) {
        EngineLock lock = EngineLock.acquire(StateFolder.workerLockIn(root), Duration.ZERO)
                .orElseThrow(() -> new SluiceException("another worker is already running on " + root
                        + ". Give this one a folder of its own with --state."));
        return new WorkerFolder(
                root, new JobFolder.Entry<>(root.resolve("name.json"), String.class).once(WorkerFolder::newName), lock);
    }

    private static String newName() {
        String host = host().replaceFirst("\\..*", "").replaceAll("[^\\w-]", "-");
        return host.substring(0, Math.min(host.length(), LONGEST_HOST)) + "-"
                + UUID.randomUUID().toString().substring(0, 6);
    }

    private static String host() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "worker";
        }
    }

    @Override
    public void close() {
        lock.close();
    }
}
