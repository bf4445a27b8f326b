package dev.sluice.fsm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which states are inside which. A machine is always in a leaf, and through it in each of the leaf's ancestors.
 *
 * @param <S> the states
 */
public final class Nesting<S extends Enum<S>> {
    private final Class<S> type;
    private final Map<S, List<S>> children;
    private final Map<S, S> parents;

    Nesting(Class<S> type) {
        this.type = type;
        this.children = new EnumMap<>(type);
        this.parents = new EnumMap<>(type);
    }

    /** Throws {@link IllegalArgumentException} unless the result is still a tree. */
    Nesting<S> with(S parent, List<S> nested) {
        if (children.containsKey(parent)) {
            throw new IllegalArgumentException("the children of " + parent + " are declared twice");
        }
        Nesting<S> more = new Nesting<>(type);
        more.children.putAll(children);
        more.parents.putAll(parents);
        more.children.put(parent, List.copyOf(nested));
        for (S child : nested) {
            if (isIn(parent, child)) {
                throw new IllegalArgumentException(child + " would be nested in itself");
            }
            S other = more.parents.put(child, parent);
            if (other != null) {
                throw new IllegalArgumentException(child + " is nested twice: in " + other + " and in " + parent);
            }
        }
        return more;
    }

    /** Every constant of the enum, parents included. */
    public List<S> all() {
        return List.of(type.getEnumConstants());
    }

    public Optional<S> parent(S state) {
        return Optional.ofNullable(parents.get(state));
    }

    /** The initial child comes first. A leaf has none. */
    public List<S> children(S state) {
        return children.getOrDefault(state, List.of());
    }

    /** Whether the state is the other, or nested in it at any depth. */
    public boolean isIn(S state, S other) {
        return lineage(state).contains(other);
    }

    /** The leaf that a row to this state ends in, by way of initial children. */
    public S landing(S state) {
        List<S> nested = children(state);
        return nested.isEmpty() ? state : landing(nested.get(0));
    }

    /** The leaves in which the machine is in this place. */
    public Set<S> leaves(Place<S> place) {
        Set<S> leaves = EnumSet.noneOf(type);
        place.states().forEach(state -> addLeaves(state, leaves));
        return Collections.unmodifiableSet(leaves);
    }

    /** The state, then its parent, and so on outwards. */
    public List<S> lineage(S state) {
        List<S> lineage = new ArrayList<>();
        for (S at = state; at != null; at = parents.get(at)) {
            lineage.add(at);
        }
        return Collections.unmodifiableList(lineage);
    }

    Set<S> leaves(List<Place<S>> places) {
        Set<S> leaves = EnumSet.noneOf(type);
        places.forEach(place -> leaves.addAll(leaves(place)));
        return Collections.unmodifiableSet(leaves);
    }

    private void addLeaves(S state, Set<S> leaves) {
        if (children(state).isEmpty()) {
            leaves.add(state);
        }
        children(state).forEach(child -> addLeaves(child, leaves));
    }
}
