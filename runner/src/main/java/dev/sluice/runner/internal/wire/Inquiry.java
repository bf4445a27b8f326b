package dev.sluice.runner.internal.wire;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.zip.CRC32;

/**
 * An engine's question for a {@link WorkerReport}.
 *
 * @param marks by job and stream, how much output the engine has. A job that is left out gets none
 */
public record Inquiry(int protocol, UUID engine, Map<UUID, Map<String, Mark>> marks) {
    /** Raised whenever an engine and a worker of different releases would misunderstand each other. */
    public static final int PROTOCOL = 2;

    /** Stands for the engine where one only looks, and wants no slot. */
    public static final UUID VISITOR = new UUID(0, 0);

    /** A place in a stream, with a checksum of what precedes it, by which either side may restart or cut its copy. */
    public record Mark(long length, long checksum) {
        public static final Mark START = new Mark(0, 0);
        private static final int CHECKED_BYTES = 256;

        public static Mark in(Path file, long length) {
            if (length == 0) {
                return START;
            }
            int checked = (int) Math.min(length, CHECKED_BYTES);
            CRC32 checksum = new CRC32();
            checksum.update(Disk.readAt(file, length - checked, checked));
            return new Mark(length, checksum.getValue());
        }
    }
}
