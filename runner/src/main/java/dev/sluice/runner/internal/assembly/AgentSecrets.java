package dev.sluice.runner.internal.assembly;

import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.Project;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.agent.Words;
import dev.sluice.runner.internal.rules.Exposure;
import dev.sluice.runner.internal.secret.SecretValues;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses settings that would give a secret to an agent, a hook or a check, however the projects were built. */
public final class AgentSecrets {
    private final Map<String, String> environment;
    private final Set<String> ofServices;

    private AgentSecrets(List<Project> projects, Optional<TemporalExecutor> executor, Map<String, String> environment) {
        this.environment = environment;
        this.ofServices = Stream.concat(
                        projects.stream().flatMap(AgentSecrets::secretsOf),
                        executor.flatMap(TemporalExecutor::apiKey).stream())
                .flatMap(secret -> Stream.concat(Stream.of(secret), SecretValues.of(secret).stream()))
                .collect(Collectors.toSet());
    }

    /** One project's agent may name another's token, so all are looked at together. */
    public static void check(
            List<Project> projects, Optional<TemporalExecutor> executor, Map<String, String> environment) {
        projects.forEach(new AgentSecrets(projects, executor, environment)::check);
    }

    private static Stream<String> secretsOf(Project project) {
        return Stream.concat(
                project.secrets().stream(),
                ProjectSecrets.services(project).flatMap(service -> service.secrets().stream()));
    }

    private void check(Project project) {
        String whose = " of project " + project.name();
        AgentProgram agent = project.agentProgram();
        check("the agent" + whose, agent.env(), arguments(agent));
        agent.stages()
                .forEach((stage, own) -> check("the " + Words.of(stage) + " agent" + whose, own.env(), arguments(own)));
        Hooks hooks = project.hooks();
        check(
                "a hook" + whose,
                hooks.env(),
                present(List.of(hooks.afterCreate(), hooks.beforeRun(), hooks.afterRun(), hooks.beforeRemove())));
        check("the check command" + whose, List.of(), present(List.of(project.checkCommand())));
        check("the preflight" + whose, List.of(), present(List.of(project.preflight())));
        project.verify()
                .ifPresent(verify -> check(
                        "the verify command" + whose,
                        verify.env(),
                        present(List.of(Optional.of(verify.command()), verify.watchModel()))));
    }

    private void check(String process, List<String> variables, List<String> arguments) {
        for (String name : variables) {
            String value = environment.getOrDefault(name, "").strip();
            if (showsAny(List.of(value), ofServices)) {
                throw new UsageException(process + " is passed " + name + ", which holds a board, forge or chat secret."
                        + " Give agents a token of their own.");
            }
            if (showsAny(arguments, SecretValues.in(name, value))) {
                throw new UsageException(process + " has the value of " + name + " among its arguments, which every"
                        + " user of the machine can list. Have the program read the variable instead.");
            }
        }
        if (showsAny(arguments, ofServices)) {
            throw new UsageException(process + " has a board, forge or chat secret among its arguments."
                    + " List a token of its own in its env.");
        }
    }

    private static List<String> arguments(AgentProgram program) {
        return Stream.of(
                        program.command().stream(),
                        program.args().values().stream().flatMap(List::stream),
                        program.extraArgs().values().stream().flatMap(List::stream),
                        program.models().values().stream(),
                        program.effort().values().stream())
                .flatMap(words -> words)
                .toList();
    }

    private static List<String> present(List<Optional<String>> texts) {
        return texts.stream().flatMap(Optional::stream).toList();
    }

    private static boolean showsAny(List<String> texts, Set<String> secrets) {
        return texts.stream().anyMatch(text -> secrets.stream().anyMatch(secret -> Exposure.shows(text, secret)));
    }
}
