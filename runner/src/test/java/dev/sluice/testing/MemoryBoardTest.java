package dev.sluice.testing;

import dev.sluice.port.Board;
import dev.sluice.testkit.BoardContract;
import java.util.List;
import java.util.Set;

class MemoryBoardTest extends BoardContract {
    private final MemoryBoard board = new MemoryBoard();

    @Override
    protected Board board() {
        return board;
    }

    @Override
    protected Set<Extra> lacks() {
        return Set.of(Extra.DEFERRING);
    }

    @Override
    protected String addCard(String title, String body, String column) {
        String id = board.add(title, column);
        board.edit(id, card -> card.body(body));
        return id;
    }

    @Override
    protected void moveCard(String cardId, String column) {
        board.drag(cardId, column);
    }

    @Override
    protected void setPriority(String cardId, int priority) {
        board.edit(cardId, card -> card.priority(priority));
    }

    @Override
    protected void block(String cardId, String blockerId) {
        board.block(cardId, blockerId);
    }

    @Override
    protected List<String> comments(String cardId) {
        return board.comments(cardId);
    }

    @Override
    protected void archiveCard(String cardId) {
        board.edit(cardId, card -> card.archived(true));
    }

    @Override
    protected void deleteCard(String cardId) {
        board.delete(cardId);
    }

    @Override
    protected void takeOutOfScope(String cardId) {
        board.edit(cardId, card -> card.inScope(false));
    }
}
