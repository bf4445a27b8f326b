package dev.sluice.fsm;

import java.util.Set;

/**
 * Somewhere that a machine can enter and leave: a state, which may have children, or a {@link Group}.
 *
 * @param <S> the states
 */
public sealed interface Place<S extends Enum<S>> permits Place.State, Group {
    String name();

    /** The states as they were named, without their children. */
    Set<S> states();

    /** One state, with all that is nested in it. */
    record State<S extends Enum<S>>(S state) implements Place<S> {
        @Override
        public String name() {
            return state.name();
        }

        @Override
        public Set<S> states() {
            return Set.of(state);
        }

        @Override
        public String toString() {
            return name();
        }
    }
}
