package dev.sluice.runner.internal.bridge;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the answer in a message, since the protocol can't hold a model to a schema. The runner validates it in full. */
final class AnswerForm {
    private static final Pattern OPENING = Pattern.compile("\\{\\s*+\"");
    private static final Pattern VERDICT = Pattern.compile("(?i)\"verdict\"\\s*+:");
    private static final int MOST_OPENINGS = 100;

    private final JsonNode schema;

    AnswerForm(String schema) throws JsonProcessingException {
        this.schema = LenientJson.MAPPER.readTree(schema);
    }

    /** Repeating the whole call would cost far more than asking again. */
    String reminder() {
        return "You stopped without giving your answer in the required form. Nobody is here to reply, and what was refused"
                + " stays refused. If your task isn't finished, finish it without that. Then send one JSON object, with"
                + " nothing before or after it. Its schema: " + schema;
    }

    /**
     * The object that ends the message. One with words after it, or another verdict before it, may be a quotation or a draft.
     * Only the schema's keys are kept, so that a model can't report an error or a cost.
     */
    Optional<ObjectNode> in(String message) {
        String text = message.strip();
        String bare = text.endsWith("```") ? text.substring(0, text.length() - 3) : text;
        Matcher verdict = VERDICT.matcher(bare);
        return OPENING.matcher(bare)
                .region(0, verdict.find() ? verdict.end() : 0)
                .results()
                .limit(MOST_OPENINGS)
                .flatMap(opening -> parse(bare.substring(opening.start())).stream())
                .findFirst()
                .map(this::inSchema)
                .filter(answer -> schema.at("/properties/verdict/enum")
                        .valueStream()
                        .anyMatch(word -> loose(word.asText())
                                .equals(loose(answer.path("verdict").asText()))));
    }

    private ObjectNode inSchema(JsonNode object) {
        ObjectNode answer = LenientJson.MAPPER.createObjectNode();
        object.forEachEntry((key, value) -> {
            if (schema.path("properties").has(loose(key))) {
                answer.set(answer.has(loose(key)) ? key : loose(key), value);
            }
        });
        return answer;
    }

    private static Optional<JsonNode> parse(String text) {
        try {
            return Optional.of(LenientJson.MAPPER.readTree(text));
        } catch (JsonProcessingException noObject) {
            return Optional.empty();
        }
    }

    private static String loose(String word) {
        return word.replaceAll("[\\s_-]", "").toLowerCase(Locale.ROOT);
    }
}
