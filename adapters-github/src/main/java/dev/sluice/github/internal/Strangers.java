package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.port.StrangersEdit;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the latest change of each card's text by someone without write access. */
public final class Strangers {
    private final GitHubGraph graph;
    private final Writers writers;
    private final PageSize pageSize = new PageSize();
    private final Map<String, Answer> known = new HashMap<>();

    public Strangers(GitHubGraph graph, Writers writers) {
        this.graph = graph;
        this.writers = writers;
    }

    /** GitHub may list an edit later than it shows the new text. A read before dispatch takes no such chance. */
    void forget(Set<String> ids) {
        known.keySet().removeAll(ids);
    }

    /** Takes the edits from an entry that was read whole, which spares the request for them. */
    void note(Entry whole) {
        learn(whole, history(graph, whole.issue()), new HashMap<>());
    }

    /**
     * The edits among these entries, by id. An issue is asked about only when it has changed.
     *
     * @param unreadable takes, by id, why an issue's edits couldn't be read
     */
    Map<String, StrangersEdit> edits(List<Entry> entries, Map<String, String> unreadable) {
        List<Entry> unknown = entries.stream()
                .filter(entry -> mayBeEdited(entry) && answer(entry).isEmpty())
                .toList();
        Map<String, Boolean> writes = new HashMap<>();
        pageSize.batches(graph, unknown, this::ask).forEach(batch -> learn(batch, writes, unreadable));
        Map<String, StrangersEdit> edits = new HashMap<>();
        entries.forEach(entry -> answer(entry).flatMap(Answer::edit).ifPresent(edit -> edits.put(entry.id(), edit)));
        return edits;
    }

    private GraphQl.Result ask(List<Entry> entries) {
        return graph.attempt(
                Document.named("Edits"),
                Map.of("ids", entries.stream().map(Entry::id).toList()));
    }

    private void learn(PageSize.Batch<Entry> batch, Map<String, Boolean> writes, Map<String, String> unreadable) {
        JsonNode histories = batch.reply()
                .whole(error -> GitHubGraph.isNotFound(error)
                        || (!Failures.isForbidden(error)
                                && GitHubGraph.path(error).startsWith("/nodes/")))
                .path("nodes");
        for (int i = 0; i < batch.asked().size(); i++) {
            Entry entry = batch.asked().get(i);
            Optional<JsonNode> error = batch.reply().errorWithin("/nodes/" + i, GitHubGraph::isNotFound);
            if (error.isPresent()) {
                unreadable.put(entry.id(), GitHubGraph.cardProblem(error.get()));
                continue;
            }
            learn(entry, history(graph, histories.path(i)), writes);
        }
    }

    private void learn(Entry entry, List<JsonNode> edits, Map<String, Boolean> writes) {
        Predicate<JsonNode> byStranger = edit -> !isWriter(edit.path("by"), writes);
        Optional<StrangersEdit> latest = edits.stream()
                .filter(byStranger)
                .findFirst()
                .map(edit -> {
                    long atOnce = edits.stream()
                            .filter(other -> at(other).equals(at(edit)))
                            .filter(byStranger)
                            .count();
                    return new StrangersEdit(at(edit), edit.at("/by/login").asText("ghost"), (int) atOnce - 1);
                });
        known.put(entry.id(), new Answer(version(entry), latest));
    }

    /** The edits of an issue that was read with the fragment {@code history}, newest first. */
    static List<JsonNode> history(GitHubGraph graph, JsonNode issue) {
        // Once a body has been edited, its first version is listed as an edit too.
        Stream<JsonNode> edits = graph.nodes(issue, "userContentEdits", "MoreEdits").stream()
                .filter(edit -> edit.has("at") && at(edit).isAfter(GitHubGraph.instant(issue.path("createdAt"))));
        return Stream.concat(edits, graph.nodes(issue, "timelineItems", "MoreRenames").stream())
                .filter(edit -> edit.has("at"))
                .sorted(Comparator.comparing(Strangers::at).reversed())
                .toList();
    }

    /** An app can edit only because an administrator installed it. A deleted account has no login. */
    private boolean isWriter(JsonNode editor, Map<String, Boolean> writes) {
        return Authored.isApp(editor)
                || (editor.has("login")
                        && writes.computeIfAbsent(editor.path("login").asText(), writers::canPush));
    }

    private Optional<Answer> answer(Entry entry) {
        return Optional.ofNullable(known.get(entry.id()))
                .filter(answer -> answer.version().equals(version(entry)));
    }

    /** Times are to the second, so an issue that was queued as it was filed may have been renamed in that second too. */
    private static boolean mayBeEdited(Entry entry) {
        Instant updated = GitHubGraph.instant(entry.issue().path("updatedAt"));
        return updated.isAfter(GitHubGraph.instant(entry.issue().path("createdAt")))
                || entry.enteredAt()
                        .filter(entered -> !updated.isBefore(entered))
                        .isPresent();
    }

    /** The text is part of it, since a second edit within one second leaves the time as it was. */
    private static List<JsonNode> version(Entry entry) {
        return Stream.of("updatedAt", "title", "body").map(entry.issue()::path).toList();
    }

    private static Instant at(JsonNode edit) {
        return GitHubGraph.instant(edit.path("at"));
    }

    private record Answer(List<JsonNode> version, Optional<StrangersEdit> edit) {}
}
