package dev.sluice.runner.simulation;

import dev.sluice.port.Blocker;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.simulation.Item.Place;
import dev.sluice.runner.simulation.Item.Presence;
import dev.sluice.workflow.Column;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** A board that lists its changes since a cursor or, depending on the seed, always everything. */
final class SimulatedBoard implements Board {
    private final Scene scene;
    private final Team team;
    private final Wire wire;
    private final boolean hasCursors;

    SimulatedBoard(Scene scene, Team team) {
        this.scene = scene;
        this.team = team;
        this.wire = new Wire(scene);
        this.hasCursors = scene.dice.chance(0.7);
    }

    void put(Item item, Column column, Presence presence) {
        Instant now = scene.time.stamp();
        Text text = column == item.column() ? item.text() : item.text().moved();
        item.places.set(now, new Place(column, presence, text, now, now));
        item.wasOffTheBoard |= presence != Presence.PRESENT || column == Column.UNMAPPED;
    }

    void edit(Item item, Text text) {
        Instant now = scene.time.stamp();
        item.places.set(
                now,
                new Place(
                        item.column(),
                        item.presence(),
                        text,
                        now,
                        item.places.at(now).movedAt()));
    }

    @Override
    public List<String> columns() {
        return wire.read(
                () -> team.columns().stream().map(team.workflow::columnName).toList());
    }

    @Override
    public Listing poll(Optional<String> cursor) {
        return wire.read(() -> {
            Instant time = History.readTime(scene);
            Optional<Instant> since = cursor.filter(text -> text.matches("\\d+"))
                    .map(Long::parseLong)
                    .map(Instant::ofEpochMilli);
            Listing.Builder listing = list(
                    team.items.stream()
                            .filter(item ->
                                    since.map(changedAt(item, time)::isAfter).orElse(isListed(item.places.at(time)))),
                    time);
            if (hasCursors) {
                listing.cursor(String.valueOf(team.items.stream()
                        .mapToLong(item -> changedAt(item, time).toEpochMilli())
                        .max()
                        .orElseThrow()));
            }
            return listing.build();
        });
    }

    @Override
    public Listing read(Set<String> cardIds) {
        return wire.read(() -> {
            Instant time = History.readTime(scene);
            Listing listing = list(cardIds.stream().flatMap(id -> find(id).stream()), time)
                    .build();
            listing.cards().stream()
                    .map(card -> team.item(card.id()))
                    .forEach(item ->
                            item.referee.edits.sluiceReads(item.places.at(time).text()));
            return listing;
        });
    }

    @Override
    public Card move(String cardId, String name) {
        Item item = find(cardId).orElseThrow(() -> ServiceException.rejected("no such card"));
        Column column = team.columns().stream()
                .filter(candidate -> team.workflow.columnName(candidate).equals(name))
                .findFirst()
                .orElseThrow(() -> ServiceException.rejected("no such column"));
        wire.mayReject(cardId);
        return wire.writeOrQueue(cardId, "move to " + column, () -> item.referee.sluiceMoves(column), () -> {
            requireExists(item);
            put(item, column, item.presence());
            return card(item, scene.time.now());
        });
    }

    @Override
    public void comment(String cardId, UUID commentId, String text) {
        wire.writeOrQueue(
                cardId,
                "comment",
                () -> {},
                () -> team.item(cardId).talk.post(scene.time.stamp(), commentId, Optional.empty(), text));
    }

    @Override
    public void reply(String cardId, String thread, UUID commentId, String text) {
        wire.writeOrQueue(
                cardId,
                "reply",
                () -> {},
                () -> team.item(cardId).talk.post(scene.time.stamp(), commentId, Optional.of(thread), text));
    }

    @Override
    public boolean hasThreads() {
        return true;
    }

    @Override
    public List<Comment> discussion(String cardId) {
        return wire.read(() -> team.item(cardId).talk.at(History.readTime(scene)));
    }

    @Override
    public void fileFollowUp(String cardId, UUID followUpId, String title, String body) {
        wire.writeOrQueue(
                cardId, "follow-up", () -> {}, () -> team.item(cardId).followUps.add(followUpId));
    }

    @Override
    public boolean close(String cardId) {
        Item item = team.item(cardId);
        wire.mayReject(cardId);
        return wire.write(cardId, "close", () -> {
            requireExists(item);
            item.referee.sluiceCloses();
            return !scene.weather.strikes(Fault.STALE_READ);
        });
    }

    @Override
    public void archive(String cardId) {
        Item item = team.item(cardId);
        wire.write(cardId, "archive", () -> {
            requireExists(item);
            put(item, item.column(), Presence.ARCHIVED);
            return true;
        });
    }

    private Optional<Item> find(String id) {
        return team.items.stream().filter(item -> item.key.equals(id)).findFirst();
    }

    private static void requireExists(Item item) {
        if (item.presence() == Presence.DELETED) {
            throw new ServiceException(ServiceException.Kind.REJECTED, "no such card");
        }
    }

    private static boolean isListed(Place place) {
        return place.presence() != Presence.ARCHIVED && place.presence() != Presence.OUT_OF_SCOPE;
    }

    private static Instant changedAt(Item item, Instant time) {
        Instant placed = item.places.at(time).since();
        return item.talk
                .latestAt(time)
                .map(Comment::createdAt)
                .filter(placed::isBefore)
                .orElse(placed);
    }

    private Listing.Builder list(Stream<Item> items, Instant time) {
        Listing.Builder listing = Listing.builder();
        items.filter(item -> item.places.at(time).presence() != Presence.DELETED)
                .forEach(item -> {
                    if (scene.weather.strikes(Fault.UNREADABLE_CARD)) {
                        listing.putUnreadable(item.key, "malformed");
                    } else {
                        listing.addCards(card(item, time));
                    }
                });
        return listing;
    }

    private Card card(Item item, Instant time) {
        Place place = item.places.at(time);
        return Card.builder()
                .id(item.key)
                .key(item.key)
                .branch(item.branch)
                .title("A change")
                .body(place.text().body())
                .strangersEdit(place.text().strangersEdit())
                .editedByStranger(place.text().flagged())
                .column(team.workflow.columnName(place.column()))
                .progress(Item.progress(place))
                .priority(item.priority)
                .updatedAt(place.since())
                .movedAt(place.movedAt())
                .latestComment(item.talk.latestAt(time).map(Comment::id))
                .archived(place.presence() == Presence.ARCHIVED)
                .inScope(place.presence() != Presence.OUT_OF_SCOPE)
                .blockers(item.blockers.stream()
                        .map(blocker -> new Blocker(blocker.key, blocker.key, Item.progress(blocker.places.at(time))))
                        .toList())
                .build();
    }
}
