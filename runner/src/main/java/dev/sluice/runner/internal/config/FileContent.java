package dev.sluice.runner.internal.config;

import dev.sluice.runner.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a configuration file held at one moment, or why it couldn't be read. */
public final class FileContent {
    private static final int LIMIT = 1 << 20;

    private final byte[] bytes;
    private final Optional<String> fault;

    private FileContent(byte[] bytes, Optional<String> fault) {
        this.bytes = bytes;
        this.fault = fault;
    }

    /** For a file that has been read before. What has taken its place may be a pipe, whose read would never end. */
    public static FileContent reread(Path file) {
        return Files.isRegularFile(file) ? read(file) : unreadable(file + " is gone. Put it back.");
    }

    static FileContent read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LIMIT + 1);
            return bytes.length > LIMIT
                    ? unreadable(file + " is larger than 1 MB, the limit for a configuration")
                    : new FileContent(bytes, Optional.empty());
        } catch (NoSuchFileException e) {
            return unreadable(
                    file + " doesn't exist. Run `sluice init` in your repository, or name a file with --config.");
        } catch (IOException e) {
            return unreadable("can't read " + file + ": " + e);
        }
    }

    private static FileContent unreadable(String fault) {
        return new FileContent(new byte[0], Optional.of(fault));
    }

    /** Throws {@link UsageException} if the file couldn't be read. */
    byte[] bytes() {
        if (fault.isPresent()) {
            throw new UsageException(fault.get());
        }
        return bytes;
    }

    boolean isStartOf(FileContent other) {
        return Arrays.mismatch(bytes, other.bytes) == bytes.length;
    }

    boolean endsALine() {
        return bytes.length > 0 && (bytes[bytes.length - 1] == '\n' || bytes[bytes.length - 1] == '\r');
    }

    FileContent followedBy(char letter) {
        byte[] longer = Arrays.copyOf(bytes, bytes.length + 1);
        longer[bytes.length] = (byte) letter;
        return new FileContent(longer, fault);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileContent that && Arrays.equals(bytes, that.bytes) && fault.equals(that.fault);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
