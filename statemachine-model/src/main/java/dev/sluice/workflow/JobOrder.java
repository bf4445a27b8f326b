package dev.sluice.workflow;

import dev.sluice.port.Check;
import dev.sluice.port.Finding;
import dev.sluice.port.Lens;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.port.internal.ValueStyle;
import java.util.List;
import java.util.Locale;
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

    /** The built-in stage, or the one that the {@link #task()} is like. */
    public abstract Stage stage();

    /** The workflow's own task, or the project's lens. A built-in stage has none. */
    public abstract Optional<Task> task();

    public abstract Brief brief();

    /** What happened before that the agent should know, such as why the last attempt failed. */
    public abstract Optional<String> history();

    /** Whether the check before a push sent the change back. The {@link #history()} then names the files. */
    @Value.Default
    public boolean sentBack() {
        return false;
    }

    /** What the last review found. For {@link Stage#REFUTE}, the one finding to examine. */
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

    /** What the {@link Stage#PLAN} stage wrote. */
    public abstract Optional<String> plan();

    /** What this review looks for. Without a lens it looks for everything. */
    public abstract Optional<Lens> lens();

    /** What people have asked for: operators' replies, and requests for changes. */
    public abstract List<String> guidance();

    /** The open pull request that this job reworks. Its unresolved threads and failing output, the merge queue's too, join the prompt. */
    public abstract Optional<PullRequest> reworks();

    /** Whether the job's answer tells only of a rework, and so doesn't replace the pull request's description. */
    @Value.Default
    public boolean amends() {
        return false;
    }

    /** Whether the base is merged into the branch first, with any conflicts left for the agent. */
    @Value.Default
    public boolean mergesBase() {
        return false;
    }

    /** For {@link Stage#WATCH}: the commit that must be live. */
    public abstract Optional<String> mergeCommit();

    /** For {@link Stage#WATCH}: whether the verify command is repeated with no agent, because the budget is spent. */
    @Value.Default
    public boolean withoutAgent() {
        return false;
    }

    /** For the stages that judge a change: what its author said it had done. */
    public abstract Optional<String> summary();

    /** For the stages that judge a change: CI's checks on its commit. There are none before the pull request opens. */
    public abstract List<Check> checks();

    /** What people see the job called: its task's name, or else its stage's. */
    public final String name() {
        return task().map(Task::name).orElse(stage().key());
    }

    /** What this review looks for, by name: the project's lens, or a built-in one in lower case. */
    public final Optional<String> lensName() {
        return task().isPresent()
                ? task().filter(Task::fromLens).map(Task::name)
                : lens().map(lens -> lens.name().toLowerCase(Locale.ROOT));
    }

    @Value.Check
    JobOrder normalized() {
        Task task = task().orElse(null);
        if (task != null && task.like() != stage()) {
            throw new IllegalStateException("task '" + task.name() + "' is like " + task.like() + ", not " + stage());
        }
        return task != null && task.builtIn()
                ? builder().from(this).task(Optional.empty()).build()
                : this;
    }

    /** Builds an order. */
    public static final class Builder extends ImmutableJobOrder.Builder {
        Builder() {}
    }
}
