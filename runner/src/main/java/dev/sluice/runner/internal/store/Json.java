package dev.sluice.runner.internal.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.sluice.runner.SluiceException;
import dev.sluice.workflow.json.SluiceModule;
import java.io.UncheckedIOException;
import java.util.Map;

/** The stored form of cards, facts, events and effects. An event or effect is {@code {"its_name": {attributes}}}. */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new SluiceModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .build();

    private Json() {}

    /** For a library that writes such values itself. */
    public static ObjectMapper mapper() {
        return MAPPER.copy();
    }

    /** Looks the type over now, which is most of what its first reading costs. */
    public static void prepareToRead(Class<?> type) {
        MAPPER.readerFor(type);
    }

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        return read(json, MAPPER.constructType(type));
    }

    static <T> Map<String, T> readMap(String json, Class<T> values) {
        return Json.<Map<String, T>>read(
                json, MAPPER.getTypeFactory().constructMapType(Map.class, String.class, values));
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // The callers' classes tie it to the type.
    private static <T> T read(String json, JavaType type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (InvalidTypeIdException e) {
            throw new SluiceException(
                    "the database holds a '" + e.getTypeId() + "', which only a newer Sluice knows", e);
        } catch (JsonProcessingException e) {
            throw new SluiceException(
                    "the database holds a value that this Sluice can't read: " + e.getOriginalMessage(), e);
        }
    }
}
