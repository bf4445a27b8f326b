package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.secret.SecretValues;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Picks what a confined Codex gets of the operator's {@code config.toml} and profiles. */
final class CodexRoute {
    private static final TomlMapper TOML = new TomlMapper();
    private static final List<String> KEYS = List.of("CODEX_API_KEY", "CODEX_ACCESS_TOKEN");
    private static final List<String> URLS = List.of("openai_base_url", "chatgpt_base_url");
    private static final List<String> SETTINGS = List.of(
            "model",
            "model_provider",
            "oss_provider",
            "model_context_window",
            "model_auto_compact_token_limit",
            "openai_base_url",
            "chatgpt_base_url");
    private static final List<String> PROVIDER_SETTINGS = List.of(
            "name",
            "base_url",
            "env_key",
            "env_key_instructions",
            "env_http_headers",
            "query_params",
            "wire_api",
            "requires_openai_auth",
            "supports_websockets",
            "request_max_retries",
            "stream_max_retries",
            "stream_idle_timeout_ms");
    private static final List<String> WAYS_IN = List.of("experimental_bearer_token", "http_headers", "auth");

    /** The providers on this machine that Codex knows by name. */
    private static final Map<String, String> LOCAL =
            Map.of("ollama", "http://localhost:11434", "lmstudio", "http://localhost:1234");

    private final List<String> words;
    private final Path file;
    private final Map<String, String> homeFiles = new TreeMap<>();
    private final List<String> leftOut = new ArrayList<>();

    /** The operator's files, each laid over the one before. */
    private final ObjectNode stored;

    /** The same, under the settings among the arguments. */
    private final ObjectNode effective;

    private CodexRoute(List<String> words, Homes homes) {
        this.words = words;
        this.file = homes.codex().resolve("config.toml");
        this.stored = read(file);
        lay(
                stored,
                stored.path("profiles").path(stored.path("profile").asText()).deepCopy());
        for (String profile : ModelRoute.valuesOf(words, "-p", "--profile")) {
            String name = profile + ".config.toml";
            if (profile.matches("[\\w.-]+") && Files.exists(file.resolveSibling(name))) {
                lay(stored, read(file.resolveSibling(name)));
                homeFiles.put(".codex/" + name, "");
            }
        }
        this.effective = stored.deepCopy();
        ModelRoute.valuesOf(words, "-c", "--config").forEach(setting -> lay(effective, argument(setting)));
    }

    static ModelRoute of(List<String> words, List<String> listed, Homes homes) {
        return new CodexRoute(words, homes).route(ModelRoute.inVariables(listed, homes.environment()));
    }

    private ModelRoute route(Stream<URI> inVariables) {
        String name = providerName();
        JsonNode provider = effective.path("model_providers").path(name);
        homeFiles.put(".codex/config.toml", carried(name));
        Stream<URI> endpoints = Stream.concat(
                        URLS.stream().map(key -> effective.path(key).asText()),
                        Stream.of(provider.path("base_url").asText(LOCAL.getOrDefault(name, ""))))
                .flatMap(ModelRoute::endpoint);
        List<String> inHeaders = provider.path("env_http_headers")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        boolean hasOwnKey = provider.hasNonNull("env_key");
        return new ModelRoute(
                homeFiles,
                List.of(),
                Stream.concat(endpoints, inVariables).toList(),
                hasOwnKey ? List.of(provider.path("env_key").asText()) : KEYS,
                !hasOwnKey
                        && (name.equals("openai")
                                || provider.path("requires_openai_auth").asBoolean()),
                inHeaders::contains,
                leftOut);
    }

    private String providerName() {
        return words.contains("--oss")
                ? ModelRoute.valuesOf(words, "--local-provider").stream()
                        .findFirst()
                        .orElse(effective.path("oss_provider").asText())
                : effective.path("model_provider").asText("openai");
    }

    private String carried(String providerName) {
        ObjectNode settings = stored.deepCopy().retain(SETTINGS);
        // An argument's choice may leave the file's own without its definition.
        if (settings.has("model_provider")) {
            settings.put("model_provider", effective.path("model_provider").asText());
        }
        if (stored.at("/analytics/enabled").isBoolean()) {
            settings.putObject("analytics").set("enabled", stored.at("/analytics/enabled"));
        }
        if (stored.path("model_providers").path(providerName) instanceof ObjectNode provider) {
            settings.putObject("model_providers")
                    .set(providerName, withoutSecrets(provider, "model_providers." + providerName + "."));
        }
        Stream.concat(URLS.stream(), Stream.of("base_url"))
                .forEach(key -> settings.findValuesAsText(key)
                        .forEach(url -> ModelRoute.refuseSecretIn(
                                url,
                                key + " in " + file,
                                "Give the provider an env_key, and list that in the agent's `env`.")));
        // Apps would open the account's mail and repositories to a job, and each fresh home would download the plugins.
        settings.putObject("features").put("apps", false).put("plugins", false);
        settings.put("check_for_update_on_startup", false);
        try {
            return TOML.writeValueAsString(settings);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    private ObjectNode withoutSecrets(ObjectNode provider, String prefix) {
        ObjectNode kept = provider.deepCopy().retain(PROVIDER_SETTINGS);
        WAYS_IN.stream().filter(provider::has).forEach(key -> leftOut.add(prefix + key + " in " + file));
        provider.path("query_params")
                .propertyStream()
                .filter(it ->
                        SecretValues.looksSecret(it.getKey(), it.getValue().asText()))
                .forEach(secret -> {
                    kept.withObjectProperty("query_params").remove(secret.getKey());
                    leftOut.add(prefix + "query_params." + secret.getKey() + " in " + file);
                });
        return kept;
    }

    private static void lay(ObjectNode under, JsonNode over) {
        over.properties().forEach(setting -> {
            if (under.path(setting.getKey()) instanceof ObjectNode table
                    && setting.getValue().isObject()) {
                lay(table, setting.getValue());
            } else {
                under.set(setting.getKey(), setting.getValue());
            }
        });
    }

    /** As for Codex, a value that isn't TOML is a string. */
    private static JsonNode argument(String setting) {
        String[] sides = setting.split("=", 2);
        return parse(setting)
                .or(() -> parse(sides[0] + "=" + TextNode.valueOf(sides[sides.length - 1].strip())))
                .orElse(MissingNode.getInstance());
    }

    private static Optional<JsonNode> parse(String text) {
        try {
            return Optional.of(TOML.readTree(text));
        } catch (JsonProcessingException malformed) {
            return Optional.empty();
        }
    }

    /** The parser's message isn't passed on, since it may quote a token. */
    private static ObjectNode read(Path file) {
        ObjectNode settings = TOML.createObjectNode();
        lay(
                settings,
                parse(Disk.read(file).orElse("").replaceFirst("^\uFEFF", ""))
                        .orElseThrow(() ->
                                new UsageException(file + " isn't valid TOML, so Codex's model provider isn't known")));
        return settings;
    }
}
