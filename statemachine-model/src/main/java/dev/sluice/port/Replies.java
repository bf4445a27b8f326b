package dev.sluice.port;

import java.util.List;
import java.util.Optional;

/** The operators' replies since a cursor, oldest first, and what to pass to the next read. Empty keeps the cursor. */
public record Replies(List<Reply> replies, Optional<String> cursor) {
    public Replies {
        replies = List.copyOf(replies);
    }
}
