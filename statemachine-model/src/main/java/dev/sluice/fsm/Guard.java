package dev.sluice.fsm;

import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * A named condition on the facts and the event. The name is what a refusal reports and a diagram shows.
 *
 * @param <F> the facts it reads
 * @param <E> the event it reads
 */
public final class Guard<F, E> {
    private final String name;
    private final BiPredicate<? super F, ? super E> condition;

    /** The code that made the condition, which tells apart different guards that happen to share a name. */
    private final Object origin;

    private Guard(String name, Object origin, BiPredicate<? super F, ? super E> condition) {
        this.name = Objects.requireNonNull(name);
        this.origin = origin;
        this.condition = Objects.requireNonNull(condition);
    }

    /** A guard on the facts and the event. The condition must be pure. */
    public static <F, E> Guard<F, E> of(String name, BiPredicate<? super F, ? super E> condition) {
        return new Guard<>(name, condition.getClass(), condition);
    }

    /** A guard on the facts alone, which fits a row on any event. */
    public static <F> Guard<F, Object> onFacts(String name, Predicate<? super F> condition) {
        return new Guard<>(name, condition.getClass(), (facts, event) -> condition.test(facts));
    }

    /** The opposite of a guard, named "not" and its name. */
    public static <F, E> Guard<F, E> not(Guard<F, E> guard) {
        return new Guard<>(opposite(guard.name), List.of("not", guard.origin), guard.condition.negate());
    }

    static String opposite(String name) {
        return "not " + name;
    }

    public String name() {
        return name;
    }

    public boolean test(F facts, E event) {
        return condition.test(facts, event);
    }

    /** Whether both have one name and were made by the same code, as by two calls of one factory method. */
    boolean isSameAs(Guard<?, ?> other) {
        return name.equals(other.name) && origin.equals(other.origin);
    }

    <G> Guard<G, E> over(Field<G, F> field) {
        return new Guard<>(name, List.of(field, origin), (whole, event) -> test(field.get(whole), event));
    }

    @Override
    public String toString() {
        return name;
    }
}
