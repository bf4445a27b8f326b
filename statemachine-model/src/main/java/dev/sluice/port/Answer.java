package dev.sluice.port;

import dev.sluice.port.internal.ValueStyle;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** How a job ended: with a verdict or with a failure, never both. */
@Value.Immutable
@ValueStyle
public abstract class Answer {
    Answer() {}

    public static Builder builder() {
        return new Builder();
    }

    public static Answer of(Verdict verdict) {
        return builder().verdict(verdict).build();
    }

    public static Answer failed(Failure failure, String reason) {
        return builder().failure(failure).text(reason).build();
    }

    public abstract Optional<Verdict> verdict();

    public abstract Optional<Failure> failure();

    /** The summary, plan or reason. */
    @Value.Default
    public String text() {
        return "";
    }

    public abstract List<Finding> findings();

    /** With {@link Verdict#PLANNED}: how much review the change needs. */
    @Value.Default
    public Lane lane() {
        return Lane.STANDARD;
    }

    /** With {@link Failure#RATE_LIMIT}: when the agent's quota comes back. */
    public abstract Optional<Instant> resetsAt();

    /** The tools that the agent asked for and was refused. */
    public abstract List<String> deniedTools();

    @Value.Default
    public long tokens() {
        return 0;
    }

    @Value.Default
    public double costUsd() {
        return 0;
    }

    /** The models that the call used, if the agent knows. Reports otherwise go by the configured one. */
    public abstract List<ModelUse> models();

    public final Builder toBuilder() {
        return builder().from(this);
    }

    @Value.Check
    void check() {
        if (verdict().isPresent() == failure().isPresent()) {
            throw new IllegalStateException("an answer has either a verdict or a failure");
        }
    }

    /** Builds an answer. */
    public static final class Builder extends ImmutableAnswer.Builder {
        Builder() {}
    }
}
