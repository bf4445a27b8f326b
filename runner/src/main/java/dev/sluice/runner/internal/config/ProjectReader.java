package dev.sluice.runner.internal.config;

import dev.sluice.runner.Project;
import dev.sluice.runner.internal.rules.BranchPrefix;
import dev.sluice.runner.internal.rules.Rule;
import dev.sluice.runner.internal.rules.Scopes;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the entries of {@code projects}. */
final class ProjectReader {
    /** As git sees it: a URL, or {@code host:path} with no slash before the colon. */
    private static final Pattern REMOTE = Pattern.compile("[^/]+:.*");

    /** The keys of a project, apart from its chats. */
    static final List<String> KEYS = List.of(
            "enabled",
            "workflow",
            "repo",
            "base",
            "branchPrefix",
            "commitType",
            "operators",
            "workers",
            "board",
            "forge",
            "statuses",
            "agent",
            "prompts",
            "hooks",
            "sandbox",
            "retry",
            "review",
            "budget",
            "protectedPaths",
            "humanMoves",
            "labelPrefix",
            "maxDefers",
            "preflight",
            "checks",
            "gates",
            "verify",
            "notes",
            "lessonPaths");

    private final Path state;
    private final Plugins plugins;
    private final Secrets secrets;
    private final Scopes scopes = new Scopes();

    ProjectReader(Path state, Plugins plugins, Secrets secrets) {
        this.plugins = plugins;
        this.state = state;
        this.secrets = secrets;
    }

    Project read(Setting setting, boolean callsServices) {
        if (setting.name().equalsIgnoreCase("repo") && setting.isScalar()) {
            throw setting.mistake("must be indented under a project's name, as in `projects: {shop: {repo: .}}`");
        }
        Section section = setting.section(
                Stream.concat(KEYS.stream(), plugins.chats.keySet().stream()).toList());
        Project.Builder builder = basics(setting, section).folder(setting.folder());
        Project plain = setting.checked(builder::build);
        builder.policy(PolicyReader.read(section));
        section.with("budget", it -> it.checked(builder::build));
        boolean working = callsServices && plain.enabled();
        Project withoutServices = WorkflowReader.read(section, secrets, state, builder.build());
        Project whole = new ServiceReader(section, withoutServices, plugins, scopes, secrets, working).read();
        return TemplateReader.read(section, whole, working);
    }

    private Project.Builder basics(Setting setting, Section section) {
        Project.Builder project = Project.builder().name(setting.name()).repo(repo(section.require("repo")));
        setting.checked(project::build);
        section.with("enabled", it -> project.enabled(it.flag()));
        section.with("workflow", it -> workflow(it, project));
        section.with("base", it -> project.base(it.text()));
        section.withEvenIfEmpty("branchPrefix", it -> branchPrefix(it, project));
        section.with("commitType", it -> it.checked(project.commitType(it.text())::build));
        section.with("operators", it -> it.checked(project.operators(it.texts())::build));
        section.with(
                "workers", it -> it.section("slots").with("slots", slots -> project.slots(slots.integer(Rule.COUNT))));
        section.with("agent", it -> AgentReader.agent(it, secrets, project));
        section.with("hooks", it -> project.hooks(AgentReader.hooks(it, secrets)));
        section.with("sandbox", it -> project.sandbox(SandboxReader.read(it)));
        section.with("protectedPaths", it -> it.checked(project.protectedPaths(it.texts())::build));
        return project;
    }

    private void workflow(Setting name, Project.Builder project) {
        project.workflow(plugins.workflow(name.text()).orElseThrow(() -> name.expected(plugins.workflowChoices())));
        name.checked(project::build);
    }

    private static void branchPrefix(Setting prefix, Project.Builder project) {
        if (prefix.isBlank()) {
            throw prefix.mistake("can't be empty, since a key alone may be the name of any branch. Leave it out for "
                    + BranchPrefix.USUAL.text());
        }
        prefix.checked(project.branchPrefix(prefix.text())::build);
    }

    private static String repo(Setting repo) {
        return REMOTE.matcher(repo.text()).matches() ? repo.text() : repo.path().toString();
    }
}
