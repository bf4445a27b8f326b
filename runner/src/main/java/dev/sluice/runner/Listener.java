package dev.sluice.runner;

/**
 * Hears what the engine does, after it is stored. Calls come one at a time on the engine's thread, so they should be
 * quick. An exception is logged and changes nothing.
 */
@FunctionalInterface
public interface Listener {
    /** A machine took a row. The state may be the same before and after. */
    void onTransition(Transition transition);

    /** Something needs a person. The project's chats get the same text. */
    default void onAlert(String project, String text) {}
}
