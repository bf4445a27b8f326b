package dev.sluice.github;

import static dev.sluice.simulators.github.ProjectBoard.number;

import dev.sluice.port.Board;
import dev.sluice.simulators.ManualClock;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.github.ProjectBoard;
import dev.sluice.testkit.BoardContract;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class GitHubBoardContractTest extends BoardContract {
    private GitHubSimulator github;
    private ProjectBoard project;
    private Board board;

    @BeforeEach
    void start(@TempDir Path folder) {
        github = GitHubSimulator.in(folder, new ManualClock());
        project = github.project();
        board = Simulated.board(github).label("Sluice").build();
    }

    @AfterEach
    void stop() {
        Simulated.stop(github);
    }

    @Override
    protected Board board() {
        return board;
    }

    @Override
    protected String addCard(String title, String body, String column) {
        return ProjectBoard.id(project.add(title, body, column, "sluice"));
    }

    @Override
    protected void moveCard(String cardId, String column) {
        project.move(number(cardId), column);
    }

    @Override
    protected void setPriority(String cardId, int priority) {
        project.prioritize(
                number(cardId), List.of("Urgent", "High", "Medium", "Low").get(priority - 1));
    }

    @Override
    protected void block(String cardId, String blockerId) {
        project.block(number(cardId), number(blockerId));
    }

    @Override
    protected List<String> comments(String cardId) {
        return project.get(number(cardId)).comments();
    }

    @Override
    protected void complete(String cardId) {
        project.close(number(cardId), "COMPLETED");
    }

    @Override
    protected void deleteCard(String cardId) {
        project.delete(number(cardId));
    }

    @Override
    protected void takeOutOfScope(String cardId) {
        project.unlabel(number(cardId), "sluice");
    }
}
