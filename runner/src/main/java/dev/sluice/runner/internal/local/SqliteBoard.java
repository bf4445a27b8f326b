package dev.sluice.runner.internal.local;

import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_CARD;

import dev.sluice.port.Attachment;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.CardFile;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.git.Repository;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.schema.tables.records.LocalCardRecord;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/** The board in the state folder. */
public final class SqliteBoard implements Board, LocalBoard {
    private static final Pattern CURSOR = Pattern.compile("revision (\\d{1,18})");

    private final Database db;
    private final String project;
    private final String repo;
    private final Columns columns;
    private final String startColumn;
    private final Clock clock;

    public SqliteBoard(
            Database db,
            String project,
            String repo,
            List<String> columns,
            String startColumn,
            String doneColumn,
            Clock clock) {
        this.db = db;
        this.project = project;
        this.repo = repo;
        this.columns = new Columns(columns, doneColumn);
        this.startColumn = this.columns.require(startColumn);
        this.clock = clock;
    }

    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public List<String> columns() {
        return columns.names();
    }

    @Override
    public Listing poll(Optional<String> cursor) {
        return reading(cards -> {
            long revision = cards.revision();
            Condition which = cursor.map(CURSOR::matcher)
                    .filter(Matcher::matches)
                    .map(seen -> Long.parseLong(seen.group(1)))
                    .filter(seen -> seen <= revision)
                    .map(seen -> LOCAL_CARD.REVISION.gt(seen))
                    .orElse(LOCAL_CARD.ARCHIVED.isFalse());
            return Listing.builder()
                    .cards(cards.list(which))
                    .cursor("revision " + revision)
                    .build();
        });
    }

    @Override
    public Listing read(Set<String> cardIds) {
        // Inlined, since SQLite limits the number of parameters.
        var numbers = cardIds.stream()
                .flatMap(id -> CardTable.numberInId(id).stream())
                .map(DSL::inline)
                .toList();
        return Listing.of(reading(cards -> cards.list(LOCAL_CARD.NUMBER.in(numbers))));
    }

    @Override
    public Listing readWhole(String cardId) {
        return reading(cards -> CardTable.numberInId(cardId)
                .flatMap(cards::find)
                .map(new Backgrounds(cards)::whole)
                .orElseGet(() -> Listing.of(List.of())));
    }

    @Override
    public byte[] download(Attachment attachment, int limitBytes) {
        return reading(cards -> cards.files().content(attachment, limitBytes));
    }

    /** Both interfaces have this method, as they have {@link #move}. */
    @Override
    public List<Comment> discussion(String idOrKey) {
        boolean isId = CardTable.numberInId(idOrKey).isPresent();
        return reading(cards -> cards.comments(isId ? byId(cards, idOrKey) : cards.byKey(idOrKey))
                .all());
    }

    /** Both interfaces have this method. Sluice names a card by its id, and a person by its key. */
    @Override
    public Card move(String idOrKey, String column) {
        if (CardTable.numberInId(idOrKey).isEmpty()) {
            return LocalBoard.super.move(idOrKey, column);
        }
        String target =
                columns.find(column).orElseThrow(() -> ServiceException.rejected("there is no column " + column));
        return writing(cards -> {
            LocalCardRecord card = byId(cards, idOrKey);
            if (target.equals(card.getColumnName())) {
                return cards.show(card);
            }
            card.setColumnName(target);
            return cards.save(card);
        });
    }

    @Override
    public void comment(String cardId, UUID commentId, String text) {
        write(cards -> cards.comment(byId(cards, cardId), commentId, Optional.empty(), text));
    }

    @Override
    public void defer(String cardId) {
        write(cards -> {
            LocalCardRecord card = byId(cards, cardId);
            card.setPosition(cards.lastPosition());
            cards.save(card);
        });
    }

    @Override
    public void archive(String cardId) {
        write(cards -> {
            LocalCardRecord card = byId(cards, cardId);
            if (!card.getArchived()) {
                card.setArchived(true);
                cards.save(card);
            }
        });
    }

    @Override
    public void fileFollowUp(String cardId, UUID followUpId, String title, String body) {
        String identity = Repository.identify(repo);
        write(cards -> {
            if (!cards.hasFollowUp(followUpId)) {
                String origin = CardTable.key(byId(cards, cardId).getNumber());
                LocalCardRecord card = cards.blank(identity, columns.require(Columns.BACKLOG));
                card.setTitle(title);
                card.setBody("Follows up " + origin + ".\n\n" + body);
                card.setToken(followUpId.toString());
                cards.save(card);
            }
        });
    }

    @Override
    public Card add(CardEdit card) {
        if (card.title().isEmpty()) {
            throw new UsageException("a card needs a title");
        }
        String identity = Repository.identify(repo);
        return writing(cards -> new CardEditor(cards, cards.blank(identity, startColumn)).apply(card));
    }

    @Override
    public Card edit(String key, CardEdit edit) {
        return writing(cards -> new CardEditor(cards, cards.byKey(key)).apply(edit));
    }

    @Override
    public Card card(String key) {
        return reading(cards -> cards.show(cards.byKey(key)));
    }

    @Override
    public List<Card> cards() {
        return reading(cards -> cards.list(DSL.noCondition()));
    }

    @Override
    public Optional<Card> parent(String key) {
        return reading(cards -> cards.parent(cards.byKey(key)).map(cards::show));
    }

    @Override
    public List<Attachment> attachments(String key) {
        return reading(cards -> cards.files().all(cards.byKey(key).getNumber()));
    }

    @Override
    public Comment commentAs(String author, String key, String text, List<CardFile> files) {
        return writing(cards -> new CardEditor(cards, cards.byKey(key)).comment(author, text, files));
    }

    @Override
    public List<String> comments(String key) {
        return reading(cards -> cards.comments(cards.byKey(key)).bySluice());
    }

    private static LocalCardRecord byId(CardTable cards, String id) {
        return CardTable.numberInId(id)
                .flatMap(cards::find)
                .orElseThrow(() -> ServiceException.rejected("there is no card " + id));
    }

    private <T> T reading(Function<CardTable, T> query) {
        return db.read(sql -> query.apply(new CardTable(sql, project, columns, clock.millis())));
    }

    private <T> T writing(Function<CardTable, T> work) {
        return db.write(sql -> work.apply(new CardTable(sql, project, columns, clock.millis())));
    }

    private void write(Consumer<CardTable> work) {
        writing(cards -> {
            work.accept(cards);
            return true;
        });
    }
}
