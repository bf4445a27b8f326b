package dev.sluice.workflow.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import dev.sluice.port.internal.Shape;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Shows Jackson the attributes and builders of the value types, which carry no annotations so that the model needs no
 * Jackson. An attribute that the text lacks gets its default, which is how a value grows without a migration.
 */
final class ValueIntrospector extends NopAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public @Nullable PropertyName findNameForSerialization(Annotated member) {
        return member instanceof AnnotatedMethod getter
                        && getter.getParameterCount() == 0
                        && attribute(getter.getDeclaringClass(), getter).isPresent()
                ? PropertyName.construct(getter.getName())
                : null;
    }

    @Override
    public String @Nullable [] findSerializationPropertyOrder(AnnotatedClass type) {
        return Shape.of(type.getRawType())
                .map(shape -> shape.attributes().keySet().toArray(String[]::new))
                .orElse(null);
    }

    @Override
    public JsonInclude.Value findPropertyInclusion(Annotated type) {
        return type instanceof AnnotatedClass && Shape.of(type.getRawType()).isPresent()
                ? JsonInclude.Value.empty().withValueInclusion(JsonInclude.Include.NON_ABSENT)
                : JsonInclude.Value.empty();
    }

    @Override
    public @Nullable Class<?> findPOJOBuilder(AnnotatedClass type) {
        return Shape.of(type.getRawType())
                .map(shape -> shape.newBuilder().getReturnType())
                .orElse(null);
    }

    /** A setter returns its builder, which is declared inside the value type. */
    @Override
    public @Nullable PropertyName findNameForDeserialization(Annotated member) {
        return member instanceof AnnotatedMethod setter
                        && Optional.ofNullable(setter.getRawType().getEnclosingClass())
                                .flatMap(type -> attribute(type, setter))
                                .filter(attribute -> attribute.setter().equals(setter.getAnnotated()))
                                .isPresent()
                ? PropertyName.construct(setter.getName())
                : null;
    }

    private static Optional<Shape.Attribute> attribute(Class<?> type, AnnotatedMethod method) {
        return Shape.of(type).map(shape -> shape.attributes().get(method.getName()));
    }
}
