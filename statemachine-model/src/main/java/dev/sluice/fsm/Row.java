package dev.sluice.fsm;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One line of a machine's table, as it was declared: in these states, on this trigger, when these guards hold, go there.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 */
public final class Row<S extends Enum<S>, F, E, X> {
    private final String name;
    private final List<Place<S>> sources;
    private final Set<S> from;
    private final Trigger trigger;
    private final List<Guard<F, Object>> guards;
    private final @Nullable S target;
    private final List<Deed<F, X>> deeds;

    Row(
            String name,
            List<Place<S>> sources,
            Set<S> from,
            Trigger trigger,
            List<Guard<F, Object>> guards,
            @Nullable S target,
            List<Deed<F, X>> deeds) {
        this.name = name;
        this.sources = sources;
        this.from = from;
        this.trigger = trigger;
        this.guards = List.copyOf(guards);
        this.target = target;
        this.deeds = deeds;
    }

    /** The name. Rows of a machine share one only if they share no state. */
    public String name() {
        return name;
    }

    /** The states, parents or groups that the row names. */
    public List<Place<S>> sources() {
        return sources;
    }

    /** The leaves in which the row applies. */
    public Set<S> from() {
        return from;
    }

    public Trigger trigger() {
        return trigger;
    }

    /** See {@link Trigger#eventType()}. */
    public Class<?> eventType() {
        return trigger.eventType();
    }

    /** The guards' names, in the order in which they are tried. */
    public List<String> guards() {
        return guards.stream().map(Guard::name).toList();
    }

    /** The state that the row names as its target, which may be a parent, or empty if it stays where it is. */
    public Optional<S> target() {
        return Optional.ofNullable(target);
    }

    /** The names of its own effects, and of what it asks, starts and cancels, in order. */
    public List<String> effects() {
        return Deed.labels(deeds);
    }

    Row<S, F, E, X> without(String guard) {
        List<Guard<F, Object>> kept =
                guards.stream().filter(other -> !other.name().equals(guard)).toList();
        return new Row<>(name, sources, from, trigger, kept, target, deeds);
    }

    /** The request or timer whose reply or deadline triggers it. */
    Optional<Wait> awaited() {
        if (trigger instanceof Trigger.Reply reply) {
            return Optional.of(reply.request());
        }
        return trigger instanceof Trigger.After after ? Optional.of(after.timer()) : Optional.empty();
    }

    boolean ends(Wait wait) {
        return awaited().filter(own -> own.name().equals(wait.name())).isPresent();
    }

    List<Guard<F, Object>> conditions() {
        return guards;
    }

    List<Deed<F, X>> deeds() {
        return deeds;
    }

    @Override
    public String toString() {
        return name;
    }
}
