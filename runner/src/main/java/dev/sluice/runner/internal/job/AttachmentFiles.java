package dev.sluice.runner.internal.job;

import dev.sluice.port.Attachment;
import dev.sluice.runner.internal.agent.AttachedFile;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps a ticket's attachments in a job's folder, which is outside the worktree and so in no commit. */
final class AttachmentFiles {
    private final Path folder;

    AttachmentFiles(JobFolder job) {
        this.folder = AttachedFile.folderIn(job.path());
    }

    /** Replaces whatever a start that crashed has left, since the ticket may have changed meanwhile. */
    List<AttachedFile> write(List<Download> downloads, KnownSecrets secrets) {
        delete();
        return IntStream.range(0, downloads.size())
                .mapToObj(i -> write(i + 1, withoutSecrets(downloads.get(i), secrets), secrets))
                .toList();
    }

    /** A file from which a secret can't be taken is left out. */
    static Download withoutSecrets(Download download, KnownSecrets secrets) {
        if (!(download instanceof Download.Fetched fetched)) {
            return download;
        }
        byte[] bytes = bytes(fetched);
        try {
            return new Download.Fetched(
                    fetched.attachment(), ByteBuffer.wrap(new FileRedactor(secrets).redact(bytes, FileKind.of(bytes))));
        } catch (FileRedactor.Unfit e) {
            return new Download.LeftOut(fetched.attachment(), e.reason());
        }
    }

    /** What the prompt names, even if an earlier start wrote it. */
    List<Path> paths() {
        return Disk.children(folder).stream().sorted().toList();
    }

    void delete() {
        Disk.delete(folder);
    }

    private AttachedFile write(int number, Download download, KnownSecrets secrets) {
        Attachment attachment = download.attachment();
        if (download instanceof Download.LeftOut leftOut) {
            return new AttachedFile.Withheld(attachment, leftOut.reason());
        }
        byte[] bytes = bytes((Download.Fetched) download);
        Path file = folder.resolve(AttachmentNames.of(
                number, secrets.redact(attachment.name()), secrets.redact(attachment.url()), FileKind.of(bytes)));
        Disk.replace(file, bytes);
        return new AttachedFile.Given(attachment, file);
    }

    private static byte[] bytes(Download.Fetched download) {
        ByteBuffer buffer = download.content().duplicate();
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }
}
