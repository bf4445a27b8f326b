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
                .mapToObj(i -> downloads.get(i) instanceof Download.LeftOut leftOut
                        ? new AttachedFile.Withheld(leftOut.attachment(), leftOut.reason())
                        : write(i + 1, (Download.Fetched) downloads.get(i), secrets))
                .toList();
    }

    /** What the prompt names, even if an earlier start wrote it. */
    List<Path> paths() {
        return Disk.children(folder).stream().sorted().toList();
    }

    void delete() {
        Disk.delete(folder);
    }

    private AttachedFile write(int number, Download.Fetched download, KnownSecrets secrets) {
        Attachment attachment = download.attachment();
        ByteBuffer buffer = download.content().duplicate();
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        FileKind kind = FileKind.of(bytes);
        try {
            byte[] safe = new FileRedactor(secrets).redact(bytes, kind);
            Path file = folder.resolve(AttachmentNames.of(
                    number, secrets.redact(attachment.name()), secrets.redact(attachment.url()), kind));
            Disk.replace(file, safe);
            return new AttachedFile.Given(attachment, file);
        } catch (FileRedactor.Unfit e) {
            return new AttachedFile.Withheld(attachment, e.reason());
        }
    }
}
