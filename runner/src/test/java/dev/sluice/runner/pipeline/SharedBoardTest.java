package dev.sluice.runner.pipeline;

import static dev.sluice.testing.Rig.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.CardClaim;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.TicketStatus;
import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Rig;
import dev.sluice.testing.TestRepository;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Blockers between two projects that take one board's cards by different labels. A card's title is its label here. */
class SharedBoardTest {
    private static final String DOCS = "docs";

    private final MemoryBoard board = new MemoryBoard();

    @TempDir
    Path dir;

    private Rig rig;
    private Project.Builder docs;

    @BeforeEach
    void open() {
        rig = new Rig(dir, board, project -> project.board(labeled(board, "ours", PROJECT)));
        docs = Project.builder()
                .name(DOCS)
                .repo(TestRepository.bare(dir.resolve("docs.git")).url())
                .sandbox(Sandbox.disabled())
                .board(labeled(board, "ours", DOCS))
                .agent(rig.agent);
        rig.restartBeside(docs.build());
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aCompletedCardFreesNothingWhileItsPullRequestIsOpen() {
        String blocker = rig.add(PROJECT, "Todo");
        String dependent = blockedBy(blocker);
        Tickets.finish(rig, blocker);

        board.edit(blocker, card -> card.progress(Progress.COMPLETED));
        board.edit(dependent, card -> card.priority(1));
        rig.settle();
        assertThat(status(dependent).state()).isEqualTo("pending");

        board.merge(rig.pr(blocker).number());
        rig.settle();
        assertThat(status(dependent).state()).isEqualTo("running");
    }

    @Test
    void aFinishedTicketFreesItsDependentThoughItsCardStaysOpen() {
        String blocker = rig.add(PROJECT, "Todo");
        Tickets.finish(rig, blocker);
        board.merge(rig.pr(blocker).number());
        rig.settle();
        board.edit(blocker, card -> card.progress(Progress.OPEN));

        assertThat(status(blockedBy(blocker)).state()).isEqualTo("running");
    }

    @Test
    void aParkedBlockerNeedsAPersonWhoMayCompleteIt() {
        String blocker = rig.add(PROJECT, "Backlog");
        TicketStatus waiting = status(blockedBy(blocker));
        assertThat(waiting.waitingFor()).contains("blocker M-1, but M-1 is parked");
        assertThat(waiting.needsPerson()).isTrue();

        rig.move(blocker, "Done");
        assertThat(status(waiting.key()).state()).isEqualTo("running");
    }

    @Test
    void aRelabeledBlockerIsJudgedByTheProjectThatHasItNow() {
        String blocker = rig.add(DOCS, "Backlog");
        board.edit(blocker, card -> card.title(PROJECT));
        rig.move(blocker, "Todo");
        String dependent = blockedBy(blocker);
        assertThat(status(dependent).needsPerson()).isFalse();

        rig.move(blocker, "Done");
        assertThat(status(dependent).state()).isEqualTo("pending");
    }

    @Test
    void aCycleAcrossProjectsFailsBothWithOneAlert() {
        String blocker = board.add(PROJECT, "Todo");
        String dependent = board.add(DOCS, "Todo");
        board.block(blocker, dependent);
        board.block(dependent, blocker);
        rig.settle();

        assertThat(rig.sluice().status()).extracting(TicketStatus::state).containsExactly("failed", "failed");
        assertThat(rig.alerts).singleElement().asString().contains(blocker, dependent);
    }

    @Test
    void aDisabledProjectsUnfinishedTicketNeedsAPerson() {
        String blocker = rig.add(PROJECT, "Todo");
        Tickets.finish(rig, blocker);
        rig.restart(project -> project.enabled(false));
        board.drag(blocker, "Done");

        TicketStatus waiting = status(blockedBy(blocker));
        assertThat(waiting.waitingFor()).contains("blocker M-1, but M-1 belongs to the disabled project shop");
        assertThat(waiting.needsPerson()).isTrue();
    }

    @Test
    void aTicketWithTheSameIdOnAnotherBoardIsNotTheBlocker() {
        MemoryBoard other = new MemoryBoard();
        rig.restartBeside(docs.board(labeled(other, "theirs", DOCS)).build());
        String twin = rig.add(PROJECT, "Todo");
        assertThat(other.add("a person's", "Todo")).isEqualTo(twin);
        String dependent = other.add(DOCS, "Todo");
        other.block(dependent, twin);
        rig.settle();
        assertThat(status(dependent).waitingFor()).contains("blocker M-1, but Sluice doesn't work on M-1");

        other.drag(twin, "Done");
        rig.settle();
        assertThat(status(dependent).state()).isEqualTo("running");
    }

    @Test
    void aBlockerThatIsWorkedOnFromAnotherTeamsBoardNeedsNobody() {
        rig.restartBeside(docs.board(labeled(board, "theirs", DOCS)).build());
        String blocker = board.add(PROJECT, "Todo");
        board.edit(blocker, card -> card.key("API-1"));

        assertThat(status(blockedBy(blocker)).needsPerson()).isFalse();
    }

    private TicketStatus status(String key) {
        return rig.sluice().status(DOCS, key);
    }

    private String blockedBy(String blocker) {
        String key = board.add(DOCS, "Todo");
        board.block(key, blocker);
        rig.settle();
        return key;
    }

    private static Board labeled(Board whole, String name, String label) {
        return (Board) Proxy.newProxyInstance(
                Board.class.getClassLoader(), new Class<?>[] {Board.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("claim")) {
                        return Optional.of(new CardClaim(List.of(name), Optional.of(label)));
                    }
                    Object result = method.invoke(whole, arguments);
                    if (result instanceof Listing listing) {
                        return Listing.builder()
                                .from(listing)
                                .cards(listing.cards().stream()
                                        .map(card -> scoped(card, label))
                                        .toList())
                                .build();
                    }
                    return result instanceof Card card ? scoped(card, label) : result;
                });
    }

    private static Card scoped(Card card, String label) {
        return card.toBuilder().inScope(card.title().equals(label)).build();
    }
}
