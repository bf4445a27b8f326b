package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.Hooks;
import dev.sluice.runner.Project;
import dev.sluice.runner.Verify;
import java.util.LinkedHashMap;
import java.util.Map;

/** The shell commands that a project has run in its sandbox. */
public final class ShellCommands {
    static final String PREFLIGHT = "preflight";

    private ShellCommands() {}

    /** By the setting that holds each. */
    static Map<String, String> of(Project project) {
        Hooks hooks = project.hooks();
        Map<String, String> commands = new LinkedHashMap<>();
        hooks.afterCreate().ifPresent(script -> commands.put("hooks.afterCreate", script));
        hooks.beforeRun().ifPresent(script -> commands.put("hooks.beforeRun", script));
        hooks.afterRun().ifPresent(script -> commands.put("hooks.afterRun", script));
        hooks.beforeRemove().ifPresent(script -> commands.put("hooks.beforeRemove", script));
        project.checkCommand().ifPresent(script -> commands.put("checkCommand", script));
        project.preflight().ifPresent(script -> commands.put(PREFLIGHT, script));
        project.verify().map(Verify::command).ifPresent(script -> commands.put("verify.command", script));
        return commands;
    }

    /** Whether the project starts any process for a ticket. One that doesn't needs no sandbox. */
    public static boolean startsProcesses(Project project) {
        return project.agent().isEmpty() || !of(project).isEmpty();
    }
}
