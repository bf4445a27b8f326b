package dev.sluice.runner.internal.local;

import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_BLOCKER;
import static dev.sluice.runner.internal.store.schema.Tables.LOCAL_CARD;

import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.store.schema.tables.records.LocalCardRecord;
import dev.sluice.workflow.internal.Prose;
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

    LocalCardRecord byKey(String key) {
        return numberInKey(key)
                .flatMap(this::find)
                .orElseThrow(() ->
                        new UsageException("there is no card " + Prose.line(key, 80) + " on the board of " + project));
    }

    Optional<LocalCardRecord> parent(LocalCardRecord card) {
        return Optional.ofNullable(card.getParent()).flatMap(this::find);
    }

    FileTable files() {
        return new FileTable(sql, project);
    }

    /** As {@link Comments#add}. The card keeps its date, which the engine takes for the time of its last move. */
    Optional<Comment> comment(LocalCardRecord card, UUID id, Optional<String> author, String text) {
        Optional<Comment> added = comments(card).add(id, author, text, now);
        added.ifPresent(comment ->
                card.setLatestComment(comment.id()).setRevision(revision() + 1).store());
        return added;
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

    /** Stores a card, and has the next poll list it, its parent and the cards that it blocks. */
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
        relistParent(card, revision);
        return show(card);
    }

    /** Takes effect when the card is saved. */
    void setParent(LocalCardRecord card, Optional<LocalCardRecord> parent) {
        relistParent(card, revision() + 1);
        card.setParent(parent.map(LocalCardRecord::getNumber).orElse(null));
    }

    private void relistParent(LocalCardRecord card, long revision) {
        if (card.getParent() != null) {
            sql.update(LOCAL_CARD)
                    .set(LOCAL_CARD.REVISION, revision)
                    .where(mine(), LOCAL_CARD.NUMBER.eq(card.getParent()))
                    .execute();
        }
    }

    void setBlockers(LocalCardRecord card, Set<Long> blockers) {
        relistBlockers(card);
        sql.deleteFrom(LOCAL_BLOCKER)
                .where(LOCAL_BLOCKER.PROJECT.eq(project), LOCAL_BLOCKER.CARD.eq(card.getNumber()))
                .execute();
        for (long blocker : blockers) {
            sql.insertInto(LOCAL_BLOCKER, LOCAL_BLOCKER.PROJECT, LOCAL_BLOCKER.CARD, LOCAL_BLOCKER.BLOCKER)
                    .values(project, card.getNumber(), blocker)
                    .execute();
        }
        relistBlockers(card);
    }

    private void relistBlockers(LocalCardRecord card) {
        sql.update(LOCAL_CARD)
                .set(LOCAL_CARD.REVISION, revision() + 1)
                .where(
                        mine(),
                        LOCAL_CARD.NUMBER.in(DSL.select(LOCAL_BLOCKER.BLOCKER)
                                .from(LOCAL_BLOCKER)
                                .where(LOCAL_BLOCKER.PROJECT.eq(project), LOCAL_BLOCKER.CARD.eq(card.getNumber()))))
                .execute();
    }

    Card show(LocalCardRecord card) {
        Condition which = LOCAL_CARD.NUMBER.eq(card.getNumber());
        return toCard(card, blockers(which), subIssues(which), blocking(which));
    }

    /** Oldest first. Sorting here leaves SQLite free to use the index that suits the condition. */
    List<Card> list(Condition which) {
        List<LocalCardRecord> cards = sql.fetch(LOCAL_CARD, mine().and(which)).sortAsc(LOCAL_CARD.NUMBER);
        if (cards.isEmpty()) {
            return List.of();
        }
        Map<Long, List<Blocker>> blockers = blockers(which);
        Map<Long, List<Blocker>> subIssues = subIssues(which);
        Map<Long, List<String>> blocking = blocking(which);
        return cards.stream()
                .map(card -> toCard(card, blockers, subIssues, blocking))
                .toList();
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
                .intoGroups(LOCAL_CARD.NUMBER, row -> blocker(row.value2(), row.value3()));
    }

    private Map<Long, List<String>> blocking(Condition which) {
        return sql.select(LOCAL_BLOCKER.BLOCKER, LOCAL_BLOCKER.CARD)
                .from(LOCAL_BLOCKER)
                .where(
                        LOCAL_BLOCKER.PROJECT.eq(project),
                        LOCAL_BLOCKER.BLOCKER.in(
                                DSL.select(LOCAL_CARD.NUMBER).from(LOCAL_CARD).where(mine(), which)))
                .fetch()
                .sortAsc(LOCAL_BLOCKER.CARD)
                .intoGroups(LOCAL_BLOCKER.BLOCKER, row -> id(row.value2()));
    }

    private Map<Long, List<Blocker>> subIssues(Condition which) {
        var child = LOCAL_CARD.as("child");
        return sql.select(LOCAL_CARD.NUMBER, child.NUMBER, child.COLUMN_NAME)
                .from(LOCAL_CARD)
                .join(child)
                .on(child.PROJECT.eq(LOCAL_CARD.PROJECT), child.PARENT.eq(LOCAL_CARD.NUMBER))
                .where(mine(), which)
                .fetch()
                .sortAsc(child.NUMBER)
                .intoGroups(LOCAL_CARD.NUMBER, row -> blocker(row.value2(), row.value3()));
    }

    private Blocker blocker(long number, String column) {
        return new Blocker(id(number), key(number), columns.progress(column));
    }

    private Card toCard(
            LocalCardRecord card,
            Map<Long, List<Blocker>> blockers,
            Map<Long, List<Blocker>> subIssues,
            Map<Long, List<String>> blocking) {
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
                .subIssues(subIssues.getOrDefault(card.getNumber(), List.of()))
                .blocking(blocking.getOrDefault(card.getNumber(), List.of()))
                .latestComment(Optional.ofNullable(card.getLatestComment()))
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
