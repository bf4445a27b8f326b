package dev.sluice.runner.internal.disk;

import dev.sluice.port.ServiceException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Named locks that hold across threads and processes. The operating system frees those of a process that dies. */
public record Locks(Path folder) {
    /** Taken first, because closing a second channel on a file would free this process's lock on it. */
    private static final Set<Path> HELD_HERE = new HashSet<>();

    private static final Duration RETRY = Duration.ofMillis(10);

    /** Waits for the lock, which isn't reentrant, and holds it during the work. */
    public <T> T holding(String name, Supplier<T> work) {
        try {
            Path file = Files.createDirectories(folder).toRealPath().resolve(name);
            enter(file);
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                // A blocking lock would let the kernel mistake two processes' unrelated threads for a deadlock.
                while (channel.tryLock() == null) {
                    Thread.sleep(RETRY.toMillis());
                }
                return work.get();
            } finally {
                leave(file);
            }
        } catch (IOException e) {
            throw Disk.failure(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "interrupted while waiting for " + name, e);
        }
    }

    public void run(String name, Runnable work) {
        holding(name, () -> {
            work.run();
            return true;
        });
    }

    private static void enter(Path file) throws InterruptedException {
        synchronized (HELD_HERE) {
            while (!HELD_HERE.add(file)) {
                HELD_HERE.wait();
            }
        }
    }

    private static void leave(Path file) {
        synchronized (HELD_HERE) {
            HELD_HERE.remove(file);
            HELD_HERE.notifyAll();
        }
    }
}
