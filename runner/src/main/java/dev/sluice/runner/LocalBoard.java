package dev.sluice.runner;

import dev.sluice.port.Attachment;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import java.util.List;
import java.util.Optional;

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

    /** The card that this one is a sub-issue of. */
    Optional<Card> parent(String key);

    /** The card's own files, and then those of its comments. */
    List<Attachment> attachments(String key);

    /**
     * Comments as a person, under the name of this process's account. The text, of up to 1 MB, reaches the card's agents,
     * or gives an order such as {@code /sluice reply yes}.
     */
    default Comment comment(String key, String text) {
        return comment(key, text, List.of());
    }

    /** The same, with files. Then the text may be empty. */
    default Comment comment(String key, String text, List<CardFile> files) {
        return commentAs(System.getProperty("user.name", "someone"), key, text, files);
    }

    /** The same, under this name. It is only shown: every person on the local board is an operator. */
    Comment commentAs(String author, String key, String text, List<CardFile> files);

    /** Every comment on a card, people's and Sluice's, oldest first. */
    List<Comment> discussion(String key);

    /** What Sluice has written on a card, oldest first. */
    List<String> comments(String key);
}
