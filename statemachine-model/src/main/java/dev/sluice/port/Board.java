package dev.sluice.port;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** An issue board. It knows nothing of workflows: it reports cards and carries out moves. */
public interface Board extends Service {
    /** The columns' names, as the board spells them. */
    List<String> columns();

    /**
     * Which cards this board takes, so that Sluice can refuse a second project that would take them too. It must answer from
     * memory.
     */
    default Optional<CardClaim> claim() {
        return Optional.empty();
    }

    /**
     * Lists cards. Without a cursor, that is every card in scope that isn't archived. With one, it is at least every card
     * that changed or was commented on since the listing that gave it, including cards that left the scope; repeats are harmless. A board that
     * returns no cursor is listed in full each time.
     */
    Listing poll(Optional<String> cursor);

    /**
     * Reads these cards and their blockers afresh, whether or not they are archived or in scope. A card that is neither
     * listed nor marked unreadable counts as deleted.
     */
    Listing read(Set<String> cardIds);

    /**
     * Like {@link #read} for one card, but with its {@link Listing#background() background}. It is called as each job
     * starts.
     */
    default Listing readWhole(String cardId) {
        return read(Set.of(cardId));
    }

    /**
     * The content of a file that {@link #readWhole} listed.
     *
     * @throws ServiceException of kind {@code REJECTED}, if it is over the limit, or is gone or refused
     */
    default byte[] download(Attachment attachment, int limitBytes) {
        throw ServiceException.rejected("this board hands out no files");
    }

    /**
     * A card's comments, oldest first, with replies among them. It may leave out all but the newest 1,000. It is called
     * when {@link Card#latestComment()} changes.
     */
    default List<Comment> discussion(String cardId) {
        return List.of();
    }

    /** Puts a card in a column, spelled as in {@link #columns()}, and returns the card as written. */
    Card move(String cardId, String column);

    /** Adds a comment in Markdown, unless one with this id (a version 4 UUID) was added before. */
    void comment(String cardId, UUID commentId, String text);

    /** Like {@link #comment}, but in the thread that begins with the comment of this id, if that is still there. */
    default void reply(String cardId, String thread, UUID commentId, String text) {
        comment(cardId, commentId, text);
    }

    /** Whether people can reply to a comment in a thread. It must answer from memory. */
    default boolean hasThreads() {
        return false;
    }

    /** Shows a pull request on a card. Repeating it must be harmless. */
    default void link(String cardId, PullRequest pullRequest) {}

    /** Puts a card last in the board's own order. */
    default void defer(String cardId) {}

    /** Closes the card's issue as completed, where a column alone doesn't, and returns whether a fresh read shows that. */
    default boolean close(String cardId) {
        return true;
    }

    /** Archives a card. Repeating it must be harmless. */
    default void archive(String cardId) {}

    /** Files a new issue that follows up a card and that nothing will pick up, unless one with this id was filed before. */
    default void fileFollowUp(String cardId, UUID followUpId, String title, String body) {
        comment(cardId, followUpId, "**" + title + "**\n\n" + body);
    }
}
