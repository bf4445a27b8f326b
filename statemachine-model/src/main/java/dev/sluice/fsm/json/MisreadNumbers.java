package dev.sluice.fsm.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Set;

/**
 * Refuses the numbers that Jackson would read as something else. It takes any number for a time in seconds, so a deadline
 * given in milliseconds would never come, and it wraps 128 to 255 round into a negative byte.
 */
final class MisreadNumbers extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1L;
    private static final Set<Class<?>> TIMES =
            Set.of(Instant.class, Duration.class, OffsetDateTime.class, ZonedDateTime.class);
    private static final Set<Class<?>> BYTES = Set.of(byte.class, Byte.class);

    @Override
    public JsonDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> usual) {
        Class<?> type = bean.getBeanClass();
        return TIMES.contains(type) || BYTES.contains(type) ? new Checked(usual, TIMES.contains(type)) : usual;
    }

    private static final class Checked extends DelegatingDeserializer {
        private static final long serialVersionUID = 1L;
        private final boolean time;

        Checked(JsonDeserializer<?> usual, boolean time) {
            super(usual);
            this.time = time;
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
            return new Checked(usual, time);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            if (json.currentToken().isNumeric()) {
                if (time) {
                    return context.reportInputMismatch(
                            this, "a time must be ISO text, not the number %s", json.getText());
                }
                if (json.getIntValue() > Byte.MAX_VALUE) {
                    return context.reportInputMismatch(this, "%s is too large for a byte", json.getText());
                }
            }
            return super.deserialize(json, context);
        }
    }
}
