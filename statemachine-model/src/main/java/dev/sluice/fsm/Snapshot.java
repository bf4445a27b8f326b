package dev.sluice.fsm;

import java.util.Objects;

/**
 * All that there is to store of a running machine. Its deadlines and open requests are in the facts.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public record Snapshot<S extends Enum<S>, F>(S state, F facts) {
    public Snapshot {
        Objects.requireNonNull(state, "state");
        Objects.requireNonNull(facts, "facts");
    }
}
