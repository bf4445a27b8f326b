package dev.sluice.runner.internal.bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is known of one use of a tool. Each message about it holds only what has changed. */
final class ToolCall {
    /** In characters. */
    private static final int LONGEST_TEXT = 500_000;

    private static final List<String> PATH_KEYS = List.of("path", "file_path", "filePath", "filepath");

    private final ObjectNode fields = JsonNodeFactory.instance.objectNode();

    void update(JsonNode change) {
        change.forEachEntry((name, value) -> {
            if (!value.isNull()) {
                fields.set(name, value);
            }
        });
    }

    String kind() {
        return fields.path("kind").asText("other");
    }

    String title() {
        return fields.path("title").asText("");
    }

    String status() {
        return fields.path("status").asText("pending");
    }

    boolean hasEnded() {
        return status().equals("completed") || status().equals("failed");
    }

    /** The command that it runs. The protocol has no field for that, so programs put it in the tool's input or the title. */
    String command() {
        JsonNode command = fields.at("/rawInput/command");
        if (!command.isArray()) {
            return command.isTextual() ? command.asText() : title();
        }
        return command.valueStream()
                .map(JsonNode::asText)
                .collect(Collectors.joining(" "))
                .replaceFirst("^(/usr)?(/bin/)?(ba|z)?sh -l?c ", "");
    }

    /** Every file that it names. */
    List<String> paths() {
        return Stream.of(
                        fields.path("locations").valueStream().map(place -> place.path("path")),
                        content("diff").map(diff -> diff.path("path")),
                        PATH_KEYS.stream().map(fields.path("rawInput")::path))
                .flatMap(paths -> paths)
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .distinct()
                .toList();
    }

    /** Only the event of an ended call holds its changes and output. */
    ObjectNode event(String id) {
        ObjectNode event = Printer.event("tool")
                .put("id", id)
                .put("kind", kind())
                .put("status", status())
                .put("title", Printer.endOf(kind().equals("execute") ? command() : title(), LONGEST_TEXT));
        paths().forEach(event.putArray("paths")::add);
        if (hasEnded()) {
            ArrayNode changes = event.putArray("changes");
            content("diff")
                    .filter(diff -> diff.toString().length() <= LONGEST_TEXT)
                    .forEach(diff -> changes.addObject()
                            .put("old", diff.path("oldText").asText(""))
                            .put("new", diff.path("newText").asText("")));
            String output = content("content")
                    .map(block -> block.at("/content/text").asText(""))
                    .collect(Collectors.joining("\n"));
            event.put("output", Printer.endOf(output, LONGEST_TEXT));
        }
        return event;
    }

    /** About how many characters it adds to the model's context. */
    long size() {
        return fields.toString().length();
    }

    private Stream<JsonNode> content(String type) {
        return fields.path("content")
                .valueStream()
                .filter(block -> block.path("type").asText().equals(type));
    }
}
