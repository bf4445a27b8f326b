package dev.sluice.fsm.check;

/** Watches one search, and judges it at the end. Situations are numbered in the order in which they were reached. */
interface Property<S extends Enum<S>, F, E, X, W> {
    /** A step: the action at this position among those of situation {@code from}. */
    record Edge(int from, int action, int to) {}

    /** Called first, if the start did anything. */
    default void started(Step<S, F, E, X, W> start) {}

    default void reached(int id, Situation<S, F, W> situation) {}

    /** Called for every step, in the order of {@code from}. */
    default void stepped(Edge edge, Step<S, F, E, X, W> step) {}

    /** Called once every step from this situation has been played. */
    default void expanded(int id, Situation<S, F, W> situation) {}

    /** Notes on the sample all that the verdict depends on there, and keeps any evidence that the search lacks. */
    default void sampled(String name, Sample<S, F, E, X, W> sample) {}

    Result judge(String name, Search<S, F, E, X, W> search);
}
