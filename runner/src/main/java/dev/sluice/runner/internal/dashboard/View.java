package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.internal.display.Tone;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * The part of the board that a person asked to see. It lives in the address, so it survives a reload.
 *
 * @param search words that a card must all have
 * @param project the one project that is shown, or empty for all
 * @param unfolded the id of the column or list that shows every card
 */
record View(String search, Group group, String project, String unfolded) {
    /** The headline counts, which double as filters. A card is in one of them besides All; the most pressing is first. */
    enum Group {
        ALL("All", "Every card"),
        PERSON("Needs you", "Nothing but a person will move these on"),
        WORKING("Working", "An agent or a check is running"),
        QUEUED("Waiting", "These move on by themselves, once a slot, a blocker or a service is ready"),
        PARKED("Parked", "Not started, or put aside by a person"),
        FINISHED("Finished", "Done, canceled or abandoned");

        final String label;
        final String meaning;

        Group(String label, String meaning) {
            this.label = label;
            this.meaning = meaning;
        }

        static Group of(boolean needsPerson, boolean busy, Tone tone) {
            if (needsPerson || busy) {
                return needsPerson ? PERSON : WORKING;
            }
            return switch (tone) {
                case FINISHED -> FINISHED;
                case PARKED -> PARKED;
                case TROUBLE, TURN, WORKING, QUEUED -> QUEUED;
            };
        }

        boolean has(Tile tile) {
            return this == ALL || tile.group() == this;
        }

        String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static View of(Context request, List<Layout> layouts) {
        Group group = Stream.of(Group.values())
                .filter(known -> known.id().equalsIgnoreCase(parameter(request, "show")))
                .findFirst()
                .orElse(Group.ALL);
        String asked = parameter(request, "project");
        String project = asked.isEmpty()
                ? ""
                : layouts.stream()
                        .map(Layout::name)
                        .filter(asked::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new NotFoundResponse("there is no project " + asked));
        return new View(parameter(request, "q"), group, project, parameter(request, "all"));
    }

    private static String parameter(Context request, String name) {
        return Objects.requireNonNullElse(request.queryParam(name), "").strip();
    }

    boolean covers(String name) {
        return project.isEmpty() || project.equals(name);
    }

    boolean isSearch() {
        return !search.isEmpty();
    }

    String showing(Group other) {
        return new View(search, other, project, "").path();
    }

    String ofProject(String other) {
        return new View(search, group, other, "").path();
    }

    String unfolding(String list) {
        return new View(search, group, project, list).path();
    }

    String unfiltered() {
        return new View("", Group.ALL, project, "").path();
    }

    private String path() {
        StringJoiner query = new StringJoiner("&", "/?", "").setEmptyValue("/");
        if (!search.isEmpty()) {
            query.add("q=" + Links.encode(search));
        }
        if (group != Group.ALL) {
            query.add("show=" + group.id());
        }
        if (!project.isEmpty()) {
            query.add("project=" + Links.encode(project));
        }
        if (!unfolded.isEmpty()) {
            query.add("all=" + Links.encode(unfolded));
        }
        return query.toString();
    }
}
