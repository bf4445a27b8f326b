package dev.sluice.runner.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Progress;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.testkit.BoardContract;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteBoardTest extends BoardContract {
    private static final Clock STOPPED = Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC);

    @TempDir
    Path temp;

    private Database db;
    private SqliteBoard board;

    @BeforeEach
    void open() {
        db = StateFolder.open(temp).connect();
        board = boardOf("shop", "https://example.com/acme/shop.git");
    }

    @AfterEach
    void close() {
        db.close();
    }

    private SqliteBoard boardOf(String project, String repo) {
        return new SqliteBoard(db, project, repo, List.of("Todo", "In Progress", "Done"), "Todo", "Done", STOPPED);
    }

    @Override
    protected Board board() {
        return board;
    }

    @Override
    protected String addCard(String title, String body, String column) {
        return board.add(CardEdit.builder()
                        .title(title)
                        .body(body)
                        .column(column)
                        .build())
                .id();
    }

    @Override
    protected void moveCard(String cardId, String column) {
        board.move(key(cardId), column);
    }

    @Override
    protected void setPriority(String cardId, int priority) {
        board.edit(key(cardId), CardEdit.builder().priority(priority).build());
    }

    @Override
    protected void block(String cardId, String blockerId) {
        board.edit(key(cardId), blockedBy(key(blockerId)));
    }

    @Override
    protected List<String> comments(String cardId) {
        return board.comments(key(cardId));
    }

    @Override
    protected String unknownId() {
        return "card:9999";
    }

    private String key(String cardId) {
        return board.read(Set.of(cardId)).cards().get(0).key();
    }

    private static CardEdit blockedBy(String... keys) {
        return CardEdit.builder().blockedBy(List.of(keys)).build();
    }

    private Card addOne() {
        return board.add(CardEdit.titled("A task"));
    }

    @Test
    void backlogAndCanceledAreAddedToTheWorkflowsColumns() {
        addOne();

        assertThat(board.columns()).containsExactly("Backlog", "Todo", "In Progress", "Done", "Canceled");
        assertThat(board.move(" t-1 ", " CANCELED "))
                .extracting(Card::column, Card::progress)
                .containsExactly("Canceled", Progress.CANCELED);
    }

    @Test
    void projectsOnOneRepositoryNeverShareAKeyHoweverItIsSpelled() {
        SqliteBoard sibling = boardOf("docs", "git@example.com:acme/shop");
        SqliteBoard stranger = boardOf("blog", "https://example.com/acme/blog.git");
        CardEdit task = CardEdit.titled("A task");

        assertThat(List.of(board.add(task), sibling.add(task), stranger.add(task), board.add(task)))
                .extracting(Card::key)
                .containsExactly("T-1", "T-2", "T-1", "T-3");
        assertThat(board.cards()).extracting(Card::key).containsExactly("T-1", "T-3");
    }

    @Test
    void aCardsTimeRisesWithEachChangeEvenIfTheClockStands() {
        Card added = addOne();
        Card moved = board.move(added.id(), "Done");

        assertThat(added.updatedAt()).contains(STOPPED.instant());
        assertThat(moved.updatedAt().orElseThrow()).isAfter(STOPPED.instant());
    }

    @Test
    void aPollListsOnlyWhatChangedAndWhatThatBlocks() {
        addOne();
        addOne();
        addOne();
        board.edit("T-3", blockedBy("T-1"));
        Optional<String> cursor = board.poll(Optional.empty()).cursor();
        assertThat(board.poll(cursor).cards()).isEmpty();

        board.move("T-1", "Done");

        assertThat(board.poll(cursor).cards()).extracting(Card::key).containsExactly("T-1", "T-3");
        assertThat(board.poll(Optional.of("revision 999")).cards()).hasSize(3);
    }

    @Test
    void onlyAPersonsMoveBringsBackAnArchivedCard() {
        Card card = addOne();
        Optional<String> cursor = board.poll(Optional.empty()).cursor();
        board.archive(card.id());

        assertThat(board.poll(cursor).cards()).singleElement().matches(Card::archived);
        assertThat(board.cards()).hasSize(1);
        assertThat(board.move(card.id(), "Done").archived()).isTrue();
        assertThat(board.move(card.key(), "Todo").archived()).isFalse();
    }

    @Test
    void aFollowUpWaitsInTheBacklog() {
        board.fileFollowUp(addOne().id(), UUID.randomUUID(), "Tidy up", "Details");

        assertThat(board.card("T-2"))
                .extracting(Card::column, Card::title, Card::body)
                .containsExactly("Backlog", "Tidy up", "Follows up T-1.\n\nDetails");
    }

    @Test
    void anEditChangesOnlyWhatItNames() {
        addOne();
        board.add(CardEdit.builder()
                .title(" Two\r\nlines ")
                .body("\uFEFFa\r\nb")
                .priority(2)
                .blockedBy(List.of("t-1", "T-1"))
                .build());

        Card edited = board.edit("T-2", blockedBy());

        assertThat(edited)
                .extracting(Card::title, Card::body, Card::priority, Card::blockers)
                .containsExactly("Two lines", "a\nb", 2, List.of());
    }

    @Test
    void badInputIsNamedAndChangesNothing() {
        Card card = addOne();
        Map<String, CardEdit.Builder> edits = Map.of(
                "needs a title", CardEdit.builder().title(" "),
                "1 MB", CardEdit.builder().body("\u00e9".repeat((1 << 19) + 1)),
                "1 (urgent) to 4", CardEdit.builder().priority(5),
                "Backlog, Todo", CardEdit.builder().title("New").column("Doing"),
                "no card T-7", CardEdit.builder().title("New").blockedBy(List.of("T-7")));

        edits.forEach((reason, edit) -> assertThatThrownBy(() -> board.edit("T-1", edit.build()))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(reason));
        assertThatThrownBy(() -> board.edit("T-1", blockedBy("T-1"))).hasMessage("T-1 can't block itself");
        assertThatThrownBy(() -> board.move("T-99999999999999999999", "Done")).isInstanceOf(UsageException.class);
        assertThatThrownBy(() -> board.add(CardEdit.builder().build())).isInstanceOf(UsageException.class);
        assertThat(board.cards()).containsExactly(card);
        assertThat(board.edit(
                                "T-1",
                                CardEdit.builder().body("x".repeat(1 << 20)).build())
                        .body())
                .hasSize(1 << 20);
    }
}
