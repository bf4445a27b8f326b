package com.example.embedded;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.testkit.BoardContract;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

class MemoryBoardTest extends BoardContract {
    private final MemoryBoard board = new MemoryBoard("a-made-up-secret");
    private int cards;

    @Override
    protected Board board() {
        return board;
    }

    @Override
    protected Set<Extra> lacks() {
        return EnumSet.allOf(Extra.class);
    }

    @Override
    protected String todo() {
        return "Ready";
    }

    @Override
    protected String doing() {
        return "In progress";
    }

    @Override
    protected String addCard(String title, String body, String column) {
        String id = "S-" + ++cards;
        board.add(Card.builder().id(id).key(id).title(title).body(body).column(column).build());
        return id;
    }

    @Override
    protected void moveCard(String cardId, String column) {
        board.move(cardId, column);
    }

    @Override
    protected List<String> comments(String cardId) {
        return board.comments();
    }
}
