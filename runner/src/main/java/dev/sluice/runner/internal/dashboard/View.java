package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.internal.display.Tone;
import io.javalin.http.Context;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The part of the board that a person asked to see. It lives in the address, so it survives a reload.
 *
 * @param search words that a card must all have
 * @param unfolded the id of the column that shows every card
 */
record View(String search, Group group, String unfolded) {
    /** The headline counts, which double as filters. */
    enum Group {
        ALL("All", Tone.values()),
        PERSON("Needs you", Tone.TROUBLE, Tone.TURN),
        WORKING("Working", Tone.WORKING),
        QUEUED("Queued", Tone.QUEUED),
        FINISHED("Finished", Tone.FINISHED);

        final String label;

        @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
        private final Set<Tone> tones;

        Group(String label, Tone... tones) {
            this.label = label;
            this.tones = Set.of(tones);
        }

        boolean has(Tile tile) {
            return tones.contains(tile.tone());
        }

        String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static View of(Context request) {
        Group group = Stream.of(Group.values())
                .filter(known -> known.id().equalsIgnoreCase(request.queryParam("show")))
                .findFirst()
                .orElse(Group.ALL);
        return new View(
                Objects.requireNonNullElse(request.queryParam("q"), "").strip(),
                group,
                Objects.requireNonNullElse(request.queryParam("all"), ""));
    }

    Predicate<Tile> filter() {
        List<String> words = List.of(search.toLowerCase(Locale.ROOT).split("\\s+"));
        return tile -> group.has(tile) && (search.isEmpty() || tile.matches(words));
    }

    String showing(Group other) {
        return new View(search, other, "").path();
    }

    String unfolding(String column) {
        return new View(search, group, column).path();
    }

    private String path() {
        StringJoiner query = new StringJoiner("&", "/?", "").setEmptyValue("/");
        if (!search.isEmpty()) {
            query.add("q=" + Links.encode(search));
        }
        if (group != Group.ALL) {
            query.add("show=" + group.id());
        }
        if (!unfolded.isEmpty()) {
            query.add("all=" + Links.encode(unfolded));
        }
        return query.toString();
    }
}
