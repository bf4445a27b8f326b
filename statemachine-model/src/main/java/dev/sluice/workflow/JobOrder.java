package dev.sluice.workflow;

import dev.sluice.port.Finding;
import dev.sluice.port.Stage;
import dev.sluice.port.internal.ValueStyle;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** One agent call that a machine wants, with everything that its prompt needs. */
@Value.Immutable
@ValueStyle
public abstract class JobOrder {
    JobOrder() {}

    public static Builder builder() {
        return new Builder();
    }

    /** Counts the ticket's jobs from 1, so that starting the same job twice can be recognised. */
    public abstract int number();

    public abstract Stage stage();

    public abstract Brief brief();

    /** What happened before that the agent should know, such as why the last attempt failed. */
    public abstract Optional<String> history();

    /** What the last review found. */
    public abstract List<Finding> findings();

    /** Whether this is the run's first job, before which a branch left by a merged pull request is discarded. */
    @Value.Default
    public boolean opensRun() {
        return false;
    }

    /** Whether the job ends without calling the agent when the branch doesn't differ from the base. */
    @Value.Default
    public boolean needsChanges() {
        return false;
    }

    /** Builds an order. */
    public static final class Builder extends ImmutableJobOrder.Builder {
        Builder() {}
    }
}
