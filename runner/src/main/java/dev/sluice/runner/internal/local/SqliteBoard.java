package dev.sluice.runner.internal.local;

import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_CARD;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.git.Repository;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.schema.tables.records.LocalCardRecord;
import dev.sluice.workflow.internal.Prose;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/** The board in the state folder.  */
public final class SqliteBoard implements Board, LocalBoard {
    private static final int TEXT_LIMIT_BYTES = 1 << 20;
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
        write(cards -> cards.comments(byId(cards, cardId)).add(commentId, text));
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
        return writing(cards -> apply(card, cards.blank(identity, startColumn), cards));
    }

    @Override
    public Card edit(String key, CardEdit edit) {
        return writing(cards -> apply(edit, byKey(cards, key), cards));
    }

    @Override
    public Card card(String key) {
        return reading(cards -> cards.show(byKey(cards, key)));
    }

    @Override
    public List<Card> cards() {
        return reading(cards -> cards.list(DSL.noCondition()));
    }

    @Override
    public List<String> comments(String key) {
        return reading(cards -> cards.comments(byKey(cards, key)).list());
    }

    private Card apply(CardEdit edit, LocalCardRecord card, CardTable cards) {
        edit.title().map(SqliteBoard::title).ifPresent(card::setTitle);
        edit.body().map(body -> text("body", body)).ifPresent(card::setBody);
        edit.priority().ifPresent(priority -> card.setPriority(priority(priority)));
        edit.column().map(columns::require).ifPresent(column -> {
            card.setColumnName(column);
            card.setArchived(false);
        });
        edit.blockedBy().ifPresent(keys -> {
            Set<Long> blockers =
                    keys.stream().map(key -> byKey(cards, key).getNumber()).collect(Collectors.toSet());
            if (blockers.contains(card.getNumber())) {
                throw new UsageException(CardTable.key(card.getNumber()) + " can't block itself");
            }
            cards.setBlockers(card, blockers);
        });
        return cards.save(card);
    }

    private static String title(String typed) {
        String title = text("title", typed).strip().replace('\n', ' ');
        if (title.isEmpty()) {
            throw new UsageException("a card needs a title");
        }
        return title;
    }

    private static String text(String name, String typed) {
        if (typed.length() > TEXT_LIMIT_BYTES || typed.getBytes(StandardCharsets.UTF_8).length > TEXT_LIMIT_BYTES) {
            throw new UsageException("the card's " + name + " is over the limit of 1 MB");
        }
        return typed.replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
    }

    private static long priority(int priority) {
        if (priority < 0 || priority > 4) {
            throw new UsageException(
                    "a priority runs from 1 (urgent) to 4 (low), or is 0 for none; " + priority + " isn't one");
        }
        return priority;
    }

    private LocalCardRecord byKey(CardTable cards, String key) {
        return CardTable.numberInKey(key)
                .flatMap(cards::find)
                .orElseThrow(() ->
                        new UsageException("there is no card " + Prose.line(key, 80) + " on the board of " + project));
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
