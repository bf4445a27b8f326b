package dev.sluice.runner.internal.store;

import dev.sluice.runner.SluiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An exclusive lock on a file, which the operating system frees when the process dies. */
public final class EngineLock implements AutoCloseable {
    /** Asked first, because closing a second channel on a file would free this process's lock on it. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private static final Duration RETRY = Duration.ofMillis(20);

    private final Path file;
    private final FileChannel channel;

    private EngineLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Takes the lock, or returns empty if another holder keeps it for longer than {@code patience}. */
    public static Optional<EngineLock> acquire(Path file, Duration patience) {
        long start = System.nanoTime();
        try {
            Path realFile =
                    Objects.requireNonNull(file.getParent()).toRealPath().resolve(file.getFileName());
            Optional<EngineLock> lock = tryAcquire(realFile);
            while (lock.isEmpty() && System.nanoTime() - start < patience.toNanos()) {
                Thread.sleep(RETRY.toMillis());
                lock = tryAcquire(realFile);
            }
            return lock;
        } catch (IOException e) {
            throw new SluiceException("can't lock " + file + ": " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException("interrupted while waiting for " + file, e);
        }
    }

    private static Optional<EngineLock> tryAcquire(Path file) throws IOException {
        if (!HELD_HERE.add(file)) {
            return Optional.empty();
        }
        EngineLock lock = null;
        try {
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                lock = channel.tryLock() == null ? null : new EngineLock(file, channel);
            } finally {
                if (lock == null) {
                    channel.close();
                }
            }
        } finally {
            if (lock == null) {
                HELD_HERE.remove(file);
            }
        }
        return Optional.ofNullable(lock);
    }

    @Override
    public synchronized void close() {
        if (!channel.isOpen()) {
            return;
        }
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            HELD_HERE.remove(file);
        }
    }
}
