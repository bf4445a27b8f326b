package dev.sluice.workflow.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.ser.ResolvableSerializer;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Names an event or effect even where erasure hides its declared type, as in a bare list or a generic record. There
 * Jackson would leave the name out, and the text couldn't be read back.
 */
final class AlwaysNamed extends BeanSerializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    @SuppressWarnings("unchecked") // The writer is given only values of the type that the serializer was made for.
    public JsonSerializer<?> modifySerializer(
            SerializationConfig config, BeanDescription bean, JsonSerializer<?> serializer) {
        JavaType type = bean.getType();
        return type.isTypeOrSubTypeOf(Event.class) || type.isTypeOrSubTypeOf(Effect.class)
                ? new Writer(type, (JsonSerializer<Object>) serializer)
                : serializer;
    }

    private static final class Writer extends JsonSerializer<Object>
            implements ResolvableSerializer, ContextualSerializer {
        private final JavaType type;
        private final JsonSerializer<Object> attributes;

        Writer(JavaType type, JsonSerializer<Object> attributes) {
            this.type = type;
            this.attributes = attributes;
        }

        @Override
        public void serialize(Object value, JsonGenerator json, SerializerProvider provider) throws IOException {
            serializeWithType(value, json, provider, provider.findTypeSerializer(type));
        }

        @Override
        public void serializeWithType(
                Object value, JsonGenerator json, SerializerProvider provider, TypeSerializer name) throws IOException {
            attributes.serializeWithType(value, json, provider, name);
        }

        @Override
        public void resolve(SerializerProvider provider) throws JsonMappingException {
            if (attributes instanceof ResolvableSerializer resolvable) {
                resolvable.resolve(provider);
            }
        }

        @Override
        @SuppressWarnings("unchecked") // A serializer keeps its type in any context.
        public JsonSerializer<?> createContextual(SerializerProvider provider, @Nullable BeanProperty property)
                throws JsonMappingException {
            return new Writer(
                    type, (JsonSerializer<Object>) provider.handlePrimaryContextualization(attributes, property));
        }

        @Override
        public JsonSerializer<?> getDelegatee() {
            return attributes;
        }
    }
}
