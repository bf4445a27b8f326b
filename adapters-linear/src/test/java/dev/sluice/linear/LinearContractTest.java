package dev.sluice.linear;

import dev.sluice.port.Board;
import dev.sluice.simulators.ManualClock;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.testkit.BoardContract;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

class LinearContractTest extends BoardContract {
    private final LinearSimulator linear = new LinearSimulator(new ManualClock());
    private final Board board =
            OnLinear.builder(linear).label(LinearSimulator.LABEL).build();

    @AfterEach
    void stopLinear() {
        linear.close();
    }

    @Override
    protected Board board() {
        return board;
    }

    @Override
    protected String addCard(String title, String body, String column) {
        return linear.add(title, body, column);
    }

    @Override
    protected void moveCard(String cardId, String column) {
        linear.move(cardId, column);
    }

    @Override
    protected void setPriority(String cardId, int priority) {
        linear.prioritize(cardId, priority);
    }

    @Override
    protected void block(String cardId, String blockerId) {
        linear.block(cardId, blockerId);
    }

    @Override
    protected List<String> comments(String cardId) {
        return linear.comments(cardId);
    }

    @Override
    protected void archiveCard(String cardId) {
        linear.archive(cardId);
    }

    @Override
    protected void deleteCard(String cardId) {
        linear.delete(cardId);
    }

    @Override
    protected void takeOutOfScope(String cardId) {
        linear.unlabel(cardId, LinearSimulator.LABEL);
    }
}
