package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.port.Comment;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads the conversations on issues and pull requests, from the newest comment backwards. */
public record Discussions(GitHubGraph graph, Writers writers) {
    private static final int MOST_COMMENTS = 1_000;

    /** Comments, oldest first. It isn't whole if there are older ones. */
    record Newest(List<Authored> comments, boolean whole) {
        List<Writers.Act> acts() {
            return comments.stream().flatMap(comment -> comment.act().stream()).toList();
        }
    }

    /** An issue that was deleted has none. */
    public List<Comment> ofIssue(String id) {
        return judged(backFrom(issuePage(id, Map.of()), cursor -> issuePage(id, cursor)));
    }

    public List<Comment> ofPullRequest(long number) {
        Function<Map<String, String>, JsonNode> page = cursor ->
                page("PullDiscussion", GraphQl.with(cursor, Map.of("number", number)), "/repository/pullRequest");
        return judged(backFrom(page.apply(Map.of()), page));
    }

    /** The comments of an issue that was read with its last page of them. */
    Newest of(JsonNode issue) {
        return backFrom(
                issue.path("comments"), cursor -> issuePage(issue.path("id").asText(), cursor));
    }

    /** The id of the newest comment on an issue or a pull request. */
    static Optional<String> latest(JsonNode subject) {
        return Optional.ofNullable(subject.at("/latest/nodes/0/id").textValue());
    }

    private List<Comment> judged(Newest newest) {
        Set<String> trusted = writers.among(newest.acts());
        return newest.comments().stream()
                .map(comment -> comment.comment(trusted))
                .toList();
    }

    private JsonNode issuePage(String id, Map<String, String> cursor) {
        return page("IssueDiscussion", GraphQl.with(cursor, Map.of("id", id)), "/node");
    }

    private JsonNode page(String query, Map<String, ?> variables, String subject) {
        return graph.partial(query, variables)
                .whole(error ->
                        GitHubGraph.isNotFound(error) && GitHubGraph.path(error).equals(subject))
                .at(subject + "/comments");
    }

    private static Newest backFrom(JsonNode last, Function<Map<String, String>, JsonNode> pageBefore) {
        List<Authored> comments = new ArrayList<>();
        JsonNode page = last;
        while (true) {
            comments.addAll(
                    0,
                    page.path("nodes")
                            .valueStream()
                            .filter(JsonNode::isObject)
                            .map(Authored::new)
                            .toList());
            boolean whole = !page.at("/pageInfo/hasPreviousPage").asBoolean();
            if (whole || comments.size() >= MOST_COMMENTS) {
                return new Newest(comments, whole);
            }
            page = pageBefore.apply(
                    Map.of("before", page.at("/pageInfo/startCursor").asText()));
            if (!page.path("nodes").isArray()) {
                throw new ServiceException(Kind.UNAVAILABLE, "GitHub lost a list while it was being read");
            }
        }
    }
}
