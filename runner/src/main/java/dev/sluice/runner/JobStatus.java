package dev.sluice.runner;

import dev.sluice.port.Stage;
import dev.sluice.port.internal.ValueStyle;
import dev.sluice.workflow.Spend;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** One agent call, under way or ended. */
@Value.Immutable
@ValueStyle
public abstract class JobStatus {
    JobStatus() {}

    public static Builder builder() {
        return new Builder();
    }

    public abstract String project();

    public abstract String key();

    /** Counts the ticket's jobs from 1. */
    public abstract int number();

    /** The built-in stage, or the one that the {@link #task()} is like. */
    public abstract Stage stage();

    /** The name of the workflow's own task, of the project's lens, or else of the stage. */
    @Value.Default
    public String task() {
        return stage().key();
    }

    public abstract Instant startedAt();

    /** False as soon as the job has ended, even if no engine has collected its result yet. */
    public abstract boolean running();

    /**
     * The files that the output of the agent and its hooks goes to, named {@code stdout} and {@code stderr}. They may not
     * exist.
     */
    public abstract List<Path> logs();

    /** The worker that took it, unless it ran on the engine's machine. */
    public abstract Optional<String> worker();

    /** The JSON file that holds its answer, once its result is collected. */
    public abstract Optional<Path> answerFile();

    /** What it used, which is known once its result is collected. */
    @Value.Default
    public Spend spend() {
        return Spend.NONE;
    }

    /** Builds a status. */
    public static final class Builder extends ImmutableJobStatus.Builder {
        Builder() {}
    }
}
