package dev.sluice.runner.internal.config;

import dev.sluice.runner.Project;
import dev.sluice.runner.Verify;
import dev.sluice.runner.internal.rules.Rule;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Reads the workflows' settings. The project itself refuses one that belongs to another workflow. */
final class WorkflowReader {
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
        section.with(
                "humanMoves",
                reader.policy((it, policy) ->
                        policy.obeyHumanMoves(it.oneOf("record", "obey").equals("obey"))));
        section.with("checks", reader::checks);
        section.with("gates", reader::gates);
        reader.lifecycle(state);
        return reader.project;
    }

    private void lifecycle(Path state) {
        section.with("labelPrefix", policy((it, policy) -> policy.labelPrefix(it.text())));
        section.with("maxDefers", policy((it, policy) -> policy.maxDefers(it.integer(Rule.COUNT))));
        section.with("preflight", set((it, changed) -> changed.preflight(secrets.argument(it))));
        section.with("lessonPaths", set((it, changed) -> changed.lessonPaths(it.texts())));
        section.with("verify", set((it, changed) -> changed.verify(verify(it))));
        section.with(
                "notes",
                set((it, changed) ->
                        changed.notes(Optional.of(it.path()).filter(notes -> !notes.equals(state.resolve("notes"))))));
    }

    private void checks(Setting setting) {
        Section checks = setting.section("timeout", "required");
        checks.with("timeout", policy((it, policy) -> policy.checksTimeout(it.positiveDuration())));
        checks.with("required", policy((it, policy) -> policy.requiredChecks(it.texts())));
    }

    private void gates(Setting setting) {
        Section gates = setting.section("upToDate", "waitForDeploy", "maxChangedLines");
        gates.with("upToDate", policy((it, policy) -> policy.upToDate(it.flag())));
        gates.with("waitForDeploy", policy((it, policy) -> policy.waitForDeploy(it.flag())));
        gates.with("maxChangedLines", policy((it, policy) -> policy.maxChangedLines(it.integer(Rule.COUNT))));
    }

    private Consumer<Setting> policy(BiConsumer<Setting, Policy.Builder> change) {
        return set((it, changed) -> {
            Policy.Builder policy = project.policy().toBuilder();
            change.accept(it, policy);
            changed.policy(policy.build());
        });
    }

    /** The project is built after each key, so that its own refusal gets that key's line. */
    private Consumer<Setting> set(BiConsumer<Setting, Project.Builder> change) {
        return setting -> {
            Project.Builder builder = project.toBuilder();
            change.accept(setting, builder);
            project = setting.checked(builder::build);
        };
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
                .map(type -> {
                    Setting command = keys.require("command");
                    verify.type(Verify.Type.valueOf(type.toUpperCase(Locale.ROOT)));
                    return command.checked(verify.command(secrets.argument(command))::build);
                });
    }

    /** A column goes by its key, or by the workflow's own name for it. */
    private void statuses(Setting setting) {
        Workflow<?, ?> workflow = project.declaredWorkflow();
        Map<String, Column> byKey = new LinkedHashMap<>();
        workflow.columns().forEach(column -> byKey.put(Names.key(column), column));
        for (Column column : workflow.columns()) {
            if (Names.find(workflow.columnName(column), List.copyOf(byKey.keySet()))
                    .isEmpty()) {
                byKey.put(workflow.columnName(column), column);
            }
        }
        Section statuses = setting.section(byKey.keySet().toArray(String[]::new));
        Map<Column, Setting> given = new EnumMap<>(Column.class);
        Project.Builder renamed = project.toBuilder();
        byKey.forEach((key, column) -> statuses.with(key, it -> {
            Setting earlier = given.put(column, it);
            if (earlier != null) {
                throw it.mistake("names the same column as " + earlier.place());
            }
            renamed.putStatuses(column, it.text());
        }));
        project = setting.checked(renamed::build);
        refuseDoubleUse(workflow, given);
    }

    /** Start-up would refuse it too, but could name no line. */
    private static void refuseDoubleUse(Workflow<?, ?> workflow, Map<Column, Setting> given) {
        Map<String, Column> byName = new HashMap<>();
        for (Column column : workflow.columns()) {
            String name = given.containsKey(column) ? given.get(column).text() : workflow.columnName(column);
            Column earlier = byName.put(Names.fold(name), column);
            Setting culprit = given.getOrDefault(column, given.get(earlier));
            if (earlier != null && culprit != null) {
                throw culprit.mistake("makes '%s' stand for both %s and %s. Each needs a column of its own."
                        .formatted(name, Names.key(earlier), Names.key(column)));
            }
        }
    }
}
