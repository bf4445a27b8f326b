package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.BaseFiles;
import dev.sluice.runner.internal.process.Invocation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of Claude Code's settings files that Sluice applies itself. Hooks, servers, helpers and allow rules aren't among them. */
record ClaudeSettings(List<JsonNode> files) {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .build();

    /** Throws a {@link UsageException} if a file is malformed, since its deny rules would be lost. */
    static ClaudeSettings of(BaseFiles base) {
        return new ClaudeSettings(Stream.of(".claude/settings.json", ".claude/settings.local.json")
                .flatMap(path -> base.text(path).map(text -> parse("the base's " + path, text)).stream())
                .toList());
    }

    static ClaudeSettings ofOperator(Homes homes) {
        var file = homes.claude().resolve("settings.json");
        return new ClaudeSettings(Disk.read(file).map(text -> parse(file.toString(), text)).stream()
                .toList());
    }

    /** The rules of one kind: {@code deny} or {@code ask}. */
    Stream<String> rules(String kind) {
        return files.stream()
                .flatMap(file -> file.path("permissions").path(kind).valueStream())
                .map(rule -> rule.asText().strip())
                .filter(rule -> !rule.isEmpty());
    }

    Optional<JsonNode> value(String key) {
        return files.stream().flatMap(file -> file.optional(key).stream()).findFirst();
    }

    /** The {@code env} key. */
    Map<String, String> variables() {
        Map<String, String> variables = new TreeMap<>();
        files.stream()
                .flatMap(file -> file.path("env").propertyStream())
                .forEach(variable ->
                        variables.put(variable.getKey(), variable.getValue().asText()));
        return variables;
    }

    /** The {@code env} key as a shell script. In Claude's own environment it could send the API key elsewhere. */
    String exports() {
        return files.stream()
                .flatMap(file -> file.path("env").propertyStream())
                .filter(variable -> variable.getKey().matches("[A-Za-z_]\\w*"))
                .map(variable -> "export " + variable.getKey() + "="
                        + Invocation.quote(variable.getValue().asText()) + "\n")
                .collect(Collectors.joining());
    }

    private static JsonNode parse(String subject, String text) {
        try {
            return JSON.readTree(text.replaceFirst("^\uFEFF", ""));
        } catch (JsonProcessingException e) {
            throw new UsageException(
                    subject + " isn't valid JSON, so its permission rules can't be applied: "
                            + Words.cut(e.getOriginalMessage(), 200),
                    e);
        }
    }
}
