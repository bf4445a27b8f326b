package dev.sluice.workflow.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Effect.MoveCard;
import java.io.IOException;
import java.util.Optional;

/**
 * A mix-in for {@link CardSync#move()}, the one effect that is stored without its name. Jackson's own way to say so,
 * {@code JsonTypeInfo.Id.NONE}, doesn't reach into an {@code Optional}.
 */
interface UnnamedMove {
    @JsonSerialize(contentUsing = Writer.class)
    Optional<MoveCard> move();

    @JsonDeserialize(contentUsing = Reader.class)
    CardSync.Builder move(Optional<MoveCard> move);

    final class Writer extends JsonSerializer<MoveCard> {
        @Override
        @SuppressWarnings("unchecked") // Behind AlwaysNamed's writer is the one of the move's attributes.
        public void serialize(MoveCard move, JsonGenerator json, SerializerProvider provider) throws IOException {
            ((JsonSerializer<MoveCard>)
                            provider.findValueSerializer(MoveCard.class).getDelegatee())
                    .serialize(move, json, provider);
        }

        @Override
        public void serializeWithType(
                MoveCard move, JsonGenerator json, SerializerProvider provider, TypeSerializer name)
                throws IOException {
            serialize(move, json, provider);
        }
    }

    final class Reader extends JsonDeserializer<Object> {
        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            return context.findNonContextualValueDeserializer(context.constructType(MoveCard.class))
                    .deserialize(json, context);
        }

        @Override
        public Object deserializeWithType(JsonParser json, DeserializationContext context, TypeDeserializer name)
                throws IOException {
            return deserialize(json, context);
        }
    }
}
