package dev.sluice.simulators.linear;

import dev.sluice.simulators.GraphQlServer.Refusal;
import dev.sluice.simulators.Table;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** What the simulated workspace holds, and the changes that people and the API share. */
final class Workspace {
    private static final Pattern UUID_V4 =
            Pattern.compile("\\p{XDigit}{8}-\\p{XDigit}{4}-4\\p{XDigit}{3}-[89ab]\\p{XDigit}{3}-\\p{XDigit}{12}");

    final Map<String, Row> teams = new LinkedHashMap<>();
    final Map<String, Row> labels = new LinkedHashMap<>();
    /** Each change to an issue or a comment, for webhooks. */
    final List<Change> changes = new ArrayList<>();

    private final Table<String, Row> issues;
    private final Clock clock;
    private final Map<String, String> idsByKey = new HashMap<>();
    /** Every place that an issue has had in each order, newest first, so that a page needs no sorting. */
    private final Map<String, NavigableSet<Place>> orders =
            Map.of("createdAt", new TreeSet<>(Place.NEWEST_FIRST), "updatedAt", new TreeSet<>(Place.NEWEST_FIRST));

    /** Every issue that has ever been a child of each parent, so that finding the children needs no search. */
    private final Map<String, Set<String>> childIds = new HashMap<>();

    private final Map<String, Integer> lastNumbers = new HashMap<>();
    private Instant lastStamp = Instant.EPOCH;
    private long lastId;

    Workspace(Table<String, Row> issues, Clock clock) {
        this.issues = issues;
        this.clock = clock;
    }

    record Change(String type, String action, Row before, Row after) {}

    record Place(Instant at, String id) {
        static final Comparator<Place> NEWEST_FIRST =
                Comparator.comparing(Place::at).thenComparing(Place::id).reversed();

        static Place of(Row issue, String order) {
            return new Place(issue.get(order, Instant.class), issue.id());
        }
    }

    static Refusal inputError(String message) {
        return new Refusal(message, Map.of("code", "INPUT_ERROR", "type", "invalid input", "userError", true));
    }

    /** The message is the same for every argument, and only the extensions say what is wrong. */
    static Refusal invalidArgument(String reason) {
        return new Refusal(
                "Argument Validation Error",
                Map.of("code", "INVALID_INPUT", "userError", true, "userPresentableMessage", reason));
    }

    static String requireUuid(String id) {
        if (!UUID_V4.matcher(id).matches()) {
            throw invalidArgument("id must be a UUID.");
        }
        return id;
    }

    String newId() {
        return new UUID(0x11ea_0000_0000_4000L, 0x8000_0000_0000_0000L | ++lastId).toString();
    }

    /** The time of a change: the clock's, but later than the last change even if the clock stands still. */
    Instant stamp() {
        lastStamp = Instant.ofEpochMilli(Math.max(clock.millis(), lastStamp.toEpochMilli() + 1));
        return lastStamp;
    }

    Row team(String keyOrId) {
        return teams.values().stream()
                .filter(team -> team.id().equals(keyOrId) || team.text("key").equals(keyOrId))
                .findFirst()
                .orElseThrow(() -> inputError("Entity not found: Team"));
    }

    Row state(Row team, String nameOrId) {
        return team(team.id()).rows("states").stream()
                .filter(state ->
                        state.id().equals(nameOrId) || state.text("name").equals(nameOrId))
                .findFirst()
                .orElseThrow(() -> inputError("Discrepancy between issue team and state, cycle or project."));
    }

    Row label(String name) {
        return labels.computeIfAbsent(name, unused -> new Row(Map.of("id", newId(), "name", name)));
    }

    Optional<Row> find(String keyOrId) {
        return Optional.ofNullable(issues.primary().get(idsByKey.getOrDefault(keyOrId, keyOrId)));
    }

    Row issue(String keyOrId) {
        return find(keyOrId).orElseThrow(() -> inputError("Entity not found: Issue"));
    }

    Collection<Row> issues() {
        return issues.primary().values();
    }

    /** The issues that a read sees, or a mutation. */
    Map<String, Row> visible(boolean toMutation) {
        return toMutation ? issues.primary() : issues.replica();
    }

    Iterable<Place> placesAfter(String order, Optional<Place> cursor) {
        NavigableSet<Place> places = Objects.requireNonNull(orders.get(order));
        return cursor.map(place -> places.tailSet(place, false)).orElse(places);
    }

    Row create(String id, Row team, String state, String title, Instant at, UnaryOperator<Row> details) {
        Row issue = new Row(Map.of(
                "id",
                id,
                "title",
                title,
                "priority",
                0.0,
                "sortOrder",
                (double) issues.primary().size(),
                "prioritySortOrder",
                (double) issues.primary().size(),
                "createdAt",
                at,
                "updatedAt",
                at,
                "state",
                state(team, state),
                "labels",
                List.of()));
        Row created = details.apply(numbered(Person.OPERATOR.sign(issue, "creator", "externalUserCreator"), team));
        store("create", created, created);
        return created;
    }

    /** The issue with the next identifier in a team. */
    Row numbered(Row issue, Row team) {
        String key = team.text("key") + "-" + lastNumbers.merge(team.id(), 1, Integer::sum);
        idsByKey.put(key, issue.id());
        return issue.with("team", team).with("identifier", key).with("url", "https://linear.example/issue/" + key);
    }

    Row update(String keyOrId, UnaryOperator<Row> change) {
        return update(keyOrId, stamp(), change);
    }

    Row update(String keyOrId, Instant at, UnaryOperator<Row> change) {
        Row before = issue(keyOrId);
        Row after = change.apply(before).with("updatedAt", at);
        store(after.has("trashed") ? "remove" : "update", before, after);
        return after;
    }

    /** A change that neither moves {@code updatedAt} nor causes an issue's webhook. */
    void updateQuietly(String keyOrId, UnaryOperator<Row> change) {
        Row after = change.apply(issue(keyOrId));
        issues.primary().put(after.id(), after);
    }

    void setParent(String child, String parent) {
        String parentId = issue(parent).id();
        Row adopted = update(child, old -> old.with("parentId", parentId));
        childIds.computeIfAbsent(parentId, unused -> new LinkedHashSet<>()).add(adopted.id());
    }

    List<Row> children(Row parent, Map<String, Row> visible) {
        return childIds.getOrDefault(parent.id(), Set.of()).stream()
                .flatMap(id -> Optional.ofNullable(visible.get(id)).stream())
                .filter(child -> parent.id().equals(child.find("parentId")))
                .toList();
    }

    Row archive(String keyOrId) {
        Row issue = issue(keyOrId);
        return issue.has("archivedAt") ? issue : update(keyOrId, open -> open.with("archivedAt", lastStamp));
    }

    void delete(String keyOrId) {
        Row issue = issue(keyOrId);
        issues.primary().remove(issue.id());
        changes.add(new Change("Issue", "remove", issue, issue));
    }

    private void store(String action, Row before, Row after) {
        issues.primary().put(after.id(), after);
        orders.forEach((order, places) -> places.add(Place.of(after, order)));
        changes.add(new Change("Issue", action, before, after));
    }
}
