package dev.sluice.runner;

import dev.sluice.workflow.Command;
import java.util.Optional;

/**
 * One thing that a person can do to move a ticket. The reader's own surface says how: by a command, a button or a comment.
 *
 * @param command set exactly for an order
 * @param column the board's name for the column, set exactly for a move
 * @param outcome what would follow, as a clause in plain words: "the agent reworks the pull request"
 */
public record Advice(Kind kind, Optional<Command> command, Optional<String> column, String outcome) {
    /** What the person does. */
    public enum Kind {
        ORDER,
        MOVE,
        MERGE,
        RESUME
    }
}
