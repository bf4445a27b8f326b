package dev.sluice.simulators.linear;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns Linear's filter arguments into predicates. */
final class Filters {
    private Filters() {}

    static Predicate<Object> compile(@Nullable Object filter) {
        Predicate<Object> all = value -> true;
        if (filter instanceof Map<?, ?> clauses) {
            for (Map.Entry<?, ?> clause : clauses.entrySet()) {
                all = all.and(clause((String) clause.getKey(), clause.getValue()));
            }
        }
        return all;
    }

    private static Predicate<Object> clause(String name, Object operand) {
        return switch (name) {
            case "eq" -> operand::equals;
            case "eqIgnoreCase" -> value -> ((String) operand).equalsIgnoreCase((String) value);
            case "in" -> Set.copyOf((List<?>) operand)::contains;
            case "gte" -> notBefore(Instant.parse((String) operand));
            case "some" -> some(compile(operand));
            default -> field(name, (Map<?, ?>) operand);
        };
    }

    private static Predicate<Object> notBefore(Instant bound) {
        return value -> !((Instant) value).isBefore(bound);
    }

    private static Predicate<Object> some(Predicate<Object> item) {
        return value -> ((List<?>) value).stream().anyMatch(item);
    }

    private static Predicate<Object> field(String name, Map<?, ?> filter) {
        if (name.equals("id") && filter.get("in") instanceof List<?> ids) {
            ids.forEach(id -> Workspace.requireUuid((String) id));
        }
        if (name.equals("parent")) {
            // A row holds only its parent's id.
            Predicate<Object> matches = compile(filter);
            return value ->
                    ((Row) value).find("parentId") instanceof String id && matches.test(new Row(Map.of("id", id)));
        }
        Predicate<Object> matches = compile(filter);
        return value -> matches.test(((Row) value).get(name, Object.class));
    }
}
