package dev.sluice.runner.internal.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the built-in agents' events have in common. */
final class Events {
    /** Claude prints each message in fragments, and then once more as a whole. */
    static final String FRAGMENT = "{\"type\":\"stream_event\"";

    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final Pattern WORKTREE = Pattern.compile("^/.*?/worktrees/[^/]+/");

    private Events() {}

    /** Empty unless the text is one JSON object. */
    static Optional<JsonNode> parse(String text) {
        String bare = (text.startsWith("\uFEFF") ? text.substring(1) : text).strip();
        try {
            return bare.startsWith("{") ? Optional.of(JSON.readTree(bare)) : Optional.empty();
        } catch (JsonProcessingException notAnEvent) {
            return Optional.empty();
        }
    }

    /** A file's path within the repository, if that is where it is. */
    static String path(String file) {
        return WORKTREE.matcher(file).replaceFirst("");
    }

    /** What a tool returned, which is a text or a list of blocks. */
    static String content(JsonNode content) {
        if (!content.isArray()) {
            return content.isContainerNode() ? content.toPrettyString() : content.asText("");
        }
        return content.valueStream()
                .map(block -> block.path("text").asText("[" + block.path("type").asText("unknown") + "]"))
                .collect(Collectors.joining("\n"));
    }

    /** A name in snake case, as words. */
    static String words(String name) {
        return name.replace('_', ' ');
    }
}
