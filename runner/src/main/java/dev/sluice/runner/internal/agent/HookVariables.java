package dev.sluice.runner.internal.agent;

import dev.sluice.runner.Project;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The runner's variables that hooks and the preflight get. They install what the agent will, but call no model. */
public final class HookVariables {
    private static final Pattern MODEL_KEY = Pattern.compile(
            "(?i).*API_?KEY.*|(ANTHROPIC|CLAUDE|CODEX|OPENAI|AZURE_OPENAI|GEMINI|OPENROUTER|LLM|MODEL|AGENT)_.*"
                    + "(KEY|TOKEN|SECRET|HEADERS).*|AWS_BEARER_TOKEN_BEDROCK");

    private HookVariables() {}

    public static List<String> of(Project project) {
        return Stream.concat(
                        project.agentProgram().env().stream()
                                .filter(MODEL_KEY.asMatchPredicate().negate()),
                        project.hooks().env().stream())
                .distinct()
                .toList();
    }
}
