package dev.sluice.testing;

import dev.sluice.port.Blocker;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A host's own board, which a test can make fail. Its polls list only what changed, and the local forge goes with it. */
public final class MemoryBoard extends LocalDesk implements Board {
    private final Map<String, Card> cards = new LinkedHashMap<>();
    private final Map<String, Long> versions = new HashMap<>();
    private final Map<String, Map<UUID, String>> comments = new HashMap<>();
    private final Map<String, List<Comment>> discussions = new HashMap<>();
    private final List<String> columns;
    private long version;
    /** What reads show while the replica lags, by id. */
    private final Map<String, Card> frozen = new HashMap<>();

    /** The ids of the cards that exist but can't be read. */
    public final Set<String> unreadable = ConcurrentHashMap.newKeySet();

    /** Each call, as {@code poll}, {@code read}, {@code columns}, {@code comment} or {@code move KEY COLUMN}. */
    public final List<String> calls = new CopyOnWriteArrayList<>();

    /** Runs first in each call, with its name, and may throw or change the board. */
    public volatile Consumer<String> before = call -> {};

    public MemoryBoard() {
        this("Triage", "Backlog", "Todo", "In Progress", "In Review", "Done");
    }

    public MemoryBoard(String... columns) {
        this.columns = new CopyOnWriteArrayList<>(columns);
    }

    /** Makes each call whose name starts like this fail. */
    public void fail(String prefix, ServiceException.Kind kind) {
        before = call -> {
            if (call.startsWith(prefix)) {
                throw new ServiceException(kind, "the board said no");
            }
        };
    }

    public void heal() {
        before = call -> {};
    }

    /** From now on, reads show the cards as they are now, like a replica that has stopped following. */
    public synchronized void freeze() {
        frozen.putAll(cards);
    }

    public synchronized void thaw() {
        frozen.clear();
    }

    public List<String> moves() {
        return calls.stream().filter(call -> call.startsWith("move")).toList();
    }

    public synchronized void edit(String key, UnaryOperator<Card.Builder> edit) {
        put(edit.apply(cards.get(key).toBuilder()).build());
    }

    public synchronized void rename(String column, String name) {
        columns.set(columns.indexOf(column), name);
        List.copyOf(cards.values()).stream()
                .filter(card -> card.column().equals(column))
                .forEach(card -> drag(card.key(), name));
    }

    public synchronized void delete(String key) {
        cards.remove(key);
    }

    public synchronized void restore(Card card) {
        put(card);
    }

    @Override
    public void equip(Project.Builder project, Rig rig) {
        super.equip(project, rig);
        project.board(this);
    }

    @Override
    public synchronized String add(String title, String column) {
        String key = "M-" + (versions.size() + 1);
        put(Card.builder().id(key).key(key).title(title).column(column).build());
        return key;
    }

    @Override
    public void block(String key, String blockerKey) {
        edit(key, card -> card.addBlockers(new Blocker(blockerKey, blockerKey, Progress.UNKNOWN)));
    }

    @Override
    public void drag(String key, String column) {
        edit(key, card -> card.column(column).progress(column.equals("Done") ? Progress.COMPLETED : Progress.OPEN));
    }

    @Override
    public synchronized String column(String key) {
        return cards.get(key).column();
    }

    @Override
    public synchronized List<String> comments(String key) {
        return List.copyOf(comments.getOrDefault(key, Map.of()).values());
    }

    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public List<String> columns() {
        called("columns");
        return columns;
    }

    @Override
    public Listing poll(Optional<String> cursor) {
        called("poll");
        long since =
                cursor.filter(text -> text.matches("\\d+")).map(Long::parseLong).orElse(0L);
        synchronized (this) {
            return list(id -> versions.get(id) > since && (since > 0 || isListed(cards.get(id))))
                    .cursor(Long.toString(version))
                    .build();
        }
    }

    @Override
    public Listing read(Set<String> cardIds) {
        called("read");
        return list(cardIds::contains).build();
    }

    @Override
    public Card move(String cardId, String column) {
        called("move " + cardId + " " + column);
        synchronized (this) {
            if (!cards.containsKey(cardId) || !columns.contains(column)) {
                throw ServiceException.rejected("there is no such card or column");
            }
            drag(cardId, column);
            return withBlockers(cards.get(cardId));
        }
    }

    @Override
    public void comment(String cardId, UUID commentId, String text) {
        called("comment");
        synchronized (this) {
            if (comments.computeIfAbsent(cardId, id -> new LinkedHashMap<>()).putIfAbsent(commentId, text) == null) {
                say(
                        cardId,
                        Comment.builder()
                                .id(commentId.toString())
                                .postedAs(commentId)
                                .source(Comment.Source.SLUICE)
                                .text(text)
                                .createdAt(Instant.EPOCH)
                                .build());
            }
        }
    }

    public synchronized void say(String key, Comment comment) {
        discussionOf(key).add(comment);
        if (cards.containsKey(key)) {
            edit(key, card -> card.latestComment(comment.id()));
        }
    }

    @Override
    public List<Comment> discussion(String cardId) {
        called("discussion");
        synchronized (this) {
            return List.copyOf(discussionOf(cardId));
        }
    }

    /** The card's comments, which a test may change. */
    public synchronized List<Comment> discussionOf(String key) {
        return discussions.computeIfAbsent(key, any -> new ArrayList<>());
    }

    private static boolean isListed(Card card) {
        return card.inScope() && !card.archived();
    }

    private void called(String call) {
        calls.add(call);
        before.accept(call);
    }

    private void put(Card card) {
        cards.put(card.id(), card);
        versions.put(card.id(), ++version);
    }

    private synchronized Listing.Builder list(Predicate<String> wanted) {
        Listing.Builder listing = Listing.builder();
        for (Card latest : cards.values()) {
            Card card = frozen.getOrDefault(latest.id(), latest);
            if (wanted.test(card.id()) && unreadable.contains(card.id())) {
                listing.putUnreadable(card.id(), "it is damaged");
            } else if (wanted.test(card.id())) {
                listing.addCards(withBlockers(card));
            }
        }
        return listing;
    }

    private Card withBlockers(Card card) {
        return card.toBuilder()
                .blockers(card.blockers().stream().map(this::current).toList())
                .build();
    }

    private Blocker current(Blocker blocker) {
        return cards.containsKey(blocker.id())
                ? new Blocker(
                        blocker.id(),
                        cards.get(blocker.id()).key(),
                        cards.get(blocker.id()).progress())
                : blocker;
    }
}
