package dev.sluice.runner.internal.job;

import dev.sluice.port.Attachment;
import java.nio.ByteBuffer;

/** What came of fetching one of a ticket's attachments. */
public sealed interface Download {
    Attachment attachment();

    record Fetched(Attachment attachment, ByteBuffer content) implements Download {}

    /** The reason completes "it was left out, because". */
    record LeftOut(Attachment attachment, String reason) implements Download {}
}
