package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Bodies;
import dev.sluice.port.RelatedIssue;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A card's parent, sub-issue or blocker. Nobody queued it, so its text is shown only if writers alone had a hand in it.
 *
 * @param secret whether it is private while the card is public, where an agent might quote it
 * @param hands its author and editors, each empty if it is no person's account
 */
record Related(JsonNode issue, String key, boolean secret, List<Optional<Writers.Act>> hands) {
    static Related read(GitHubGraph graph, JsonNode issue, Relations relations) {
        boolean ours = relations.isOurs(issue);
        if (!ours && issue.at("/repository/isPrivate").asBoolean(true) && graph.isPublic()) {
            return new Related(issue, "an issue in a private repository", true, List.of());
        }
        // An app's edit is trusted only where our own administrators installed it.
        Stream<Optional<Writers.Act>> editors = Strangers.history(graph, issue).stream()
                .filter(edit -> !(ours && Authored.isApp(edit.path("by"))))
                .map(edit -> Writers.Act.of(edit.path("by"), edit.path("at")));
        Optional<Writers.Act> author = Writers.Act.of(issue.path("author"), issue.path("createdAt"));
        return new Related(
                issue,
                relations.key(issue),
                false,
                Stream.concat(Stream.of(author), editors).toList());
    }

    List<Writers.Act> acts() {
        return hands.stream().flatMap(Optional::stream).toList();
    }

    RelatedIssue show(Set<String> writers) {
        boolean shown = !secret
                && hands.stream()
                        .allMatch(hand -> hand.filter(act -> writers.contains(act.login()))
                                .isPresent());
        return new RelatedIssue(
                key,
                shown ? issue.path("title").asText() : "",
                shown ? Bodies.unmarked(issue.path("body").asText("")) : "",
                Cards.progress(issue));
    }
}
