package dev.sluice.fsm.check;

/** Watches one search, and judges it at the end. Situations are numbered in the order in which they were reached. */
interface Property<S extends Enum<S>, F, E, X, W> {
    /** A step: the action at this position among those of situation {@code from}. */
    record Edge(int from, int action, int to) {}

    default void reached(int id, Situation<S, F, W> situation) {}

    /** Called for every step, in the order of {@code from}. */
    default void stepped(Edge edge, Step<S, F, E, X, W> step) {}

    /** Called once every step from this situation has been played. */
    default void expanded(int id, Situation<S, F, W> situation) {}

    Result judge(String name, Search<S, F, E, X, W> search);
}
