package dev.sluice.fsm.check;

/**
 * A machine and its surroundings at one moment.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <W> the world outside the machine
 */
public record Situation<S, F, W>(S state, F facts, W world) {}
