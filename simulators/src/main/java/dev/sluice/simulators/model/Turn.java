package dev.sluice.simulators.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Stage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One request to the model, in any of the APIs: the conversation so far. */
public record Turn(JsonNode body) {
    private static final Map<Stage, String> OPENINGS = Map.of(
            Stage.PREVALIDATE, "Decide whether ticket \\S+ is",
            Stage.PLAN, "Plan the work for ticket",
            Stage.DEVELOP, "Implement ticket",
            Stage.REVIEW, "Review the change that an agent made",
            Stage.REFUTE, "A reviewer has reported a problem",
            Stage.LESSONS, "The change for ticket \\S+ has passed",
            Stage.WATCH, "The change for ticket \\S+ was merged");

    private static final Set<String> RESULTS = Set.of("tool_result", "function_call_output");

    /** The stage whose built-in prompt the user sent. A subagent's request has none. */
    public Optional<Stage> stage() {
        return OPENINGS.keySet().stream()
                .filter(stage -> userTexts().anyMatch(text -> text.matches("(?s)" + OPENINGS.get(stage) + ".*")))
                .findFirst();
    }

    /** All that was sent as the user's words. */
    public String prompt() {
        return userTexts().collect(Collectors.joining("\n"));
    }

    public String model() {
        return body.path("model").asText();
    }

    public String effort() {
        return body.at("/output_config/effort")
                .asText(body.at("/reasoning/effort").asText());
    }

    /** The names of the tools on offer. */
    public List<String> tools() {
        return body.findValues("tools").stream()
                .flatMap(tools -> tools.findValuesAsText("name").stream())
                .toList();
    }

    /** What each tool call so far returned. */
    public List<String> results() {
        return parts().filter(part -> RESULTS.contains(part.path("type").asText()) || part.has("functionResponse"))
                .map(Turn::result)
                .toList();
    }

    private static String result(JsonNode part) {
        JsonNode response = part.at("/functionResponse/response");
        if (response.isObject()) {
            return response.path("output").asText(response.path("error").asText());
        }
        JsonNode result = part.has("output") ? part.path("output") : part.path("content");
        return result.isTextual() ? result.asText() : String.join("\n", result.findValuesAsText("text"));
    }

    /** How often the model has spoken in this conversation. */
    int number() {
        return (int) items().filter(item ->
                        Set.of("assistant", "model").contains(item.path("role").asText())
                                || item.path("type").asText().equals("function_call"))
                .count();
    }

    private Stream<String> userTexts() {
        return items().filter(item -> item.path("role").asText().equals("user"))
                .map(Turn::content)
                .flatMap(content -> content.isTextual()
                        ? Stream.of(content.asText())
                        : content.valueStream().map(part -> part.path("text").asText()));
    }

    private Stream<JsonNode> parts() {
        return items().flatMap(item -> content(item).isArray() ? content(item).valueStream() : Stream.of(item));
    }

    private static JsonNode content(JsonNode item) {
        return item.path(item.has("parts") ? "parts" : "content");
    }

    private Stream<JsonNode> items() {
        return Stream.of("messages", "input", "contents")
                .flatMap(name -> body.path(name).valueStream());
    }
}
