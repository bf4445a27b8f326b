package dev.sluice.gitea;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.simulators.gitea.GiteaRepository;
import dev.sluice.simulators.gitea.GiteaUser;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An issue that is closed before or after its pull request is merged. */
class GiteaClosingTest {
    private GiteaRepository repository;
    private GiteaUser author;
    private GiteaBoard board;
    private GiteaForge forge;
    private PullRequest pull;

    @BeforeEach
    void openPullRequest() {
        repository = Adapters.withLabels(GiteaRepository.withCommit());
        repository.defineColumns("Deploying");
        author = repository.stranger();
        board = Adapters.board(repository).build();
        forge = Adapters.forge(repository).build();
        repository.file(author, "A task", "", "sluice", "status/In Progress");
        repository.owner().post(repository.at("/contents/a.txt"), Map.of("content", "YQ==", "new_branch", "work"));
        pull = forge.open(Proposal.builder()
                .branch("work")
                .base("main")
                .title("Work")
                .body("Refs #1")
                .build());
        board.link("1", pull);
    }

    @Test
    void anIssueThatTheMergeClosesStaysOnTheBoard() {
        repository.owner().patch(repository.at("/pulls/2"), Map.of("body", "Closes #1"));
        merge();
        Adapters.eventually(
                () -> assertThat(repository.issue(1).path("state").asText()).isEqualTo("closed"));

        assertThat(Adapters.read(board, 1).archived()).isFalse();
        assertThat(board.move("1", "Deploying").archived()).isFalse();
        assertThat(board.move("1", "Done").column()).isEqualTo("Done");
        assertThat(board.close("1")).isTrue();
    }

    @Test
    void closingAfterTheMergeStopsOnlyWorkThatWasStartedAgain() {
        Adapters.awaitNextSecond();
        merge();
        board.move("1", "Deploying");
        author.patch(repository.at("/issues/1"), Map.of("state", "closed"));
        assertThat(Adapters.read(board, 1).archived()).isFalse();

        repository.owner().patch(repository.at("/issues/1"), Map.of("state", "open"));
        repository.label(1, "status/Todo");
        repository.close(1);
        assertThat(Adapters.read(board, 1).archived()).isTrue();
    }

    @Test
    void anIssueThatIsClosedBeforeTheMergeStaysOffTheBoard() {
        repository.close(1);
        assertThat(Adapters.read(board, 1).archived()).isTrue();

        Adapters.awaitNextSecond();
        Adapters.awaitNextSecond();
        merge();
        assertThat(Adapters.read(board, 1).archived()).isTrue();
    }

    private void merge() {
        Adapters.eventually(() -> forge.merge(pull.number(), pull.head(), "Work", "Refs #1"));
    }
}
