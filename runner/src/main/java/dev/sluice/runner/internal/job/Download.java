package dev.sluice.runner.internal.job;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.port.Attachment;
import java.nio.ByteBuffer;

/** What came of fetching one of a ticket's attachments. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
@JsonSubTypes({@JsonSubTypes.Type(Download.Fetched.class), @JsonSubTypes.Type(Download.LeftOut.class)})
public sealed interface Download {
    Attachment attachment();

    record Fetched(Attachment attachment, ByteBuffer content) implements Download {}

    /** The reason completes "it was left out, because". */
    record LeftOut(Attachment attachment, String reason) implements Download {}
}
