package com.example.folder;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.CardClaim;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Webhook;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Each folder is a column, and each {@code KEY.md} in one is a card, whose first line is its title. Sluice's comments go
 * into {@code .comments/KEY}. An I/O failure counts as an outage, so Sluice tries again.
 */
final class FolderBoard implements Board {
    private static final String CARD = ".md";

    private final Path root;
    private final String done;
    private final Optional<Webhook> webhook;

    FolderBoard(Path root, String done, Optional<Webhook> webhook) {
        this.root = root;
        this.done = done;
        this.webhook = webhook;
    }

    @Override
    public List<String> columns() {
        return list(root).filter(Files::isDirectory).map(FolderBoard::name).toList();
    }

    @Override
    public Optional<CardClaim> claim() {
        return Optional.of(new CardClaim(List.of("folder", root.toString()), Optional.empty()));
    }

    @Override
    public Listing poll(Optional<String> cursor) {
        return cards(id -> true);
    }

    /** A file that is moved during a scan can be missed, and a card that a read leaves out counts as deleted. */
    @Override
    public Listing read(Set<String> cardIds) {
        Listing first = cards(cardIds::contains);
        return first.cards().size() == cardIds.size() ? first : cards(cardIds::contains);
    }

    @Override
    public Card move(String cardId, String column) {
        List<Path> files = filesById().getOrDefault(cardId, List.of());
        if (files.size() != 1 || !columns().contains(column)) {
            throw ServiceException.rejected("there must be one card " + cardId + " and a column " + column);
        }
        try {
            return card(Files.move(files.get(0), root.resolve(column).resolve(name(files.get(0)))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The id names the file, so a repeat adds nothing. */
    @Override
    public void comment(String cardId, UUID commentId, String text) {
        try {
            Path comments = Files.createDirectories(root.resolve(".comments").resolve(cardId));
            Files.writeString(comments.resolve(commentId + ".md"), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public Optional<Webhook> webhook() {
        return webhook;
    }

    @Override
    public List<String> diagnose() {
        if (!Files.isDirectory(root) || !Files.isWritable(root)) {
            throw ServiceException.rejected(root + " must be a folder that Sluice can write in");
        }
        return list(root)
                .filter(FolderBoard::isCard)
                .map(file -> name(file) + " is in no column. Move it into one.")
                .toList();
    }

    private Listing cards(Predicate<String> wanted) {
        Listing.Builder listing = Listing.builder();
        filesById().forEach((id, files) -> {
            try {
                if (wanted.test(id) && files.size() > 1) {
                    listing.putUnreadable(id, "there are " + files.size() + " files of that name");
                } else if (wanted.test(id)) {
                    listing.addCards(card(files.get(0)));
                }
            } catch (IOException e) {
                listing.putUnreadable(id, e.toString());
            }
        });
        return listing.build();
    }

    private Map<String, List<Path>> filesById() {
        return columns().stream()
                .flatMap(column -> list(root.resolve(column)))
                .filter(FolderBoard::isCard)
                .collect(Collectors.groupingBy(FolderBoard::id));
    }

    private Card card(Path file) throws IOException {
        String[] parts = Files.readString(file).replace("\uFEFF", "").replace("\r\n", "\n").strip().split("\n", 2);
        String column = name(file.getParent());
        return Card.builder()
                .id(id(file))
                .key(id(file))
                .title(parts[0].replaceFirst("^#+ ", "").strip())
                .body(parts.length > 1 ? parts[1].strip() : "")
                .column(column)
                .progress(column.equalsIgnoreCase(done) ? Progress.COMPLETED : Progress.OPEN)
                .build();
    }

    private static boolean isCard(Path file) {
        return name(file).regionMatches(true, name(file).length() - CARD.length(), CARD, 0, CARD.length());
    }

    private static String id(Path file) {
        return name(file).substring(0, name(file).length() - CARD.length());
    }

    private static String name(Path path) {
        return path.getFileName().toString();
    }

    private static Stream<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> !name(entry).startsWith(".")).sorted().toList().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
