package dev.sluice.fsm.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Jackson, set to round nothing and guess nothing. What it can't take is an {@link IllegalArgumentException}. */
record StrictJson(ObjectMapper mapper) {
    static StrictJson standard() {
        return new StrictJson(JsonMapper.builder()
                .addModules(new Jdk8Module(), new JavaTimeModule())
                // So that a set keeps the order in which it was written.
                .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
                .addModule(new SimpleModule("misread numbers").setDeserializerModifier(new MisreadNumbers()))
                .withCoercionConfig(
                        LogicalType.Textual,
                        text -> List.of(
                                        CoercionInputShape.Integer,
                                        CoercionInputShape.Float,
                                        CoercionInputShape.Boolean)
                                .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)))
                // So that a host's own copy of Jackson's modules counts.
                .disable(MapperFeature.IGNORE_DUPLICATE_MODULE_REGISTRATIONS)
                // So that a record's helper, such as isPaid(), isn't taken for a field.
                .enable(MapperFeature.REQUIRE_SETTERS_FOR_GETTERS)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(
                        SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
                        SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .enable(
                        DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .disable(
                        DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                        DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .build());
    }

    StrictJson with(Module... modules) {
        return new StrictJson(mapper.copy().registerModules(modules));
    }

    /** The one object that the text holds. */
    ObjectNode parse(String text) {
        String clean = text.startsWith("\uFEFF") ? text.substring(1) : text;
        try (JsonParser parser = new ExactNumbers(mapper.createParser(clean))) {
            JsonNode tree = mapper.readTree(parser);
            if (!(tree instanceof ObjectNode object)) {
                throw new IllegalArgumentException(tree == null ? "the text is empty" : "the text is no JSON object");
            }
            if (parser.nextToken() != null) {
                throw new IllegalArgumentException("more text follows the JSON object");
            }
            return object;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw new IllegalArgumentException("bad JSON" + where + ": " + e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** It goes through text, since a tree would turn a fraction into a float by way of a double, rounding twice. */
    @Nullable
    Object read(ObjectNode object, String field, Type type) {
        try {
            return mapper.readValue(mapper.writeValueAsString(object.get(field)), mapper.constructType(type));
        } catch (JsonProcessingException e) {
            throw refusal(field + path(e), e);
        }
    }

    String write(Map<String, Object> fields) {
        try {
            return mapper.writeValueAsString(fields);
        } catch (JsonProcessingException e) {
            throw refusal(path(e).replaceFirst("^\\.", ""), e);
        }
    }

    /** Jackson's words for the usual faults advise on settings, which a host can't change here and shouldn't. */
    private static IllegalArgumentException refusal(String field, JsonProcessingException fault) {
        String said = String.valueOf(fault.getOriginalMessage());
        if (fault instanceof UnrecognizedPropertyException) {
            return new IllegalArgumentException("unknown field '" + field + "'", fault);
        }
        if (said.startsWith("Missing creator property")) {
            return new IllegalArgumentException("missing field '" + field + "'", fault);
        }
        if (fault instanceof InvalidDefinitionException unusable && unusable.getType() != null) {
            return new IllegalArgumentException(
                    "'" + field + "' is a " + unusable.getType().toCanonical()
                            + ", for which Jackson needs annotations or a module: " + said,
                    fault);
        }
        return new IllegalArgumentException("bad value for '" + field + "': " + said, fault);
    }

    private static String path(JsonProcessingException fault) {
        return fault instanceof JsonMappingException mapping
                ? mapping.getPath().stream()
                        .map(step ->
                                step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                        .collect(Collectors.joining())
                : "";
    }
}
