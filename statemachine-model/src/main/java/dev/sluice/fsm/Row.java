package dev.sluice.fsm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One line of a machine's table: in these states, on this kind of event, when these guards hold, go there.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 */
public final class Row<S extends Enum<S>, F, E, X> {
    private final String name;
    private final Set<S> from;
    private final Class<? extends E> eventType;
    private final List<Guard<F, E>> guards;
    private final @Nullable S target;
    private final List<BiFunction<F, E, F>> updates;
    private final List<Emit<F, E, X>> emits;

    Row(
            String name,
            Set<S> from,
            Class<? extends E> eventType,
            List<Guard<F, E>> guards,
            @Nullable S target,
            List<BiFunction<F, E, F>> updates,
            List<Emit<F, E, X>> emits) {
        this.name = name;
        this.from = Collections.unmodifiableSet(EnumSet.copyOf(from));
        this.eventType = eventType;
        this.guards = List.copyOf(guards);
        this.target = target;
        this.updates = List.copyOf(updates);
        this.emits = List.copyOf(emits);
    }

    /** The name, unique in its machine. */
    public String name() {
        return name;
    }

    /** The states in which the row applies. */
    public Set<S> from() {
        return from;
    }

    /** The row applies to events of this type and its subtypes. */
    public Class<? extends E> eventType() {
        return eventType;
    }

    /** The guards' names, in the order in which they are tried. */
    public List<String> guards() {
        return guards.stream().map(Guard::name).toList();
    }

    /** The state that the row leads to, or empty if it stays where it is. */
    public Optional<S> target() {
        return Optional.ofNullable(target);
    }

    /** The effects' names, in the order in which they are emitted. */
    public List<String> effects() {
        return emits.stream().map(Emit::name).toList();
    }

    Row<S, F, E, X> without(String guard) {
        List<Guard<F, E>> kept =
                guards.stream().filter(other -> !other.name().equals(guard)).toList();
        return new Row<>(name, from, eventType, kept, target, updates, emits);
    }

    List<Guard<F, E>> conditions() {
        return guards;
    }

    Decision.Taken<S, F, X> take(S state, F facts, E event) {
        F updated = facts;
        for (BiFunction<F, E, F> update : updates) {
            updated = update.apply(updated, event);
        }
        List<X> effects = emits.isEmpty() ? List.of() : new ArrayList<>(emits.size());
        for (Emit<F, E, X> emit : emits) {
            updated = emit.note(updated, event);
            effects.add(emit.make(updated, event));
        }
        return new Decision.Taken<>(name, state, target == null ? state : target, updated, effects);
    }

    @Override
    public String toString() {
        return name;
    }
}
