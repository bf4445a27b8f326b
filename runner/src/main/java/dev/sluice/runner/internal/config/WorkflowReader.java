package dev.sluice.runner.internal.config;

import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.Verify;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.agent.ReadOnlyCommand;
import dev.sluice.runner.internal.process.Command;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Reads the settings that belong to one workflow, and explains one that was given to the other. */
final class WorkflowReader {
    private static final List<Column> PIPELINE_COLUMNS =
            List.of(Column.BACKLOG, Column.TODO, Column.IN_PROGRESS, Column.IN_REVIEW, Column.DONE);
    private static final List<Column> LIFECYCLE_COLUMNS = List.of(
            Column.READY,
            Column.PLANNING,
            Column.IN_PROGRESS,
            Column.AI_REVIEWING,
            Column.DEPLOYING,
            Column.DONE,
            Column.NEEDS_HUMAN);

    private final Section section;
    private final Secrets secrets;
    private Project project;

    private WorkflowReader(Section section, Secrets secrets, Project project) {
        this.section = section;
        this.secrets = secrets;
        this.project = project;
    }

    static Project read(Section section, Secrets secrets, Path state, Project common) {
        WorkflowReader reader = new WorkflowReader(section, secrets, common);
        section.with("statuses", reader::statuses);
        reader.policy(
                WorkflowType.PIPELINE,
                "humanMoves",
                (it, policy) -> policy.obeyHumanMoves(it.oneOf("record", "obey").equals("obey")));
        reader.lifecycle(state);
        return reader.project;
    }

    private void lifecycle(Path state) {
        WorkflowType owner = WorkflowType.LIFECYCLE;
        policy(owner, "labelPrefix", (it, policy) -> policy.labelPrefix(it.text()));
        policy(owner, "maxDefers", (it, policy) -> policy.maxDefers(it.integer(1)));
        policy(owner, "checks", WorkflowReader::checks);
        policy(owner, "gates", WorkflowReader::gates);
        set(owner, "preflight", (it, changed) -> changed.preflight(besideTheFile(it)));
        set(owner, "lessonPaths", (it, changed) -> changed.lessonPaths(it.texts()));
        set(owner, "verify", (it, changed) -> changed.verify(verify(it)));
        set(
                owner,
                "notes",
                (it, changed) ->
                        changed.notes(Optional.of(it.path()).filter(notes -> !notes.equals(state.resolve("notes")))));
    }

    private void policy(WorkflowType owner, String key, BiConsumer<Setting, Policy.Builder> change) {
        set(owner, key, (it, changed) -> {
            Policy.Builder policy = project.policy().toBuilder();
            change.accept(it, policy);
            changed.policy(policy.build());
        });
    }

    /** A key of the other workflow may stand at its default, so that a full list of the defaults is a valid file. */
    private void set(WorkflowType owner, String key, BiConsumer<Setting, Project.Builder> change) {
        section.with(key, setting -> {
            Project.Builder builder = project.toBuilder();
            change.accept(setting, builder);
            Project changed = setting.checked(builder::build);
            if (owner != project.workflow() && !changed.equals(project)) {
                throw belongsTo(owner, setting);
            }
            project = changed;
        });
    }

    private UsageException belongsTo(WorkflowType owner, Setting setting) {
        return setting.mistake(
                "belongs to the %s workflow, but this project runs the %s. Remove it, or set `workflow: %s`."
                        .formatted(Names.key(owner), Names.key(project.workflow()), Names.key(owner)));
    }

    private static void checks(Setting setting, Policy.Builder policy) {
        Section checks = setting.section("timeout", "required");
        checks.with("timeout", it -> policy.checksTimeout(it.positiveDuration()));
        checks.with("required", it -> policy.requiredChecks(it.texts()));
    }

    private static void gates(Setting setting, Policy.Builder policy) {
        Section gates = setting.section("waitForDeploy", "maxChangedLines");
        gates.with("waitForDeploy", it -> policy.waitForDeploy(it.flag()));
        gates.with("maxChangedLines", it -> policy.maxChangedLines(it.integer(1)));
    }

    private Optional<Verify> verify(Setting setting) {
        Section keys = setting.section("type", "command", "env", "timeout", "interval", "watchModel");
        if (keys.get("type").isEmpty() && keys.get("command").isPresent()) {
            throw keys.mistake("has a command, so it needs `type: command` or `type: agent`");
        }
        Verify.Builder verify = Verify.builder();
        keys.with("env", it -> verify.env(secrets.variableNames(it)));
        keys.with("timeout", it -> verify.timeout(it.positiveDuration()));
        keys.with("interval", it -> verify.interval(it.positiveDuration()));
        keys.with("watchModel", it -> verify.watchModel(secrets.argument(it)));
        return keys.get("type")
                .map(it -> it.oneOf("none", "command", "agent"))
                .filter(type -> !type.equals("none"))
                .map(type -> verify.type(Verify.Type.valueOf(type.toUpperCase(Locale.ROOT)))
                        .command(readOnly(keys.require("command")))
                        .build());
    }

    /** Relative paths start at the file, wherever cron or a service manager starts Sluice. */
    private String besideTheFile(Setting command) {
        return "cd " + Command.quote(command.folder().toString()) + " || exit\n" + secrets.argument(command);
    }

    private String readOnly(Setting command) {
        String script = secrets.argument(command);
        ReadOnlyCommand.refusal(script).ifPresent(reason -> {
            throw command.mistake(reason.replaceFirst("^verify.command ", ""));
        });
        return script;
    }

    private void statuses(Setting setting) {
        boolean pipeline = project.workflow() == WorkflowType.PIPELINE;
        List<Column> own = pipeline ? PIPELINE_COLUMNS : LIFECYCLE_COLUMNS;
        List<String> otherKeys = keys(pipeline ? LIFECYCLE_COLUMNS : PIPELINE_COLUMNS);
        for (Setting entry : setting.entries()) {
            if (Names.find(entry.name(), keys(own)).isEmpty()
                    && Names.find(entry.name(), otherKeys).isPresent()) {
                throw belongsTo(pipeline ? WorkflowType.LIFECYCLE : WorkflowType.PIPELINE, entry);
            }
        }
        Section statuses = setting.section(keys(own).toArray(String[]::new));
        Project.Builder changed = project.toBuilder();
        Map<String, String> keyByName = new HashMap<>();
        for (Column column : own) {
            Optional<Setting> given = statuses.get(Names.key(column));
            String name = given.map(Setting::text).orElse(column.label());
            String earlier = keyByName.put(Names.fold(name), Names.key(column));
            if (earlier != null) {
                throw given.orElseGet(() -> statuses.require(earlier))
                        .mistake("makes '%s' stand for both %s and %s. Each needs a column of its own."
                                .formatted(name, earlier, Names.key(column)));
            }
            given.ifPresent(it -> changed.putStatuses(column, name));
        }
        project = changed.build();
    }

    private static List<String> keys(List<Column> columns) {
        return columns.stream().map(Names::key).toList();
    }
}
