package dev.sluice.simulators.linear;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable GraphQL object. */
final class Row {
    private final Map<String, Object> fields;

    Row(Map<String, ?> fields) {
        this.fields = Map.copyOf(fields);
    }

    /** A copy with one field changed. Null takes the field away. */
    Row with(String name, @Nullable Object value) {
        var changed = new HashMap<>(fields);
        changed.compute(name, (unused, old) -> value);
        return new Row(changed);
    }

    /** A copy with one more item in a list. */
    Row plus(String name, Row item) {
        return with(name, Stream.concat(rows(name).stream(), Stream.of(item)).toList());
    }

    /** A copy without the matching items of a list. */
    Row minus(String name, Predicate<Row> which) {
        return with(name, rows(name).stream().filter(which.negate()).toList());
    }

    @Nullable
    Object find(String name) {
        return fields.get(name);
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }

    <T> T get(String name, Class<T> type) {
        return type.cast(Objects.requireNonNull(fields.get(name), name));
    }

    String text(String name) {
        return get(name, String.class);
    }

    String id() {
        return text("id");
    }

    Row row(String name) {
        return get(name, Row.class);
    }

    @SuppressWarnings("unchecked") // Every list in a row holds rows.
    List<Row> rows(String name) {
        return (List<Row>) fields.getOrDefault(name, List.of());
    }
}
