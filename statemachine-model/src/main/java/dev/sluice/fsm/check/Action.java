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
    private final Step.Kind kind;
    private final String actor;
    private final String label;
    private final @Nullable E event;
    private final W world;
    private final @Nullable String timer;
    private final Answerers.@Nullable Asked<E> asked;

    private Action(
            Step.Kind kind,
            String actor,
            String label,
            @Nullable E event,
            W world,
            @Nullable String timer,
            Answerers.@Nullable Asked<E> asked) {
        this.kind = kind;
        this.actor = Objects.requireNonNull(actor);
        this.label = Objects.requireNonNull(label);
        this.event = event;
        this.world = Objects.requireNonNull(world);
        this.timer = timer;
        this.asked = asked;
    }

    /** The actor leaves the world like this, and the machine is given the event. */
    public static <E, W> Action<E, W> sending(String actor, String label, E event, W world) {
        return new Action<>(Step.Kind.ENVIRONMENT, actor, label, Objects.requireNonNull(event), world, null, null);
    }

    /** The actor leaves the world like this, and the machine isn't told. */
    public static <E, W> Action<E, W> unseen(String actor, String label, W world) {
        return new Action<>(Step.Kind.ENVIRONMENT, actor, label, null, world, null, null);
    }

    static <E, W> Action<E, W> starting(W world) {
        return new Action<>(Step.Kind.START, "host", "starts the machine", null, world, null, null);
    }

    static <E, W> Action<E, W> firing(String timer, W world) {
        return new Action<>(Step.Kind.TIMER, "clock", timer + " is due", null, world, timer, null);
    }

    static <E, W> Action<E, W> replying(Answerers.Asked<E> asked, E reply, W world) {
        return new Action<>(Step.Kind.REPLY, asked.request(), "answers " + reply, reply, world, null, asked);
    }

    static <E, W> Action<E, W> replyingLate(Answerers.Asked<E> asked, E reply, W world) {
        return new Action<>(Step.Kind.LATE_REPLY, asked.request(), "answers late " + reply, reply, world, null, asked);
    }

    static <E, W> Action<E, W> neverReplying(Answerers.Asked<E> asked, W world) {
        return new Action<>(Step.Kind.NO_REPLY, asked.request(), "never answers", null, world, null, asked);
    }

    /** Who acts: a participant in a trace's sequence diagram. */
    public String actor() {
        return actor;
    }

    /** What the actor does, in a few words. */
    public String label() {
        return label;
    }

    /** Empty if the action is unseen, a timer's or the start. */
    public Optional<E> event() {
        return Optional.ofNullable(event);
    }

    /** The world after the action, before any effect of the event. */
    public W world() {
        return world;
    }

    Step.Kind kind() {
        return kind;
    }

    @Nullable
    String timer() {
        return timer;
    }

    /** The asking that this action answers or loses. */
    Answerers.@Nullable Asked<E> asked() {
        return asked;
    }

    @Override
    public String toString() {
        return actor + ": " + label;
    }
}
