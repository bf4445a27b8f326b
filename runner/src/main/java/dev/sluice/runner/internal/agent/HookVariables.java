package dev.sluice.runner.internal.agent;

import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The runner's variables that hooks and the preflight get. They install what the agent will, but call no model. */
public final class HookVariables {
    private static final Pattern MODEL_KEY = Pattern.compile(
            "(?i).*API_?KEY.*|(ANTHROPIC|CLAUDE|CODEX|OPENAI|AZURE_OPENAI|GEMINI|OPENROUTER|LLM|MODEL|AGENT)_.*"
                    + "(KEY|TOKEN|SECRET|HEADERS).*|AWS_BEARER_TOKEN_BEDROCK|OPENCODE_\\w+_CONTENT");

    private HookVariables() {}

    public static List<String> of(Project project) {
        return of(project, System.getenv());
    }

    static List<String> of(Project project, Map<String, String> environment) {
        Predicate<String> withheld = MODEL_KEY.asMatchPredicate().or(providersKeys(project, environment));
        return Stream.concat(
                        project.agentProgram().env().stream().filter(withheld.negate()), project.hooks().env().stream())
                .distinct()
                .toList();
    }

    /** Where the settings can't be read, any variable may be the key. The agent's job then fails, and says why. */
    private static Predicate<String> providersKeys(Project project, Map<String, String> environment) {
        if (!project.sandbox().enabled() || project.agent().isPresent()) {
            return name -> false;
        }
        try {
            List<ModelRoute> routes = CalledStages.of(project).stream()
                    .map(stage -> ModelRoute.of(project.agentProgram().forStage(stage), stage, environment))
                    .toList();
            return name -> routes.stream()
                    .anyMatch(route ->
                            route.keys().contains(name) || route.otherKeys().test(name));
        } catch (UsageException unknown) {
            return name -> true;
        }
    }
}
