package dev.sluice.runner;

import dev.sluice.port.Agent;
import dev.sluice.port.Board;
import dev.sluice.port.Chat;
import dev.sluice.port.Forge;
import dev.sluice.port.MergeGate;
import dev.sluice.port.Stage;
import dev.sluice.port.internal.ValueStyle;
import dev.sluice.runner.internal.glob.ProtectedPaths;
import dev.sluice.runner.internal.rules.BranchPrefix;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.WorkflowProvider;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.immutables.value.Value;

/**
 * One repository, with the board that feeds it and the agent that works on it. Only the name and repo are required. A
 * setting that is out of range, or that belongs to another workflow, makes {@code build()} throw {@link UsageException}.
 */
@Value.Immutable
@ValueStyle
public abstract class Project {
    static final List<String> USUAL_LESSON_PATHS = List.of("CLAUDE.md", "AGENTS.md");

    Project() {}

    public static Builder builder() {
        return new Builder();
    }

    /** Names the project's folders and rows in the state folder, so renaming it starts afresh. */
    public abstract String name();

    /** Anything that git clones. Sluice works in a clone of its own. */
    @Value.Redacted
    public abstract String repo();

    /** The branch to merge into. By default, the repository's default branch. */
    public abstract Optional<String> base();

    /**
     * What the branches of new tickets start with, such as {@code feat/} or {@code feat-}. One that ends in a letter or a
     * digit gets a slash. A ticket that has had a job keeps its branch, and so does a card whose board names its own.
     */
    @Value.Default
    public String branchPrefix() {
        return BranchPrefix.USUAL.text();
    }

    /** The conventional type, such as {@code chore}, for a ticket whose title has none. By default it gets none. */
    public abstract Optional<String> commitType();

    /** A disabled project is neither polled nor worked on, but its tickets can still be looked at. */
    @Value.Default
    public boolean enabled() {
        return true;
    }

    /** A {@link WorkflowType}, or a workflow of your own. */
    @Value.Default
    public WorkflowProvider workflow() {
        return WorkflowType.PIPELINE;
    }

    /** What {@link #workflow()} declares for this project's policy, board, lenses and {@link #verify()}. */
    @Value.Lazy
    public Workflow<?, ?> declaredWorkflow() {
        return ProjectCheck.declare(this);
    }

    /** How many tickets are worked on at once. */
    @Value.Default
    public int slots() {
        return 2;
    }

    /** By default, the local board. */
    public abstract Optional<Board> board();

    /** By default, the local forge. */
    public abstract Optional<Forge> forge();

    /** Where alerts go, besides the log and the listeners. */
    public abstract List<Chat> chats();

    /** Values to keep from agents and out of all that is written, besides those that the services list themselves. */
    @Value.Redacted
    public abstract Set<String> secrets();

    /** Who may approve in a comment, in any letter case: GitHub or Gitea logins, and the e-mail addresses or ids of Linear's users. */
    public abstract List<String> operators();

    /** The board's names for the columns that it doesn't call by their usual names. */
    public abstract Map<Column, String> statuses();

    /** An agent in the host's process, used in place of {@link #agentProgram()}. */
    public abstract Optional<Agent> agent();

    @Value.Default
    public AgentProgram agentProgram() {
        return AgentProgram.of(AgentProgram.Type.CLAUDE);
    }

    /** How long one job may run, unless its program has a time-out of its own. */
    @Value.Default
    public Duration agentTimeout() {
        return Duration.ofHours(1);
    }

    /** By stage, a Mustache template to use in place of the built-in prompt. It is read again for each job. */
    public abstract Map<Stage, Path> prompts();

    /** By name, a template to use in place of the prompt of one of the workflow's own tasks. */
    public abstract Map<String, Path> taskPrompts();

    /** Reviews beyond the built-in ones, in the order that they run: each one's name, and what it looks for as a template. */
    public abstract Map<String, Path> lenses();

    @Value.Default
    public Policy policy() {
        return Policy.defaults();
    }

    /** Globs for further paths that an agent's change may not touch. One that starts with {@code !} exempts. */
    public abstract List<String> protectedPaths();

    /** The built-in globs, then {@link #protectedPaths()}. For any path, the last that matches decides. */
    public final List<String> allProtectedPaths() {
        return ProtectedPaths.with(protectedPaths());
    }

    @Value.Default
    public Hooks hooks() {
        return Hooks.builder().build();
    }

    /** What agents, hooks and the project's commands may reach. An {@link #agent()} is the host's own code, and isn't confined. */
    @Value.Default
    public Sandbox sandbox() {
        return Sandbox.builder().build();
    }

    /** For the local forge: a shell command that stands for CI. It runs in a checkout of each pull request's head. */
    public abstract Optional<String> checkCommand();

    /** Lifecycle: a shell command that must pass, in the hooks' environment, before a ticket leaves Ready. */
    public abstract Optional<String> preflight();

    /** The folder of the project's configuration, where the preflight runs. By default, this process's. */
    public abstract Optional<Path> folder();

    /** Lifecycle: how a deploy is verified. Without it, a merged ticket is Done at once. */
    public abstract Optional<Verify> verify();

    /** Lifecycle: globs for the only paths that the {@code lessons} stage may change. */
    @Value.Default
    public List<String> lessonPaths() {
        return USUAL_LESSON_PATHS;
    }

    /** Lifecycle: the folder for run notes. By default, {@code notes} in the state folder. */
    public abstract Optional<Path> notes();

    /** Lifecycle: the host's own conditions for merging. */
    public abstract List<MergeGate> mergeGates();

    public final Builder toBuilder() {
        return builder().from(this);
    }

    @Value.Check
    void check() {
        ProjectCheck.check(this);
    }

    /** Builds a project. */
    public static final class Builder extends ImmutableProject.Builder {
        Builder() {}
    }
}
