package com.example.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.testkit.BoardContract;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderBoardTest extends BoardContract {
    @TempDir
    Path root;

    private Board board;
    private int cards;

    @BeforeEach
    void createColumns() throws IOException {
        for (String column : List.of(todo(), doing(), done())) {
            Files.createDirectory(root.resolve(column));
        }
        board = new FolderBoard(root, done(), Optional.empty());
    }

    @Override
    protected Board board() {
        return board;
    }

    @Override
    protected Set<Extra> lacks() {
        return Set.of(Extra.DISCUSSION, Extra.ARCHIVING, Extra.DEFERRING);
    }

    @Override
    protected String addCard(String title, String body, String column) {
        String id = "F-" + ++cards;
        io(() -> Files.writeString(file(column, id), "# " + title + "\n\n" + body));
        return id;
    }

    @Override
    protected void moveCard(String cardId, String column) {
        io(() -> Files.move(find(cardId), file(column, cardId)));
    }

    @Override
    protected void deleteCard(String cardId) {
        io(() -> Files.deleteIfExists(find(cardId)));
    }

    @Override
    protected List<String> comments(String cardId) {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> files = io(() -> Files.list(root.resolve(".comments").resolve(cardId)))) {
            files.forEach(file -> texts.add(io(() -> Files.readString(file))));
        }
        return texts;
    }

    @Test
    void aCardFromWindowsReadsTheSame() throws IOException {
        Files.writeString(root.resolve("Todo/W-1.MD"), "\uFEFF# Add a basket \r\n\r\nOne\r\nTwo\r\n");

        assertThat(board.read(Set.of("W-1")).cards())
                .extracting(Card::title, Card::body)
                .containsExactly(tuple("Add a basket", "One\nTwo"));
    }

    @Test
    void aCardInTwoColumnsIsUnreadableRatherThanGuessed() throws IOException {
        String id = addCard("Add a basket", "", todo());
        Files.copy(file(todo(), id), file(done(), id));

        assertThat(board.read(Set.of(id)).unreadable()).containsOnlyKeys(id);
    }

    private Path find(String id) {
        return Stream.of(todo(), doing(), done()).map(column -> file(column, id)).filter(Files::exists).findFirst().orElseThrow();
    }

    private Path file(String column, String id) {
        return root.resolve(column).resolve(id + ".md");
    }

    private interface Io<T> {
        T call() throws IOException;
    }

    private static <T> T io(Io<T> work) {
        try {
            return work.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
