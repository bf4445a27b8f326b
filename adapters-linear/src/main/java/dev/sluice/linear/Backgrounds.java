package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Links;
import dev.sluice.linear.LinearApi.Page;
import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.port.Listing;
import dev.sluice.port.RelatedIssue;
import java.time.DateTimeException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an issue with all that an agent is told about it, usually in one request. */
record Backgrounds(LinearApi api, Scope scope, Uploads uploads) {
    Listing read(String id) {
        try {
            return Issues.isId(id) ? fetch(id).map(this::listing).orElseGet(Backgrounds::gone) : gone();
        } catch (IssueFaults.ListLost lost) {
            return unreadable(id, String.valueOf(lost.getMessage()));
        } catch (IllegalArgumentException | DateTimeException e) {
            return unreadable(id, "Linear's reply is malformed: " + e.getMessage());
        }
    }

    private static Listing gone() {
        return Listing.builder().build();
    }

    private static Listing unreadable(String id, String reason) {
        return Listing.builder().putUnreadable(id, reason).build();
    }

    private Optional<JsonNode> fetch(String id) {
        JsonNode data = api.pageSize(Query.WHOLE).fit(Background.MOST_COMMENTS, count -> {
            int related = Math.min(count, Background.MOST_RELATED);
            return api.query(Query.WHOLE, scope.variables(Map.of("id", id, "first", count, "related", related)));
        });
        return api.page(data.path("issues")).nodes().stream().findFirst();
    }

    private Listing listing(JsonNode issue) {
        Listing plain = new Issues(api, scope).listing(issue);
        return plain.cards().stream()
                .findFirst()
                .map(card -> Listing.builder()
                        .addCards(card.toBuilder()
                                .strangersEdit(new Edits(api).byStranger(issue))
                                .build())
                        .background(background(card, issue))
                        .build())
                .orElse(plain);
    }

    private Background background(Card card, JsonNode issue) {
        var discussions = new Discussions(api);
        Page newest = discussions.forBrief(card.id(), api.page(issue.path("comments")));
        List<Comment> comments = discussions.withQuotes(newest);
        Optional<RelatedIssue> parent =
                Optional.of(issue.path("parent")).filter(JsonNode::isObject).map(Backgrounds::related);
        List<RelatedIssue> subIssues =
                oldestFirst(issue, "children").map(Backgrounds::related).toList();
        List<RelatedIssue> blockers = oldestFirst(issue, "inverseRelations")
                .filter(Cards::blocks)
                .map(relation -> related(relation.path("issue")))
                .distinct()
                .toList();
        Background.Builder background = Background.builder()
                .comments(comments)
                .parent(parent)
                .subIssues(subIssues)
                .blockers(blockers)
                .attachments(files(card, comments, parent, issue));
        if (newest.next().isPresent()) {
            background.addOmissions("older comments");
        }
        if (subIssues.size() < card.subIssues().size()) {
            background.addOmissions((card.subIssues().size() - subIssues.size()) + " of the sub-issues");
        }
        if (blockers.size() < card.blockers().size()) {
            background.addOmissions((card.blockers().size() - blockers.size()) + " of the blockers");
        }
        if (api.page(issue.path("attachments")).next().isPresent()) {
            background.addOmissions("the issue's older attachments");
        }
        return background.build();
    }

    private List<Attachment> files(Card card, List<Comment> comments, Optional<RelatedIssue> parent, JsonNode issue) {
        Stream<Attachment> linked = Stream.of(
                        Stream.of(card.body()),
                        comments.stream()
                                .filter(comment -> comment.source() == Comment.Source.TEAMMATE)
                                .map(comment -> Links.unquoted(comment.text())),
                        parent.stream().map(RelatedIssue::body))
                .flatMap(texts -> texts)
                .flatMap(text -> uploads.linkedFrom(text).stream());
        Stream<Attachment> attached = oldestFirst(issue, "attachments")
                .filter(Authors::isByMember)
                .flatMap(link ->
                        uploads.at(link.path("url").asText(), link.path("title").asText("")).stream());
        Map<String, Attachment> byUrl = new LinkedHashMap<>();
        Stream.concat(linked, attached).forEachOrdered(file -> byUrl.putIfAbsent(file.url(), file));
        return List.copyOf(byUrl.values());
    }

    private Stream<JsonNode> oldestFirst(JsonNode issue, String connection) {
        return api.page(issue.path(connection)).oldestFirst().stream();
    }

    private static RelatedIssue related(JsonNode issue) {
        boolean trusted = Authors.isByMember(issue);
        return new RelatedIssue(
                Cards.text(issue, "/identifier"),
                trusted ? Cards.text(issue, "/title") : "",
                trusted ? issue.path("description").asText("") : "",
                Cards.progress(issue));
    }
}
