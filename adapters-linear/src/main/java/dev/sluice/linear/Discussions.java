package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.linear.LinearApi.Page;
import dev.sluice.port.Background;
import dev.sluice.port.Comment;
import dev.sluice.port.Comment.Source;
import dev.sluice.port.ServiceException.Kind;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the comments on issues. Linear gives them newest first, with replies and inline comments among them. */
record Discussions(LinearApi api) {
    private static final int MOST = 1000;
    private static final int PAGE = 100;

    /** Oldest first. An issue that is gone has none. */
    List<Comment> of(String issueId) {
        if (!Issues.isId(issueId)) {
            return List.of();
        }
        return fill(issueId, page(issueId, PAGE, Optional.empty()), nodes -> false).oldestFirst().stream()
                .map(this::comment)
                .toList();
    }

    /** Only teammates' comments count, so that no crowd of others can push one out. */
    Page forBrief(String issueId, Page first) {
        return fill(
                issueId,
                first,
                nodes -> nodes.stream()
                                .filter(node -> comment(node).source() == Source.TEAMMATE)
                                .count()
                        >= Background.MOST_COMMENTS);
    }

    /** The first page with as many later ones as it takes to have enough. */
    private Page fill(String issueId, Page first, Predicate<List<JsonNode>> enough) {
        List<JsonNode> nodes = new ArrayList<>(first.nodes());
        Optional<String> next = first.next();
        while (next.isPresent() && nodes.size() < MOST && !enough.test(nodes)) {
            Page page = page(issueId, Math.min(PAGE, MOST - nodes.size()), next);
            nodes.addAll(page.nodes());
            next = page.next();
        }
        return new Page(nodes, next);
    }

    /** For an agent, which can't see what words of the description an inline comment is about. Oldest first. */
    List<Comment> withQuotes(Page page) {
        return page.oldestFirst().stream()
                .map(node -> quoting(node.path("quotedText").asText(""), comment(node)))
                .toList();
    }

    private static Comment quoting(String quoted, Comment comment) {
        if (quoted.isBlank()) {
            return comment;
        }
        String quote = "> " + String.join("\n> ", quoted.lines().toList());
        return comment.toBuilder().text(quote + "\n\n" + comment.text()).build();
    }

    private Page page(String issueId, int count, Optional<String> after) {
        JsonNode issues = api.fetch(Query.DISCUSSION, Map.of("id", issueId, "first", count), after)
                .path("issues");
        return api.page(issues).nodes().stream()
                .findFirst()
                .map(issue -> api.page(issue.path("comments"), after))
                .orElse(new Page(List.of(), Optional.empty()));
    }

    private Comment comment(JsonNode node) {
        try {
            return parse(node);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw api.failure(Kind.UNAVAILABLE, "sent a malformed comment: " + e.getMessage());
        }
    }

    private static Comment parse(JsonNode node) {
        String id = Cards.text(node, "/id");
        Comment.Builder comment = Comment.builder()
                .id(id)
                .text(Cards.text(node, "/body"))
                .createdAt(Instant.parse(Cards.text(node, "/createdAt")))
                .edited(node.hasNonNull("editedAt"))
                .thread(Optional.ofNullable(node.path("parentId").textValue()));
        texts(node, "/externalUser/name", "/user/name", "/botActor/name")
                .findFirst()
                .ifPresent(comment::author);
        if (Marker.isOn(node)) {
            comment.source(Source.SLUICE).postedAs(UUID.fromString(id)).text(Marker.strip(node));
        } else if (Authors.isByTeammate(node)) {
            comment.source(Source.TEAMMATE)
                    .accounts(texts(node, "/user/id", "/user/email").toList());
        }
        return comment.build();
    }

    private static Stream<String> texts(JsonNode node, String... pointers) {
        return Stream.of(pointers).map(pointer -> node.at(pointer).asText("")).filter(text -> !text.isBlank());
    }
}
