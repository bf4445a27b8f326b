package dev.sluice.runner.internal.wire;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Diagnosis;
import java.util.List;

/** How a {@link WorkerStep} ended. It is stored in Temporal's history, so the worker takes its secrets out of any text. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
@JsonSubTypes({
    @JsonSubTypes.Type(StepReply.Done.class),
    @JsonSubTypes.Type(StepReply.Holding.class),
    @JsonSubTypes.Type(StepReply.Findings.class),
    @JsonSubTypes.Type(StepReply.Refused.class),
    @JsonSubTypes.Type(StepReply.Failed.class)
})
public sealed interface StepReply {
    record Done() implements StepReply {}

    /** Commits that the worker's clone has. */
    record Holding(List<String> commits) implements StepReply {}

    record Findings(List<Diagnosis> all) implements StepReply {}

    /** Nothing is wrong with the worker, but it doesn't take this now. */
    record Refused(String reason) implements StepReply {}

    record Failed(ServiceException.Kind kind, String reason) implements StepReply {}
}
