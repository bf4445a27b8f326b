package dev.sluice.fsm.json;

import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares facts with their reading. Unlike {@code equals}, it looks inside a record's arrays, and at a sorted collection's order. */
final class Likeness {
    private Likeness() {}

    static boolean same(@Nullable Object one, @Nullable Object other) {
        if (one instanceof Record && other != null && one.getClass() == other.getClass()) {
            return List.of(one.getClass().getRecordComponents()).stream()
                    .allMatch(component -> same(value(component, one), value(component, other)));
        }
        if (one instanceof List<?> first && other instanceof List<?> second) {
            return first.size() == second.size()
                    && IntStream.range(0, first.size()).allMatch(i -> same(first.get(i), second.get(i)));
        }
        if (one instanceof SortedSet<?> first && other instanceof SortedSet<?> second) {
            return Objects.equals(first.comparator(), second.comparator()) && first.equals(second);
        }
        if (one instanceof SortedMap<?, ?> first && other instanceof SortedMap<?, ?> second) {
            return Objects.equals(first.comparator(), second.comparator()) && first.equals(second);
        }
        return Objects.deepEquals(one, other);
    }

    private static @Nullable Object value(RecordComponent component, Object holder) {
        try {
            var accessor = component.getAccessor();
            accessor.trySetAccessible();
            return accessor.invoke(holder);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("can't read " + component, e);
        }
    }
}
