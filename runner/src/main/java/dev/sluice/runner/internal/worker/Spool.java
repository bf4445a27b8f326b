package dev.sluice.runner.internal.worker;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.log.RawCopy;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.wire.Inquiry.Mark;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A copy of one stream without the worker's secrets, from which the engine extends its own. It is made only as fast as it
 * is fetched, and comes out the same after a restart.
 */
final class Spool {
    /** A copy that is this much longer than its stream has missed the cap on output, and starts again from what that kept. */
    private static final int MOST_AHEAD = 8 << 20;

    private static final int STRETCHES_AT_ONCE = 8;

    /** Bytes that take the place of all that the engine has from the offset on. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record News(long offset, byte[] bytes) {}

    private final Path stream;
    private final Path copy;
    private final KnownSecrets secrets;
    private final ByteArrayOutputStream fresh = new ByteArrayOutputStream();
    private RawCopy copier = new RawCopy(fresh);
    private long length;
    private long exhaustedAt = -1;

    Spool(Path stream, Path copy, KnownSecrets secrets) {
        this.stream = stream;
        this.copy = copy;
        this.secrets = secrets;
    }

    synchronized Optional<News> after(Mark mark, int most) {
        long size = stream.toFile().length();
        if (length > size + MOST_AHEAD) {
            copier = new RawCopy(fresh);
            length = 0;
            exhaustedAt = -1;
        }
        for (int i = 0; i < STRETCHES_AT_ONCE && size != exhaustedAt && length < mark.length() + most; i++) {
            extend(size);
        }
        if (length < mark.length() && size != exhaustedAt) {
            return Optional.empty();
        }
        boolean agrees = length >= mark.length() && Mark.in(copy, mark.length()).equals(mark);
        long offset = agrees ? mark.length() : 0;
        int count = (int) Math.min(most, length - offset);
        return agrees && count == 0
                ? Optional.empty()
                : Optional.of(new News(offset, count == 0 ? new byte[0] : Disk.readAt(copy, offset, count)));
    }

    private void extend(long size) {
        if (!Disk.io(() -> copier.copyStretch(stream, secrets))) {
            exhaustedAt = size;
        }
        if (fresh.size() > 0) {
            Disk.writeAt(copy, length, fresh.toByteArray());
            length += fresh.size();
            fresh.reset();
        }
    }
}
