package dev.sluice.runner.internal.job;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.log.RawCopy;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.secret.RedactingStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the known secrets out of what an ended job and its hooks printed and answered, which is kept for weeks. */
public final class Scrubber {
    private static final Logger LOG = LoggerFactory.getLogger(Scrubber.class);

    /** More than an answer may hold, so that one which is cut to this is still refused. */
    private static final int KEPT_OF_AN_ANSWER = 2 << 20;

    private Scrubber() {}

    /** Rewrites the folder's files, and those of the folders directly in it. Returns false if one may still hold a secret. */
    public static boolean scrub(Path folder, KnownSecrets secrets) {
        return secrets.all().isEmpty()
                || Disk.children(folder).stream()
                        .flatMap(child -> Stream.concat(Stream.of(child), Disk.children(child).stream()))
                        .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                        .map(file -> rewrite(file, secrets))
                        .reduce(true, Boolean::logicalAnd);
    }

    /** A failure needn't hold the job's result up, since whatever shows these files on this machine redacts them again. */
    private static boolean rewrite(Path file, KnownSecrets secrets) {
        Path draft = file.resolveSibling(file.getFileName() + ".scrubbed");
        try {
            cutRefusedAnswer(file, draft);
            if (copy(file, OutputStream.nullOutputStream(), secrets)) {
                Files.deleteIfExists(draft);
                try (OutputStream out = Files.newOutputStream(draft)) {
                    copy(file, out, secrets);
                }
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            }
            return true;
        } catch (IOException e) {
            LOG.warn("{} may still hold a secret: {}", file, e.toString());
            return false;
        }
    }

    /** Output is capped as it is printed, but a command's answer can be of any size, and searching gigabytes takes minutes. */
    private static void cutRefusedAnswer(Path file, Path draft) throws IOException {
        if (file.endsWith("answer.json") && Files.size(file) > 2L * KEPT_OF_AN_ANSWER) {
            Files.deleteIfExists(draft);
            try (InputStream in = Files.newInputStream(file);
                    OutputStream out = Files.newOutputStream(draft)) {
                out.write(in.readNBytes(KEPT_OF_AN_ANSWER));
                out.write(KnownSecrets.CUT.getBytes(StandardCharsets.UTF_8));
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Returns whether the file holds a secret. */
    private static boolean copy(Path file, OutputStream out, KnownSecrets secrets) throws IOException {
        if (file.endsWith("stdout") || file.endsWith("stderr")) {
            // A command that reads these may not know the secrets, and would put together those that are split.
            return RawCopy.of(file, out, secrets);
        }
        RedactingStream safe = new RedactingStream(out, secrets);
        Files.copy(file, safe);
        safe.drain();
        return safe.hasRedacted();
    }
}
