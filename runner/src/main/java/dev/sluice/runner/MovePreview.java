package dev.sluice.runner;

/**
 * What a ticket's machine would make of a person's moving its card.
 *
 * @param text what would follow, or why the card would be put back, as whole sentences
 */
public record MovePreview(Outcome outcome, String text) {
    /** How the move would end. */
    public enum Outcome {
        TAKEN,
        /** Sluice would move the card back. */
        PUT_BACK,
        /** The card may move, but the ticket's agent would work and spend on. */
        AGENT_GOES_ON
    }
}
