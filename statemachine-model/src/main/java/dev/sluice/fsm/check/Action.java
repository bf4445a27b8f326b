package dev.sluice.fsm.check;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One thing that can happen next. It may change the world, and it may reach the machine as an event.
 *
 * @param <E> the events
 * @param <W> the world
 */
public final class Action<E, W> {
    private final String actor;
    private final String label;
    private final @Nullable E event;
    private final W world;

    private Action(String actor, String label, @Nullable E event, W world) {
        this.actor = Objects.requireNonNull(actor);
        this.label = Objects.requireNonNull(label);
        this.event = event;
        this.world = Objects.requireNonNull(world);
    }

    /** The actor leaves the world like this, and the machine is given the event. */
    public static <E, W> Action<E, W> sending(String actor, String label, E event, W world) {
        return new Action<>(actor, label, Objects.requireNonNull(event), world);
    }

    /** The actor leaves the world like this, and the machine isn't told. */
    public static <E, W> Action<E, W> unseen(String actor, String label, W world) {
        return new Action<>(actor, label, null, world);
    }

    /** Who acts: a participant in a trace's sequence diagram. */
    public String actor() {
        return actor;
    }

    /** What the actor does, in a few words. */
    public String label() {
        return label;
    }

    public Optional<E> event() {
        return Optional.ofNullable(event);
    }

    /** The world after the action, before any effect of the event. */
    public W world() {
        return world;
    }

    @Override
    public String toString() {
        return actor + ": " + label;
    }
}
