package dev.sluice.runner.internal.local;

import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_BLOCKER;
import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_CARD;

import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.runner.internal.store.schema.tables.records.LocalCardRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** One project's cards, within one transaction. {@code now} is in epoch milliseconds. */
record CardTable(DSLContext sql, String project, Columns columns, long now) {
    private static final Pattern KEY = Pattern.compile("[Tt]-([1-9]\\d{0,17})");

    private static final Pattern ID = Pattern.compile("card:([1-9]\\d{0,17})");

    static String key(long number) {
        return "T-" + number;
    }

    private static String id(long number) {
        return "card:" + number;
    }

    static Optional<Long> numberInKey(String key) {
        return number(KEY.matcher(key.strip()));
    }

    static Optional<Long> numberInId(String id) {
        return number(ID.matcher(id));
    }

    private static Optional<Long> number(Matcher matcher) {
        return matcher.matches() ? Optional.of(Long.parseLong(matcher.group(1))) : Optional.empty();
    }

    Optional<LocalCardRecord> find(long number) {
        return sql.fetchOptional(LOCAL_CARD, mine().and(LOCAL_CARD.NUMBER.eq(number)));
    }

    Comments comments(LocalCardRecord card) {
        return new Comments(sql, project, key(card.getNumber()));
    }

    boolean hasFollowUp(UUID id) {
        return sql.fetchExists(LOCAL_CARD, mine().and(LOCAL_CARD.TOKEN.eq(id.toString())));
    }

    /** A card that {@link #save} will add, last in the board's order. */
    LocalCardRecord blank(String repo, String column) {
        LocalCardRecord card = sql.newRecord(LOCAL_CARD);
        card.setProject(project);
        card.setRepo(repo);
        card.setNumber(
                Math.max(highest(LOCAL_CARD.NUMBER, mine()), highest(LOCAL_CARD.NUMBER, LOCAL_CARD.REPO.eq(repo))) + 1);
        card.setBody("");
        card.setColumnName(column);
        card.setPriority(0L);
        card.setPosition(lastPosition());
        card.setArchived(false);
        card.setCreatedAt(now);
        card.setUpdatedAt(now - 1);
        return card;
    }

    /** Every position is an earlier revision, so the next one lies behind them all. */
    long lastPosition() {
        return revision() + 1;
    }

    long revision() {
        return highest(LOCAL_CARD.REVISION, mine());
    }

    /** Stores a card, and has the next poll list it and the cards that it blocks. */
    Card save(LocalCardRecord card) {
        long revision = revision() + 1;
        card.setRevision(revision);
        card.setUpdatedAt(Math.max(now, card.getUpdatedAt() + 1));
        card.store();
        sql.update(LOCAL_CARD)
                .set(LOCAL_CARD.REVISION, revision)
                .where(
                        mine(),
                        LOCAL_CARD.NUMBER.in(DSL.select(LOCAL_BLOCKER.CARD)
                                .from(LOCAL_BLOCKER)
                                .where(LOCAL_BLOCKER.PROJECT.eq(project), LOCAL_BLOCKER.BLOCKER.eq(card.getNumber()))))
                .execute();
        return show(card);
    }

    void setBlockers(LocalCardRecord card, Set<Long> blockers) {
        sql.deleteFrom(LOCAL_BLOCKER)
                .where(LOCAL_BLOCKER.PROJECT.eq(project), LOCAL_BLOCKER.CARD.eq(card.getNumber()))
                .execute();
        for (long blocker : blockers) {
            sql.insertInto(LOCAL_BLOCKER, LOCAL_BLOCKER.PROJECT, LOCAL_BLOCKER.CARD, LOCAL_BLOCKER.BLOCKER)
                    .values(project, card.getNumber(), blocker)
                    .execute();
        }
    }

    Card show(LocalCardRecord card) {
        return toCard(card, blockers(LOCAL_CARD.NUMBER.eq(card.getNumber())));
    }

    /** Oldest first. Sorting here leaves SQLite free to use the index that suits the condition. */
    List<Card> list(Condition which) {
        List<LocalCardRecord> cards = sql.fetch(LOCAL_CARD, mine().and(which)).sortAsc(LOCAL_CARD.NUMBER);
        Map<Long, List<Blocker>> blockers = cards.isEmpty() ? Map.of() : blockers(which);
        return cards.stream().map(card -> toCard(card, blockers)).toList();
    }

    private Map<Long, List<Blocker>> blockers(Condition which) {
        var other = LOCAL_CARD.as("other");
        return sql.select(LOCAL_CARD.NUMBER, other.NUMBER, other.COLUMN_NAME)
                .from(LOCAL_CARD)
                .join(LOCAL_BLOCKER)
                .on(LOCAL_BLOCKER.PROJECT.eq(LOCAL_CARD.PROJECT), LOCAL_BLOCKER.CARD.eq(LOCAL_CARD.NUMBER))
                .join(other)
                .on(other.PROJECT.eq(LOCAL_BLOCKER.PROJECT), other.NUMBER.eq(LOCAL_BLOCKER.BLOCKER))
                .where(mine(), which)
                .fetch()
                .sortAsc(other.NUMBER)
                .intoGroups(
                        LOCAL_CARD.NUMBER,
                        row -> new Blocker(id(row.value2()), key(row.value2()), columns.progress(row.value3())));
    }

    private Card toCard(LocalCardRecord card, Map<Long, List<Blocker>> blockers) {
        return Card.builder()
                .id(id(card.getNumber()))
                .key(key(card.getNumber()))
                .title(card.getTitle())
                .body(card.getBody())
                .column(columns.find(card.getColumnName()).orElse(card.getColumnName()))
                .progress(columns.progress(card.getColumnName()))
                .priority(card.getPriority().intValue())
                .position(card.getPosition().doubleValue())
                .archived(card.getArchived())
                .createdAt(Instant.ofEpochMilli(card.getCreatedAt()))
                .updatedAt(Instant.ofEpochMilli(card.getUpdatedAt()))
                .blockers(blockers.getOrDefault(card.getNumber(), List.of()))
                .build();
    }

    private long highest(Field<Long> field, Condition among) {
        return sql.select(DSL.max(field))
                .from(LOCAL_CARD)
                .where(among)
                .fetchOptional(0, Long.class)
                .orElse(0L);
    }

    private Condition mine() {
        return LOCAL_CARD.PROJECT.eq(project);
    }
}
