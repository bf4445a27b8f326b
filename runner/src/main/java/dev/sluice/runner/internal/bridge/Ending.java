package dev.sluice.runner.internal.bridge;

/** How a conversation ended, as its last event says. A program that dies leaves no such event, unless it never spoke. */
public enum Ending {
    /** The session opened, and there was no prompt to send. */
    READY,
    ANSWERED,
    /** The program gave no answer in the required form, even when it was reminded. */
    UNANSWERED,
    /** The program ended its turn early. The text is the protocol's stop reason. */
    STOPPED,
    OVER_BUDGET,
    /** The program can't be started or doesn't speak the protocol as it is configured, so no call would work. */
    UNFIT,
    /** The program answered a request before the prompt with an error, whose code is given. */
    NO_SESSION,
    /** The program answered the prompt with an error, whose code is given. */
    ERROR
}
