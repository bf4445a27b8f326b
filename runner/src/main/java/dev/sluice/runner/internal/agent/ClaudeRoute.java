package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Picks what a confined Claude Code gets of the operator's variables and settings. */
final class ClaudeRoute {
    static final List<String> KEYS = List.of("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN");

    private static final List<String> SETTINGS = List.of("model", "modelOverrides", "effortLevel");
    private static final List<String> HELPERS =
            List.of("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh");

    /** Where the model is, which one, what a gateway can't take, and what the operator won't have reported. */
    private static final Predicate<String> CARRIED = Pattern.compile(String.join(
                    "|",
                    "ANTHROPIC_((BEDROCK|BEDROCK_MANTLE|VERTEX|FOUNDRY)_)?BASE_URL",
                    "ANTHROPIC_((SMALL_FAST|DEFAULT|DEFAULT_[A-Z]+)_)?MODEL",
                    "CLAUDE_CODE_SUBAGENT_MODEL",
                    "CLAUDE_CODE_USE_(BEDROCK|MANTLE|VERTEX|FOUNDRY)",
                    "CLAUDE_CODE_SKIP_(BEDROCK|MANTLE|VERTEX|FOUNDRY)_AUTH",
                    "ANTHROPIC_(VERTEX_PROJECT_ID|FOUNDRY_RESOURCE|SMALL_FAST_MODEL_AWS_REGION)",
                    "CLOUD_ML_REGION|VERTEX_REGION_CLAUDE_\\w+",
                    "API_TIMEOUT_MS|CLAUDE_CODE_MAX_RETRIES",
                    "CLAUDE_CODE_DISABLE_(EXPERIMENTAL_BETAS|NONESSENTIAL_TRAFFIC)",
                    "DISABLE_(TELEMETRY|ERROR_REPORTING)"))
            .asMatchPredicate();

    /** By each cloud's switch, the variables that hold its credentials. */
    private static final Map<String, String> CLOUDS = Map.of(
            "CLAUDE_CODE_USE_BEDROCK", "AWS_(?!(DEFAULT_)?REGION$).*",
            "CLAUDE_CODE_USE_MANTLE", "AWS_(?!(DEFAULT_)?REGION$).*",
            "CLAUDE_CODE_USE_VERTEX", "GOOGLE_APPLICATION_CREDENTIALS|CLOUDSDK_(AUTH_.*|CONFIG)",
            "CLAUDE_CODE_USE_FOUNDRY", "AZURE_(CLIENT|FEDERATED)_.*");

    private static final Predicate<String> WAY_IN = Pattern.compile(
                    "(ANTHROPIC|CLAUDE_CODE)_.*(KEY|TOKEN|HEADERS)|AWS_(PROFILE|.*(KEY|TOKEN).*)|GOOGLE_APPLICATION_CREDENTIALS")
            .asMatchPredicate();

    private ClaudeRoute() {}

    static ModelRoute of(List<String> words, List<String> listed, Homes homes) {
        Map<String, String> environment = homes.environment();
        Path file = homes.claude().resolve("settings.json");
        ClaudeSettings operators = ClaudeSettings.ofOperator(homes);
        Map<String, String> inSettings = operators.variables();
        // As in Claude, the settings win.
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(inSettings);
        List<String> cloudKeys = CLOUDS.keySet().stream()
                .filter(cloud -> all.getOrDefault(cloud, "").strip().matches("(?i)1|true|yes|on"))
                .map(CLOUDS::get)
                .toList();
        Predicate<String> carried = CARRIED.or(name -> !cloudKeys.isEmpty() && name.matches("AWS_(DEFAULT_)?REGION"));

        List<String> passed = environment.keySet().stream()
                .filter(name -> carried.test(name) && !listed.contains(name) && !inSettings.containsKey(name))
                .sorted()
                .toList();
        passed.forEach(name -> ModelRoute.refuseSecretIn(
                environment.getOrDefault(name, ""), "$" + name, "List it in the agent's `env` to pass it on."));
        ObjectNode settings = JsonNodeFactory.instance.objectNode();
        SETTINGS.forEach(key -> operators.value(key).ifPresent(value -> settings.set(key, value)));
        inSettings.forEach((name, value) -> {
            if (carried.test(name)) {
                ModelRoute.refuseSecretIn(
                        value,
                        name + " in " + file,
                        "Move it to Sluice's environment, and list it in the agent's `env`.");
                settings.withObjectProperty("env").put(name, value);
            }
        });
        for (String kind : List.of("deny", "ask")) {
            operators
                    .rules(kind)
                    .forEach(settings.withObjectProperty("permissions").putArray(kind)::add);
        }

        return new ModelRoute(
                Map.of(".claude/settings.json", settings.toString()),
                passed,
                Stream.concat(
                                ModelRoute.inVariables(
                                        all.keySet().stream().filter(carried).toList(), all),
                                ModelRoute.inTexts(Stream.concat(words.stream(), settingsFiles(words))))
                        .toList(),
                KEYS,
                cloudKeys.isEmpty(),
                name -> cloudKeys.stream().anyMatch(name::matches),
                Stream.concat(
                                HELPERS.stream()
                                        .filter(key -> operators.value(key).isPresent()),
                                inSettings.keySet().stream()
                                        .filter(name -> WAY_IN.test(name) && !listed.contains(name))
                                        .map(name -> "env." + name))
                        .map(key -> key + " in " + file)
                        .toList());
    }

    /** A relative path would lead into the worktree, and an agent mustn't choose what it may reach. */
    private static Stream<String> settingsFiles(List<String> words) {
        return ModelRoute.valuesOf(words, "--settings").stream()
                .filter(value -> value.startsWith("/"))
                .flatMap(path -> Disk.read(Path.of(path)).stream());
    }
}
