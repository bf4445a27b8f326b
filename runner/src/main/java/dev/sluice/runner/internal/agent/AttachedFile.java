package dev.sluice.runner.internal.agent;

import dev.sluice.port.Attachment;
import java.nio.file.Files;
import java.nio.file.Path;

/** What an agent is told about one of its ticket's attachments. */
public sealed interface AttachedFile {
    /** The folder that holds a job's files and nothing else, without links, as the programs match it against their rules. */
    static Path folderIn(Path job) {
        return (Files.exists(job) ? Folders.real(job) : job).resolve("attachments");
    }

    record Given(Attachment attachment, Path path) implements AttachedFile {}

    /** The reason completes "it was left out, because". */
    record Withheld(Attachment attachment, String reason) implements AttachedFile {}
}
