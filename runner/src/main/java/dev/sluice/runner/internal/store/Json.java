package dev.sluice.runner.internal.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.sluice.runner.SluiceException;
import java.io.UncheckedIOException;
import java.util.Map;

/** The stored form of cards, facts, events and effects. An event or effect is {@code {"its_name": {attributes}}}. */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModules(new Jdk8Module(), new JavaTimeModule(), new ValueModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .build();

    private Json() {}

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw unreadable(e);
        }
    }

    static String writeNamed(Object eventOrEffect) {
        return write(Map.of(StoredNames.of(eventOrEffect), eventOrEffect));
    }

    static <T> T readNamed(String json, Class<T> family) {
        try {
            Map.Entry<String, JsonNode> only =
                    MAPPER.readTree(json).properties().iterator().next();
            return family.cast(MAPPER.treeToValue(only.getValue(), StoredNames.type(only.getKey())));
        } catch (JsonProcessingException e) {
            throw unreadable(e);
        }
    }

    private static SluiceException unreadable(JsonProcessingException cause) {
        return new SluiceException(
                "the database holds a value that this Sluice can't read: " + cause.getOriginalMessage(), cause);
    }
}
