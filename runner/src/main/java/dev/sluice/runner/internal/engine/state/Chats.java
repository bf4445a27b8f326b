package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Chat;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.runner.internal.store.PendingWrites;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.PollRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/**
 * A project's chats, by the numbers under which their messages, questions and cursors are stored. A chat keeps its number
 * wherever it stands in the configuration, and no number is given out twice.
 */
public final class Chats {
    /** Marks the stored id of a chat that is no longer configured. It gets its number back if it returns. */
    private static final String REMOVED = "-";

    private final SortedMap<Integer, ServiceCaller<Chat>> callers = new TreeMap<>();
    private final Map<Integer, Optional<String>> cursors = new HashMap<>();
    private final String project;
    private final PendingWrites writes;

    /** Numbers the configured chats, and stores the numbers if they have changed. */
    Chats(Project project, Queries stored, PendingWrites writes, ServiceCaller.Factory factory) {
        this.project = project.name();
        this.writes = writes;
        List<Chat> chats = project.chats();
        List<String> ids = chats.stream().map(Chat::id).toList();
        // The list is kept beside the boards' cursors, under a name that no project can have.
        String row = "chats of " + project.name();
        Optional<List<String>> known = stored.poll(row).cursor().map(text -> List.of(Json.read(text, String[].class)));
        List<String> before =
                known.orElseGet(() -> ids.isEmpty() ? List.of() : new UnnamedChats(project, ids, stored).identify());
        List<String> after =
                new ArrayList<>(before.stream().map(id -> REMOVED + bare(id)).toList());
        number(ids, before).forEach((number, place) -> {
            if (number < after.size()) {
                after.set(number, ids.get(place));
            } else {
                after.add(ids.get(place));
            }
            ServiceCaller<Chat> caller = factory.toService(project.name(), role(number), chats.get(place));
            callers.put(number, caller);
            cursors.put(number, stored.poll(caller.subject).cursor());
        });
        if (!after.equals(known.orElse(List.of()))) {
            writes.save(row, new PollRow(Optional.of(Json.write(after)), Instant.EPOCH));
        }
    }

    static String role(int number) {
        return "chat " + (number + 1);
    }

    static String kind(String id) {
        return id.split(" ", 2)[0];
    }

    /** A question's id as it is stored, since two chats may give out the same one. */
    public static String questionId(int chat, String question) {
        return chat + ":" + question;
    }

    public Set<Integer> numbers() {
        return callers.keySet();
    }

    public Collection<ServiceCaller<Chat>> callers() {
        return callers.values();
    }

    public ServiceCaller<Chat> get(int number) {
        return Objects.requireNonNull(callers.get(number), () -> project + " has no " + role(number));
    }

    /** Where the chat's replies are read from. There is none unless a question is open. */
    public Optional<String> cursor(int number) {
        return cursors.getOrDefault(number, Optional.empty());
    }

    /** Stores a chat's cursor beside the boards' cursors, under a name that no project can have. */
    public void setCursor(int number, Optional<String> cursor, Instant now) {
        if (!cursor.equals(cursor(number))) {
            cursors.put(number, cursor);
            writes.save(get(number).subject, new PollRow(cursor, now));
        }
    }

    /** For each number in use, its chat's place in the configuration. */
    private static SortedMap<Integer, Integer> number(List<String> ids, List<String> before) {
        SortedMap<Integer, Integer> places = new TreeMap<>();
        List<BiPredicate<String, String>> likenesses = List.of(
                String::equals,
                (old, id) -> old.equals(REMOVED + id),
                // A chat of the same kind is taken for the old one with its webhook or channel corrected.
                (old, id) -> kind(old).equals(kind(id)));
        for (BiPredicate<String, String> same : likenesses) {
            for (int place = 0; place < ids.size(); place++) {
                for (int number = 0; number < before.size() && !places.containsValue(place); number++) {
                    if (same.test(before.get(number), ids.get(place))) {
                        places.putIfAbsent(number, place);
                    }
                }
            }
        }
        int next = before.size();
        for (int place = 0; place < ids.size(); place++) {
            if (!places.containsValue(place)) {
                places.put(next++, place);
            }
        }
        return places;
    }

    private static String bare(String id) {
        return id.startsWith(REMOVED) ? id.substring(REMOVED.length()) : id;
    }
}
