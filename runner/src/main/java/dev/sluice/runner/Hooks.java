package dev.sluice.runner;

import dev.sluice.port.internal.ValueStyle;
import dev.sluice.runner.internal.rules.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** Shell commands that run in a ticket's worktree. Files that they make are never committed. */
@Value.Immutable
@ValueStyle
public abstract class Hooks {
    Hooks() {}

    public static Builder builder() {
        return new Builder();
    }

    /** Runs once in a new worktree. If it fails, so does the job. */
    public abstract Optional<String> afterCreate();

    /** Runs before each agent call. If it fails, so does the job. */
    public abstract Optional<String> beforeRun();

    /** Runs after each agent call. A failure is only logged. */
    public abstract Optional<String> afterRun();

    /** Runs before a worktree is removed. A failure is only logged. */
    public abstract Optional<String> beforeRemove();

    /** The names of variables that hooks and the preflight get, beyond those of the agent's that aren't its model's keys. */
    public abstract List<String> env();

    /** How long each may run. */
    @Value.Default
    public Duration timeout() {
        return Duration.ofMinutes(10);
    }

    @Value.Check
    void check() {
        Require.that("the hooks' timeout", timeout(), Rule.TIME);
        Require.each("the hooks' env", env(), Rule.VARIABLE_NAME);
    }

    /** Builds the value. */
    public static final class Builder extends ImmutableHooks.Builder {
        Builder() {}
    }
}
