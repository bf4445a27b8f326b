package dev.sluice.runner;

import dev.sluice.port.Forge;
import dev.sluice.port.Stage;
import dev.sluice.runner.internal.glob.Globs;
import dev.sluice.runner.internal.rules.BranchPrefix;
import dev.sluice.runner.internal.rules.Rule;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.internal.Providers;
import dev.sluice.workflow.internal.Titles;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a project must be, whether it is read from a file or built in code. */
final class ProjectCheck {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}._-]{0,63}");
    private static final Rule<String> OPERATOR = new Rule<>(
            "one GitHub or Gitea login, or one Linear user's e-mail address or id, as in [octocat, ada@example.com]",
            Pattern.compile("\\s*@?[^\\s@,;<>/\\p{Cntrl}]{1,254}(@[^\\s@,;<>/\\p{Cntrl}]{1,254})?\\s*")
                    .asMatchPredicate());
    private static final Rule<String> COMMIT_TYPE = new Rule<>(
            "one of " + String.join(", ", Titles.TYPES),
            type -> Titles.TYPES.contains(type.strip().toLowerCase(Locale.ROOT)));
    private static final Policy DEFAULTS = Policy.defaults();

    private final Project project;
    private final Policy policy;

    private ProjectCheck(Project project) {
        this.project = project;
        this.policy = project.policy();
    }

    /** Throws a {@link UsageException} for the first mistake. */
    static void check(Project project) {
        ProjectCheck check = new ProjectCheck(project);
        check.basics();
        check.conventions();
        check.ownWorkflow();
        check.merging();
        check.columns();
        check.limits();
        check.budget();
        check.templates();
        check.settingsOfOneWorkflow();
    }

    static Workflow<?, ?> declare(Project project) {
        Policy policy = project.policy().toBuilder()
                .localBoard(project.board().isEmpty())
                .lenses(project.lenses().keySet())
                .watchDeploys(project.verify().isPresent())
                .build();
        try {
            Workflow<?, ?> workflow = Providers.declare(project.workflow(), policy);
            Objects.requireNonNull(workflow.machine(), "its machine is null");
            return workflow;
        } catch (RuntimeException | LinkageError | AssertionError e) {
            throw new UsageException("the workflow of project " + project.name() + " can't be declared: " + e, e);
        }
    }

    private void basics() {
        if (!NAME.matcher(project.name()).matches()) {
            throw new UsageException("a project's name is up to 64 letters, digits, dots, dashes and underscores, not '"
                    + project.name() + "'");
        }
        Require.that(its("the repo"), project.repo(), Rule.TEXT);
        project.base().ifPresent(base -> Require.that(its("the base"), base, Rule.TEXT));
        project.checkCommand().ifPresent(command -> Require.command(its("the check command"), command));
        project.preflight().ifPresent(command -> Require.command(its("the preflight"), command));
        if (project.checkCommand().isPresent() && project.forge().isPresent()) {
            throw new UsageException(
                    "only the local forge runs a check command, and project " + project.name() + " has another");
        }
        Require.each(its("each operator"), project.operators(), OPERATOR);
        globs("protected", project.protectedPaths());
        globs("lesson", project.lessonPaths());
        Require.that(its("labelPrefix"), policy.labelPrefix(), Rule.TEXT);
        Require.each(its("each required check"), policy.requiredChecks().orElse(List.of()), Rule.TEXT);
    }

    private void conventions() {
        String setting = its("the branchPrefix");
        Require.that(setting, project.branchPrefix(), BranchPrefix.WELL_FORMED);
        Require.that(setting, project.branchPrefix(), BranchPrefix.UNRESERVED);
        String prefix = BranchPrefix.of(project.branchPrefix()).text();
        project.base()
                .map(String::strip)
                .filter(base -> prefix.startsWith(base + "/") && !prefix.equals(BranchPrefix.USUAL.text()))
                .ifPresent(base -> {
                    throw Require.refusal(
                            setting,
                            "can't start with " + base + "/, because git keeps no branch under the base's name");
                });
        project.commitType().ifPresent(type -> Require.that(its("the commitType"), type, COMMIT_TYPE));
    }

    private void globs(String kind, List<String> globs) {
        Require.each(its("each " + kind + " path"), globs, Rule.TEXT);
        try {
            Globs unused = new Globs(globs);
        } catch (IllegalArgumentException e) {
            throw new UsageException("among the " + its(kind + " paths") + ", " + e.getMessage(), e);
        }
    }

    /** A bundled workflow is known to be sound, and declaring it for each copy of a project would slow every command. */
    private void ownWorkflow() {
        if (project.workflow() instanceof WorkflowType) {
            return;
        }
        Workflow<?, ?> workflow = project.declaredWorkflow();
        String setting = its("the workflow '" + workflowName() + "'");
        if (WorkflowType.named(workflowName()).isPresent()) {
            throw Require.refusal(setting, "has the name of a bundled workflow. Give it one of its own.");
        }
        List<Column> columns = workflow.columns();
        if (!columns.contains(workflow.startColumn())
                || !columns.contains(Column.DONE)
                || columns.contains(Column.UNMAPPED)) {
            throw Require.refusal(
                    setting,
                    "has the columns " + columns + ". It needs its start column, " + workflow.startColumn()
                            + ", and DONE, and can't have UNMAPPED.");
        }
    }

    private void merging() {
        if (project.workflow() == WorkflowType.LIFECYCLE
                && project.forge().filter(ProjectCheck::lacksMerging).isPresent()) {
            throw Require.refusal(
                    its("the forge"),
                    "can't merge, so the lifecycle could finish no ticket. Use the pipeline, in which a person merges, or implement Forge.merge.");
        }
    }

    /** The port's own methods only refuse. */
    private static boolean lacksMerging(Forge forge) {
        return Stream.of(forge.getClass().getMethods())
                .filter(method -> Set.of("merge", "enqueue").contains(method.getName()))
                .allMatch(method -> method.getDeclaringClass() == Forge.class);
    }

    /** A name that is used twice is refused once the board's own names can be listed. */
    private void columns() {
        project.statuses().forEach((column, name) -> {
            String setting = "the status " + column.name();
            Require.that(its(setting), name, Rule.TEXT);
            if (column == Column.UNMAPPED) {
                throw Require.refusal(its(setting), "stands for every other column, and takes no name");
            }
            List<Column> own = project.declaredWorkflow().columns();
            if (!own.contains(column)) {
                throw Require.refusal(
                        its(setting), "is no column of the " + workflowName() + " workflow, which has " + own);
            }
        });
    }

    /** A template that no job would use is refused, since its owner relies on it. */
    private void templates() {
        try {
            project.lenses().keySet().forEach(Task::lens);
        } catch (IllegalArgumentException e) {
            throw new UsageException("among the " + its("lenses") + ", " + e.getMessage(), e);
        }
        if (!project.lenses().isEmpty() && !project.declaredWorkflow().stages().contains(Stage.REVIEW)) {
            throw new UsageException("project " + project.name() + " has lenses, but its workflow reviews nothing");
        }
        for (String name : project.taskPrompts().keySet()) {
            if (project.declaredWorkflow().tasks().stream()
                    .noneMatch(
                            task -> task.name().equals(name) && !task.prompt().isEmpty())) {
                throw new UsageException("the " + its("workflow") + " has no task of its own named '" + name + "'");
            }
        }
    }

    private void limits() {
        Require.that(its("slots"), (long) project.slots(), Rule.COUNT);
        Require.that(its("the agent timeout"), project.agentTimeout(), Rule.TIME);
        Require.that(its("maxDefers"), (long) policy.maxDefers(), Rule.COUNT);
        Require.that(its("checksTimeout"), policy.checksTimeout(), Rule.TIME);
        policy.maxChangedLines().ifPresent(lines -> Require.that(its("maxChangedLines"), (long) lines, Rule.COUNT));
        Stream.of(
                        policy.rateLimitDelays(),
                        policy.schemaInvalidDelays(),
                        policy.timeoutDelays(),
                        policy.networkDelays())
                .forEach(delays -> Require.each(its("each retry delay"), delays, Rule.DELAY));
    }

    private void budget() {
        Budget budget = policy.budget();
        budget.tokensPerTicket().ifPresent(cap -> Require.that(its("tokensPerTicket"), cap, Rule.COUNT));
        budget.tokensPerDay().ifPresent(cap -> Require.that(its("tokensPerDay"), cap, Rule.COUNT));
        budget.usdPerTicket().ifPresent(cap -> Require.that(its("usdPerTicket"), cap, Rule.DOLLARS));
        budget.usdPerDay().ifPresent(cap -> Require.that(its("usdPerDay"), cap, Rule.DOLLARS));
        if (project.agent().isEmpty()
                && Stream.of(Stage.values())
                        .anyMatch(
                                stage -> project.agentProgram().forStage(stage).type() == AgentProgram.Type.CODEX)
                && (budget.usdPerTicket().isPresent() || budget.usdPerDay().isPresent())) {
            throw new UsageException("a budget in dollars would not cap codex, which reports no dollars."
                    + " Use tokensPerTicket or tokensPerDay.");
        }
    }

    /** Any other workflow would ignore a setting that its owner relies on. One at its default does no harm. */
    private void settingsOfOneWorkflow() {
        only(WorkflowType.PIPELINE, "obeyHumanMoves", isSet(Policy::obeyHumanMoves));
        WorkflowType lifecycle = WorkflowType.LIFECYCLE;
        only(lifecycle, "labelPrefix", isSet(Policy::labelPrefix));
        only(lifecycle, "maxDefers", isSet(Policy::maxDefers));
        only(lifecycle, "requiredChecks", isSet(Policy::requiredChecks));
        only(lifecycle, "waitForDeploy", isSet(Policy::waitForDeploy));
        only(lifecycle, "maxChangedLines", isSet(Policy::maxChangedLines));
        only(lifecycle, "preflight", project.preflight().isPresent());
        only(lifecycle, "verify", project.verify().isPresent());
        only(lifecycle, "lessonPaths", !project.lessonPaths().equals(Project.USUAL_LESSON_PATHS));
        only(lifecycle, "notes", project.notes().isPresent());
        only(lifecycle, "a merge gate", !project.mergeGates().isEmpty());
    }

    private boolean isSet(Function<Policy, ?> setting) {
        return !setting.apply(policy).equals(setting.apply(DEFAULTS));
    }

    private void only(WorkflowType owner, String setting, boolean isSet) {
        if (isSet && project.workflow() != owner) {
            throw Require.refusal(
                    "in project " + project.name() + ", " + setting,
                    "belongs to the %s workflow, but this project runs the %s workflow. Remove it, or set `workflow: %s`."
                            .formatted(owner.workflowName(), workflowName(), owner.workflowName()));
        }
    }

    private String its(String setting) {
        return setting + " of project " + project.name();
    }

    private String workflowName() {
        return project.declaredWorkflow().machine().name();
    }
}
