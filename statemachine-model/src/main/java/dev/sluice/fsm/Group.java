package dev.sluice.fsm;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;

/**
 * A named set of states. Groups may overlap. A machine enters and leaves one only by crossing its border, and a row that
 * starts from one is tried where it was declared, as if it had named the members.
 *
 * @param <S> the states
 */
public record Group<S extends Enum<S>>(String name, Set<S> states) implements Place<S> {
    public Group {
        Objects.requireNonNull(name);
        if (states.isEmpty()) {
            throw new IllegalArgumentException("group '" + name + "' has no states");
        }
        states = Collections.unmodifiableSet(EnumSet.copyOf(states));
    }

    @SafeVarargs
    public static <S extends Enum<S>> Group<S> of(String name, S first, S... rest) {
        return new Group<>(name, EnumSet.of(first, rest));
    }

    @Override
    public String toString() {
        return name;
    }
}
