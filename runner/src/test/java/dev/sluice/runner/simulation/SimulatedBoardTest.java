package dev.sluice.runner.simulation;

import dev.sluice.port.Board;
import dev.sluice.port.Comment;
import dev.sluice.runner.WorkflowType;
import dev.sluice.testkit.BoardContract;
import dev.sluice.workflow.Column;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the simulation proves holds only if its board, without faults, is one that the port allows. */
class SimulatedBoardTest extends BoardContract {
    private final Scene scene = new Scene(1, Set.of());
    private final Team team = new Team(scene, WorkflowType.PIPELINE);

    @BeforeEach
    void empty() {
        team.items.clear();
    }

    @Override
    protected Board board() {
        return team.board;
    }

    @Override
    protected Set<Extra> lacks() {
        return Set.of(Extra.DEFERRING);
    }

    @Override
    protected String addCard(String title, String body, String column) {
        scene.time.stamp();
        Item item = new Item(scene, team, "P-" + team.items.size(), column(column));
        item.priority = 0;
        team.items.add(item);
        return item.key;
    }

    @Override
    protected void moveCard(String cardId, String column) {
        team.board.put(team.item(cardId), column(column), Item.Presence.PRESENT);
    }

    @Override
    protected void setPriority(String cardId, int priority) {
        team.item(cardId).priority = priority;
    }

    @Override
    protected void block(String cardId, String blockerId) {
        team.item(cardId).blockers.add(team.item(blockerId));
    }

    @Override
    protected List<String> comments(String cardId) {
        return team.item(cardId).talk.own().map(Comment::text).toList();
    }

    @Override
    protected void deleteCard(String cardId) {
        team.board.put(team.item(cardId), Column.TODO, Item.Presence.DELETED);
    }

    @Override
    protected void takeOutOfScope(String cardId) {
        team.board.put(team.item(cardId), Column.TODO, Item.Presence.OUT_OF_SCOPE);
    }

    @Override
    protected String unknownId() {
        return "P-9999";
    }

    @Test
    @Override
    public void showsACardAsItWasWritten() {
        Assumptions.abort("a simulated card's text is only a count of its edits");
    }

    private Column column(String name) {
        return team.columns().stream()
                .filter(column -> team.workflow.columnName(column).equals(name))
                .findFirst()
                .orElseThrow();
    }
}
