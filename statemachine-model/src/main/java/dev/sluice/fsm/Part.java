package dev.sluice.fsm;

/**
 * Rows that several machines can share. A part sees only its own field of their facts.
 *
 * @param <S> the states
 * @param <P> the part's own facts
 * @param <E> the events
 * @param <X> the effects
 */
@FunctionalInterface
public interface Part<S extends Enum<S>, P, E, X> {
    void addTo(MachineBuilder<S, P, E, X> machine);
}
