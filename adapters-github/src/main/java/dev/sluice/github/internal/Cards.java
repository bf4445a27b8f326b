package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException;
import dev.sluice.port.StrangersEdit;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The project's entries as cards. A card's id is its issue's, which outlasts the issue's item on the project. */
public final class Cards {
    private static final String NO_STATUS = "No Status";

    private final GitHubGraph graph;
    private final Items items;
    private final Strangers strangers;
    private final Backgrounds backgrounds;

    /** An item doesn't know its own place, so a card read by id keeps the one from the latest poll. */
    private final Map<String, Integer> positions = new HashMap<>();

    public Cards(GitHubGraph graph, Items items, Strangers strangers, Backgrounds backgrounds) {
        this.graph = graph;
        this.items = items;
        this.strangers = strangers;
        this.backgrounds = backgrounds;
    }

    public Listing poll() {
        List<Entry> entries = items.list();
        positions.clear();
        entries.forEach(entry -> positions.put(entry.id(), positions.size()));
        return listing(entries.stream()
                .filter(entry -> entry.problem().isPresent() || inScope(entry))
                .toList());
    }

    public Listing read(Set<String> ids) {
        strangers.forget(ids);
        return listing(items.find(ids));
    }

    public Listing readWhole(String id) {
        List<Entry> entries = items.findWhole(id);
        entries.stream().filter(entry -> entry.problem().isEmpty()).forEach(strangers::note);
        Listing listing = listing(entries);
        return Listing.builder()
                .from(listing)
                .background(listing.cards().stream()
                        .findFirst()
                        .map(card -> backgrounds.of(card, entries.get(0).issue(), relations())))
                .build();
    }

    public Card move(String id, String column) {
        Entry entry = onProject(id);
        ProjectFields layout = items.layout();
        String option = layout.optionId(column)
                .orElseThrow(() -> ServiceException.rejected("The GitHub project has no column " + column + ". It has: "
                        + String.join(", ", layout.columns())));
        StrangersEdit edit = strangers.edits(List.of(entry), new HashMap<>()).get(id);
        String field = layout.status().path("id").asText();
        var change = Map.of("project", layout.projectId(), "item", entry.itemId(), "field", field, "option", option);
        JsonNode written = graph.send("Move", GraphQl.with(layout.fieldNames(), change))
                .at("/updateProjectV2ItemFieldValue/projectV2Item");
        return card(
                new Entry(entry.issue(), written, Optional.empty()),
                Optional.ofNullable(edit),
                relations().blocking(List.of(entry.issue())));
    }

    /** GitHub takes no predecessor to mean the top, so the bottom has to be named. */
    public void defer(String id) {
        String item = onProject(id).itemId();
        items.lastItemId()
                .filter(last -> !last.equals(item))
                .ifPresent(last -> graph.send(
                        "Reposition", Map.of("project", items.layout().projectId(), "item", item, "after", last)));
        positions.put(id, positions.values().stream().max(Integer::compare).orElse(0) + 1);
    }

    public void archive(String id) {
        items.find(id)
                .filter(entry -> !entry.isArchived())
                .ifPresent(entry ->
                        graph.send("Archive", Map.of("project", items.layout().projectId(), "item", entry.itemId())));
    }

    static Progress progress(JsonNode issue) {
        if (!issue.path("state").asText().equals("CLOSED")) {
            return Progress.OPEN;
        }
        return Set.of("NOT_PLANNED", "DUPLICATE")
                        .contains(issue.path("stateReason").asText())
                ? Progress.CANCELED
                : Progress.COMPLETED;
    }

    private Entry onProject(String id) {
        return items.find(id)
                .orElseThrow(() -> ServiceException.rejected("The issue is no longer on the GitHub project"));
    }

    private Listing listing(List<Entry> entries) {
        List<Entry> whole =
                entries.stream().filter(entry -> entry.problem().isEmpty()).toList();
        Map<String, String> unreadable = new HashMap<>();
        Map<String, StrangersEdit> edits = strangers.edits(whole, unreadable);
        entries.forEach(entry -> entry.problem().ifPresent(problem -> unreadable.put(entry.id(), problem)));
        Map<String, List<String>> blocking =
                relations().blocking(whole.stream().map(Entry::issue).toList());
        return Listing.builder()
                .cards(whole.stream()
                        .filter(entry -> !unreadable.containsKey(entry.id()))
                        .map(entry -> card(entry, Optional.ofNullable(edits.get(entry.id())), blocking))
                        .toList())
                .unreadable(unreadable)
                .build();
    }

    private Card card(Entry entry, Optional<StrangersEdit> edit, Map<String, List<String>> blocking) {
        JsonNode issue = entry.issue();
        JsonNode priority = entry.item().path("priority").findPath("name");
        return Card.builder()
                .id(entry.id())
                .key("#" + issue.path("number").asText())
                .branch("agent/issue-" + issue.path("number").asText())
                .title(issue.path("title").asText())
                .body(issue.path("body").asText(""))
                .url(issue.path("url").asText())
                .column(entry.item().at("/status/name").asText(NO_STATUS))
                .progress(progress(issue))
                .priority(priority.isTextual() ? items.layout().rank(priority.asText()) : 0)
                .position(positions.getOrDefault(entry.id(), positions.size()))
                .createdAt(GitHubGraph.instant(issue.path("createdAt")))
                .updatedAt(updatedAt(entry))
                .movedAt(entry.enteredAt())
                .blockers(relations().blockers(issue))
                .subIssues(relations().subIssues(issue))
                .blocking(blocking.getOrDefault(entry.id(), List.of()))
                .latestComment(Discussions.latest(issue))
                .inScope(inScope(entry))
                .archived(entry.isArchived())
                .strangersEdit(edit)
                .editedByStranger(edit.flatMap(made ->
                                entry.enteredAt().filter(entered -> !made.at().isBefore(entered)))
                        .isPresent())
                .build();
    }

    /** A move doesn't count as an update of the issue, nor an edit as one of the item. */
    private static Instant updatedAt(Entry entry) {
        return Stream.concat(
                        Stream.of(entry.issue(), entry.item()).map(part -> GitHubGraph.instant(part.path("updatedAt"))),
                        entry.enteredAt().stream())
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    private Relations relations() {
        return new Relations(graph, items.layout().repositoryId());
    }

    private boolean inScope(Entry entry) {
        return items.label()
                .map(scope -> graph.nodes(entry.issue(), "labels", "MoreIssueLabels").stream()
                        .anyMatch(label -> label.path("name").asText().strip().equalsIgnoreCase(scope)))
                .orElse(true);
    }
}
