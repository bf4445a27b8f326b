package dev.sluice.runner;

import dev.sluice.port.Card;
import java.util.List;

/**
 * The board in the state folder, as a person uses it. A running engine notices each change at once. Keys and columns are
 * matched ignoring case and surrounding space; a wrong one throws {@link UsageException} and changes nothing. Hosts use
 * this interface but don't implement it.
 */
public interface LocalBoard {
    /** Adds a card, by default to the column from which work is picked up. It needs a title. */
    Card add(CardEdit card);

    Card edit(String key, CardEdit edit);

    default Card move(String key, String column) {
        return edit(key, CardEdit.builder().column(column).build());
    }

    /** The columns that a card can be in, from left to right. */
    List<String> columns();

    Card card(String key);

    /** Every card, archived ones included, oldest first. */
    List<Card> cards();

    /** What Sluice has written on a card, oldest first. */
    List<String> comments(String key);
}
