package dev.sluice.workflow;

/**
 * The teammate who gave an order in a comment.
 *
 * @param operator whether the project lists them as one, and the comment is still as they wrote it
 */
public record Commenter(String name, boolean operator, Timing timing) {
    /** When a comment was written. It may be read much later, when the ticket waits for something else. */
    public enum Timing {
        /** Before the open question was asked, or in an earlier question's thread. */
        EARLY,
        /** Since the ticket came to its state, but not known to be after a question of Sluice's. */
        IN_THIS_STATE,
        AFTER_THE_QUESTION,
        /** While the card was canceled, archived or out of scope, or before that. */
        WHILE_AWAY
    }
}
