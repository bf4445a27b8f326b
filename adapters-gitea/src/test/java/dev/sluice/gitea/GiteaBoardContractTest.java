package dev.sluice.gitea;

import dev.sluice.port.Board;
import dev.sluice.simulators.gitea.GiteaRepository;
import dev.sluice.testkit.BoardContract;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;

class GiteaBoardContractTest extends BoardContract {
    private GiteaRepository repository;
    private Board board;

    @BeforeEach
    void makeBoard() {
        repository = Adapters.withLabels(GiteaRepository.create());
        board = Adapters.board(repository).build();
    }

    @Override
    protected Board board() {
        return board;
    }

    @Override
    protected String addCard(String title, String body, String column) {
        return Long.toString(repository.file(repository.owner(), title, body, "sluice", "status/" + column));
    }

    @Override
    protected void moveCard(String cardId, String column) {
        repository.label(Long.parseLong(cardId), "status/" + column);
    }

    @Override
    protected void setPriority(String cardId, int priority) {
        String label =
                "Priority/" + List.of("Critical", "High", "Medium", "Low").get(priority - 1);
        repository.defineLabel(label, true);
        repository.label(Long.parseLong(cardId), label);
    }

    @Override
    protected void block(String cardId, String blockerId) {
        repository.block(Long.parseLong(cardId), repository, Long.parseLong(blockerId));
    }

    @Override
    protected List<String> comments(String cardId) {
        return repository.comments(Long.parseLong(cardId));
    }

    @Override
    protected void complete(String cardId) {
        moveCard(cardId, done());
        repository.close(Long.parseLong(cardId));
    }

    @Override
    protected void archiveCard(String cardId) {
        repository.close(Long.parseLong(cardId));
    }

    @Override
    protected void deleteCard(String cardId) {
        repository.owner().call("DELETE", repository.at("/issues/" + cardId), Map.of());
    }

    @Override
    protected void takeOutOfScope(String cardId) {
        repository.unlabel(Long.parseLong(cardId), "sluice");
    }

    @Override
    protected String unknownId() {
        return "9999";
    }
}
