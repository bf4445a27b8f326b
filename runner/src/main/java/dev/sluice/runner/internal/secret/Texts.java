package dev.sluice.runner.internal.secret;

import dev.sluice.port.internal.Shape;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Rewrites the prose anywhere inside a value: in its collections, records and built values. */
public final class Texts {
    /** Attributes that name a thing, which would be another thing once rewritten. */
    private static final Set<String> NAMES = Set.of("id", "key", "branch", "base", "head", "column", "cursor");

    private final UnaryOperator<String> change;

    private Texts(UnaryOperator<String> change) {
        this.change = change;
    }

    /** A value with nothing to change, or of a kind that holds no text, is returned itself. */
    @SuppressWarnings("unchecked") // Each kind of value is rebuilt as that kind.
    public static <T> T rewrite(T value, UnaryOperator<String> change) {
        try {
            return (T) new Texts(change).any(value);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "can't rebuild a " + value.getClass().getName(), e);
        }
    }

    private Object any(Object value) throws ReflectiveOperationException {
        Object rewritten = rewritten(value);
        return rewritten.equals(value) ? value : rewritten;
    }

    private Object rewritten(Object value) throws ReflectiveOperationException {
        if (value instanceof String text) {
            return change.apply(text);
        } else if (value instanceof Optional<?> optional && optional.isPresent()) {
            return Optional.of(any(optional.get()));
        } else if (value instanceof List<?> list) {
            return each(list);
        } else if (value instanceof Set<?> set) {
            return new LinkedHashSet<>(each(set));
        } else if (value instanceof Map<?, ?> map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                entries.put(any(entry.getKey()), any(entry.getValue()));
            }
            return entries;
        } else if (value instanceof Record && value.getClass().getName().startsWith("dev.sluice.")) {
            return record(value);
        }
        Optional<Shape> shape = Shape.of(value.getClass());
        return shape.isPresent() ? built(value, shape.get()) : value;
    }

    private List<Object> each(Collection<?> values) throws ReflectiveOperationException {
        List<Object> rewritten = new ArrayList<>();
        for (Object value : values) {
            rewritten.add(any(value));
        }
        return rewritten;
    }

    private Object record(Object value) throws ReflectiveOperationException {
        RecordComponent[] components = value.getClass().getRecordComponents();
        List<Object> before = new ArrayList<>();
        List<Object> after = new ArrayList<>();
        for (RecordComponent component : components) {
            component.getAccessor().setAccessible(true);
            Object held = component.getAccessor().invoke(value);
            before.add(held);
            after.add(attribute(component.getName(), held));
        }
        if (after.equals(before)) {
            return value;
        }
        Constructor<?> constructor = value.getClass()
                .getDeclaredConstructor(
                        Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        return constructor.newInstance(after.toArray());
    }

    private Object built(Object value, Shape shape) throws ReflectiveOperationException {
        Object builder = shape.newBuilder().invoke(null);
        for (Shape.Attribute attribute : shape.attributes().values()) {
            attribute
                    .setter()
                    .invoke(
                            builder,
                            attribute(
                                    attribute.getter().getName(),
                                    attribute.getter().invoke(value)));
        }
        return shape.build().invoke(builder);
    }

    private Object attribute(String name, Object held) throws ReflectiveOperationException {
        return held == null || NAMES.contains(name) ? held : any(held);
    }
}
