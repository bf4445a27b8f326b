package dev.sluice.port;

import dev.sluice.port.internal.ValueStyle;
import java.nio.file.Path;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.immutables.value.Value;

/** What an agent is given. */
@Value.Immutable
@ValueStyle
public abstract class Assignment {
    Assignment() {}

    public static Builder builder() {
        return new Builder();
    }

    public abstract Stage stage();

    /** The ticket's key. */
    public abstract String ticket();

    public abstract String prompt();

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
