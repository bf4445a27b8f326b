package dev.sluice.port;

import java.time.Instant;
import java.util.Optional;

/**
 * When someone without write access changed a card's title or body, and who.
 *
 * @param repeats how many other such edits have the same time, on a board whose times are coarse
 * @param digest on a board that keeps no history of edits, a cryptographic hash of text that a stranger can change. Any other
 *     hash then counts as a later edit
 */
public record StrangersEdit(Instant at, String author, int repeats, Optional<String> digest) {
    public StrangersEdit(Instant at, String author) {
        this(at, author, 0);
    }

    public StrangersEdit(Instant at, String author, int repeats) {
        this(at, author, repeats, Optional.empty());
    }

    public boolean isAfter(StrangersEdit other) {
        if (digest.isPresent()) {
            return !digest.equals(other.digest);
        }
        return at.equals(other.at) ? repeats > other.repeats : at.isAfter(other.at);
    }
}
