package dev.sluice.runner.internal.wire;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** The files of a {@link WorkOrder} or a {@link JobEnding}, as one zip file that travels in pieces. */
public record Parcel(Path file) {
    private static final int MEGABYTE = 1 << 20;

    /** Why this code is too much to send, as a clause. */
    public static Optional<String> excess(Map<String, Path> code, int maxTransferMb) {
        long bytes =
                code.values().stream().mapToLong(path -> path.toFile().length()).sum();
        return bytes <= (long) maxTransferMb * MEGABYTE
                ? Optional.empty()
                : Optional.of("it is %d MB, and executor.maxTransferMb lets %d MB travel for one job"
                        .formatted((bytes + MEGABYTE - 1) / MEGABYTE, maxTransferMb));
    }

    public long size() {
        return file.toFile().length();
    }

    /** Writes all or nothing. */
    public void pack(Map<String, Path> files) {
        Disk.replace(file, out -> {
            ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out));
            zip.setLevel(Deflater.BEST_SPEED);
            for (Map.Entry<String, Path> entry : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                Files.copy(entry.getValue(), zip);
            }
            zip.finish();
            zip.flush();
        });
    }

    public byte[] piece(long offset) {
        return Disk.readAt(file, offset, WorkerApi.PIECE);
    }

    /** A piece that came twice changes nothing, even if it was overtaken. */
    public void add(long offset, byte[] piece) {
        if (offset > size()) {
            throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "a piece of the parcel is missing");
        }
        if (offset + piece.length > size()) {
            Disk.writeAt(file, offset, piece);
        }
    }

    /** Makes the folder whole or not at all, even across a power cut. The parcel is then deleted, and so is a damaged one. */
    public void unpack(Path folder) {
        Path draft = folder.resolveSibling(folder.getFileName() + ".draft");
        Disk.delete(draft);
        try (ZipInputStream zip = new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path target = draft.resolve(entry.getName()).normalize();
                if (!target.startsWith(draft)) {
                    throw new ZipException("a file of the parcel lies outside it");
                }
                Disk.replace(target, zip::transferTo);
            }
            Disk.move(draft, folder);
            Disk.delete(file);
        } catch (IOException e) {
            throw dropIfDamaged(Disk.failure(e));
        } catch (ServiceException e) {
            throw dropIfDamaged(e);
        } finally {
            Disk.delete(draft);
        }
    }

    /** After any other failure, such as a full disk, sending it again wouldn't help. */
    private ServiceException dropIfDamaged(ServiceException failure) {
        if (failure.getCause() instanceof ZipException || failure.getCause() instanceof EOFException) {
            Disk.delete(file);
        }
        return failure;
    }
}
