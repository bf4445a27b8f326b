package dev.sluice.port.internal;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The attributes of one of Sluice's value types, by name, and the builder that makes one. */
public record Shape(Method newBuilder, Method build, Map<String, Attribute> attributes) {
    public record Attribute(Method getter, Method setter) {}

    private static final ClassValue<Optional<Shape>> SHAPES = new ClassValue<>() {
        @Override
        protected Optional<Shape> computeValue(Class<?> type) {
            if (Modifier.isAbstract(type.getModifiers())) {
                return method(type.getMethods(), "builder", candidate -> true).map(newBuilder -> of(type, newBuilder));
            }
            return Optional.ofNullable(type.getSuperclass()).flatMap(Shape::of);
        }
    };

    /** Empty unless the class is a value type, or the generated class of one. */
    public static Optional<Shape> of(Class<?> type) {
        return type.getName().startsWith("dev.sluice.") ? SHAPES.get(type) : Optional.empty();
    }

    private static Shape of(Class<?> type, Method newBuilder) {
        Method[] builder = newBuilder.getReturnType().getMethods();
        Map<String, Attribute> attributes = new TreeMap<>();
        for (Method getter : type.getMethods()) {
            if (getter.getParameterCount() == 0 && !getter.isSynthetic()) {
                method(
                                builder,
                                getter.getName(),
                                setter -> setter.getParameterCount() == 1
                                        && setter.getParameterTypes()[0].isAssignableFrom(getter.getReturnType()))
                        .ifPresent(setter -> attributes.put(getter.getName(), new Attribute(getter, setter)));
            }
        }
        return new Shape(newBuilder, method(builder, "build", candidate -> true).orElseThrow(), attributes);
    }

    private static Optional<Method> method(Method[] methods, String name, Predicate<Method> fits) {
        return Stream.of(methods)
                .filter(method -> method.getName().equals(name) && fits.test(method) && method.trySetAccessible())
                .findFirst();
    }
}
