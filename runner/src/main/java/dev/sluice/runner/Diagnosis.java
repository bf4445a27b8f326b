package dev.sluice.runner;

import dev.sluice.port.internal.ValueStyle;
import org.immutables.value.Value;

/** The result of trying one thing that a project depends on. */
@Value.Immutable
@ValueStyle
public abstract class Diagnosis {
    Diagnosis() {}

    /** How much it matters. */
    public enum Level {
        OK,
        WARNING,
        FAILURE
    }

    public static Builder builder() {
        return new Builder();
    }

    public static Diagnosis of(String project, String subject, Level level, String message) {
        return builder()
                .project(project)
                .subject(subject)
                .level(level)
                .message(message)
                .build();
    }

    public abstract String project();

    /** What was tried, such as {@code board} or {@code agent}. */
    public abstract String subject();

    public abstract Level level();

    /** What was found and, unless all is well, how to mend it. */
    public abstract String message();

    /** Builds a diagnosis. */
    public static final class Builder extends ImmutableDiagnosis.Builder {
        Builder() {}
    }
}
