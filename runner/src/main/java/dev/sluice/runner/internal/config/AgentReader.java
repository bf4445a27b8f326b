package dev.sluice.runner.internal.config;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.Project;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a project's {@code agent} and {@code hooks}. */
final class AgentReader {
    private static final Pattern SHELL_SYNTAX = Pattern.compile("[\"'\\\\|&;<>$`]");

    private AgentReader() {}

    static void agent(Setting setting, Secrets secrets, Project.Builder project) {
        project.agentProgram(program(setting, secrets, Optional.empty()));
        if (!setting.isScalar()) {
            section(setting).with("timeout", it -> project.agentTimeout(it.positiveDuration()));
        }
    }

    /** The project's agent, or else the agent of one stage. */
    private static AgentProgram program(Setting setting, Secrets secrets, Optional<Stage> stage) {
        if (setting.isScalar()) {
            return AgentProgram.of(type(setting.oneOf("claude", "codex")));
        }
        Section agent = section(setting);
        AgentProgram.Type type = type(agent.get("type")
                .map(it -> it.oneOf("claude", "codex", "acp", "command"))
                .orElse("claude"));
        List<String> command =
                agent.get("command").map(it -> command(it, secrets)).orElse(List.of());
        if (type == AgentProgram.Type.COMMAND && command.isEmpty()) {
            throw agent.mistake("of type command needs `command`, as in [./agent.sh]");
        }
        if (type == AgentProgram.Type.ACP && command.isEmpty()) {
            throw agent.mistake("of type acp needs `command`, as in [gemini, --acp]");
        }
        AgentProgram.Builder program = AgentProgram.builder().type(type).command(command);
        agent.with("env", it -> program.env(secrets.variableNames(it)));
        agent.with("args", it -> program.args(byStage(it, stage, args -> words(args, secrets))));
        agent.with("extraArgs", it -> program.extraArgs(byStage(it, stage, args -> words(args, secrets))));
        agent.with("models", it -> program.models(byStage(it, stage, secrets::argument)));
        agent.with("stallTimeout", it -> program.stallTimeout(it.positiveDuration()));
        agent.with("effort", it -> {
            program.effort(byStage(it, stage, word -> secrets.argument(word).toLowerCase(Locale.ROOT)));
            it.checked(program::build);
        });
        agent.with("stages", it -> {
            if (stage.isPresent()) {
                throw it.mistake("can't be nested. Give each stage its agent in the outer `stages`.");
            }
            byStage(it, Function.identity())
                    .forEach((own, other) -> program.putStages(own, program(other, secrets, Optional.of(own))));
            it.checked(program::build);
        });
        if (stage.isPresent()) {
            agent.with("timeout", it -> program.timeout(it.positiveDuration()));
        }
        return program.build();
    }

    private static Section section(Setting agent) {
        return agent.section(
                "type", "command", "timeout", "stallTimeout", "env", "args", "extraArgs", "models", "effort", "stages");
    }

    /** The agent of one stage needn't name that stage again. */
    private static <T> Map<Stage, T> byStage(Setting setting, Optional<Stage> own, Function<Setting, T> read) {
        return own.isPresent() && !setting.isMapping()
                ? Map.of(own.get(), read.apply(setting))
                : byStage(setting, read);
    }

    private static AgentProgram.Type type(String word) {
        return AgentProgram.Type.valueOf(word.toUpperCase(Locale.ROOT));
    }

    static Hooks hooks(Setting setting, Secrets secrets) {
        Section section = setting.section("afterCreate", "beforeRun", "afterRun", "beforeRemove", "env", "timeout");
        Hooks.Builder hooks = Hooks.builder();
        section.with("afterCreate", it -> hooks.afterCreate(secrets.argument(it)));
        section.with("beforeRun", it -> hooks.beforeRun(secrets.argument(it)));
        section.with("afterRun", it -> hooks.afterRun(secrets.argument(it)));
        section.with("beforeRemove", it -> hooks.beforeRemove(secrets.argument(it)));
        section.with("env", it -> hooks.env(secrets.variableNames(it)));
        section.with("timeout", it -> hooks.timeout(it.positiveDuration()));
        return hooks.build();
    }

    private static <T> Map<Stage, T> byStage(Setting setting, Function<Setting, T> read) {
        Section section =
                setting.section(Stream.of(Stage.values()).map(Names::key).toArray(String[]::new));
        Map<Stage, T> values = new EnumMap<>(Stage.class);
        for (Stage stage : Stage.values()) {
            section.with(Names.key(stage), it -> values.put(stage, read.apply(it)));
        }
        return values;
    }

    /** The command runs in a worktree, so the files that it names beside the configuration are made absolute. */
    private static List<String> command(Setting setting, Secrets secrets) {
        List<String> words = new ArrayList<>(words(setting, secrets));
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            try {
                Path file = setting.resolve(word);
                if (i == 0 ? word.contains("/") : Files.isRegularFile(file)) {
                    words.set(i, file.toString());
                }
            } catch (InvalidPathException notAFile) {
                // An ordinary argument.
            }
        }
        return words;
    }

    /** A list of arguments, or a line of them that needs no shell to split. */
    private static List<String> words(Setting setting, Secrets secrets) {
        if (!setting.isScalar()) {
            return setting.items().stream().map(secrets::argument).toList();
        }
        String line = secrets.argument(setting);
        if (SHELL_SYNTAX.matcher(line).find()) {
            throw setting.mistake("isn't run by a shell. Write it as a list, such as [sh, -c, 'your command'].");
        }
        return List.of(line.split("\\s+", -1));
    }
}
