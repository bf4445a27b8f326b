package dev.sluice.port;

import dev.sluice.port.internal.ValueStyle;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.immutables.value.Value;

/** What an agent is given. An agent of type {@code command} finds the same in its environment. */
@Value.Immutable
@ValueStyle
public abstract class Assignment {
    Assignment() {}

    public static Builder builder() {
        return new Builder();
    }

    /** The built-in stage, or the one that the {@link #task()} is like. It decides which verdicts are valid. */
    public abstract Stage stage();

    /** The name of the workflow's own task, of the project's lens, or else of the stage. */
    @Value.Default
    public String task() {
        return stage().key();
    }

    /** What a review looks for: a built-in lens in lower case, or one of the project's. */
    public abstract Optional<String> lens();

    /** The ticket's key. */
    public abstract String ticket();

    /** The ticket's branch. The runner always sets it. */
    @Value.Default
    public String branch() {
        return "";
    }

    /** The branch that the work is merged into. The runner always sets it. */
    @Value.Default
    public String base() {
        return "";
    }

    /** For {@link Stage#WATCH}: the commit that should be live. */
    public abstract Optional<String> mergeCommit();

    public abstract String prompt();

    /** The ticket's images and files, which the prompt describes. They are outside the worktree, and last for this call. */
    public abstract List<Path> attachments();

    /** The JSON Schema of the stage's answer, for an agent that has a model write it. The runner always sets it. */
    @Value.Default
    public String answerSchema() {
        return "{}";
    }

    /** The model that the project names for the stage. */
    public abstract Optional<String> model();

    /** How hard the project wants that model to think. */
    public abstract Optional<String> effort();

    /** How long the agent may run, from its start. */
    @Value.Default
    public Duration timeout() {
        return Duration.ofHours(1);
    }

    /** A git worktree on the ticket's branch. Sluice commits what the agent leaves there. */
    public abstract Path worktree();

    /** A file that the agent may append its output to, for {@code sluice logs}. */
    public abstract Path log();

    /** What remains of the ticket's and the day's budget in dollars, for an agent that can cap itself. */
    public abstract OptionalDouble remainingUsd();

    public abstract OptionalLong remainingTokens();

    /** Builds an assignment. */
    public static final class Builder extends ImmutableAssignment.Builder {
        Builder() {}
    }
}
