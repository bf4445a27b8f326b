package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads pull requests. This is GraphQL because REST would cost several requests for each one. */
public final class PullReader {
    private static final String PULL = "/repository/pr\\d+";

    private final GitHubGraph graph;
    private final Rollups rollups;
    private final QueuedMerges queue;
    private final PageSize pageSize = new PageSize();

    public PullReader(GitHubGraph graph, Rollups rollups, QueuedMerges queue) {
        this.graph = graph;
        this.rollups = rollups;
        this.queue = queue;
    }

    public List<PullRequest> onBranch(String branch) {
        return graph.all("PullsOnBranch", Map.of("branch", branch), "/repository/pullRequests").stream()
                .filter(pull -> !pull.path("isCrossRepository").asBoolean()
                        && pull.path("headRefName").asText().equals(branch))
                .map(pull -> summary(pull).build())
                .toList();
    }

    public List<PullRequest> read(Set<Long> numbers) {
        List<Long> possible = numbers.stream()
                .filter(number -> number > 0 && number <= Integer.MAX_VALUE)
                .sorted()
                .toList();
        List<PageSize.Batch<Long>> batches =
                pageSize.batches(graph, possible, some -> graph.attempt(query(some), Map.of()));
        // One pull request's error leaves that one out. If all have one, or the token lacks a right, the call has
        // failed.
        boolean someAreWhole = batches.stream().anyMatch(batch -> !whole(batch).isEmpty());
        List<PullRequest> pulls = new ArrayList<>();
        for (PageSize.Batch<Long> batch : batches) {
            JsonNode repository = batch.reply()
                    .whole(error -> isHarmless(error)
                            || (someAreWhole
                                    && !Failures.isForbidden(error)
                                    && GitHubGraph.path(error).matches(PULL + "(/.*)?")))
                    .path("repository");
            whole(batch).stream()
                    .map(number -> repository.path("pr" + number))
                    .filter(JsonNode::isObject)
                    .forEach(pull -> pulls.add(inFull(pull)));
        }
        return List.copyOf(pulls);
    }

    public List<String> unresolvedThreads(long number) {
        return graph.all("Threads", Map.of("number", number), "/repository/pullRequest/reviewThreads").stream()
                .filter(thread -> !thread.path("isResolved").asBoolean())
                .flatMap(thread -> quote(thread).stream())
                .toList();
    }

    static Document query(List<Long> numbers) {
        String fields = numbers.stream()
                .map(number -> "pr%s: pullRequest(number: %s) { ...pullInFull }".formatted(number, number))
                .collect(Collectors.joining("\n"));
        return Document.of(
                "query Pulls($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { id nameWithOwner isPrivate\n"
                        + fields + "\n} }");
    }

    private static List<Long> whole(PageSize.Batch<Long> batch) {
        return batch.asked().stream()
                .filter(number -> batch.reply()
                        .errorWithin("/repository/pr" + number, PullReader::isHarmless)
                        .isEmpty())
                .toList();
    }

    private static boolean isHarmless(JsonNode error) {
        return Rollup.isHarmless(error)
                || Rules.isHarmless(error)
                || (GitHubGraph.isNotFound(error) && GitHubGraph.path(error).matches(PULL));
    }

    private static PullRequest.Builder summary(JsonNode pull) {
        PullRequest.State state = PullRequest.State.valueOf(pull.path("state").asText());
        return PullRequest.builder()
                .number(pull.path("number").asLong())
                .state(state)
                .branch(pull.path("headRefName").asText())
                .base(pull.path("baseRefName").asText())
                .head(pull.path("headRefOid").asText())
                .createdAt(GitHubGraph.instant(pull.path("createdAt")))
                .draft(pull.path("isDraft").asBoolean())
                .url(pull.path("url").asText())
                .mergeCommit(Optional.ofNullable(pull.at("/mergeCommit/oid").textValue()))
                .mergeability(Mergeability.UNKNOWN);
    }

    private PullRequest inFull(JsonNode pull) {
        List<Check> checks = rollups.ofHead(pull).checks();
        Readiness readiness = Readiness.of(pull, checks);
        return summary(pull)
                .mergeability(readiness.mergeability())
                .obstacle(readiness.obstacle())
                .mergeQueue(queue.of(pull))
                .checks(checks)
                .latestComment(Discussions.latest(pull))
                .changeRequests(changeRequests(pull))
                .labels(graph.nodes(pull, "labels", "MorePullLabels").stream()
                        .map(label -> label.path("name").asText())
                        .toList())
                .build();
    }

    private List<ChangeRequest> changeRequests(JsonNode pull) {
        Map<String, JsonNode> latest = new TreeMap<>();
        graph.nodes(pull, "reviews", "MoreReviews").stream()
                .filter(review -> review.path("authorCanPushToRepository").asBoolean())
                .forEach(review -> latest.put(author(review), review));
        return latest.values().stream()
                .filter(review -> review.path("state").asText().equals("CHANGES_REQUESTED"))
                .map(review -> new ChangeRequest(
                        review.path("id").asText(),
                        author(review),
                        review.path("body").asText()))
                .toList();
    }

    private Optional<String> quote(JsonNode thread) {
        String comments = graph.nodes(thread, "comments", "MoreThreadComments").stream()
                .filter(comment -> comment.at("/pullRequestReview/authorCanPushToRepository")
                        .asBoolean())
                .filter(comment ->
                        !comment.at("/pullRequestReview/state").asText().equals("PENDING"))
                .map(comment ->
                        "\n" + author(comment) + ": " + comment.path("body").asText())
                .collect(Collectors.joining());
        int line = thread.path("line").asInt(thread.path("originalLine").asInt());
        String place = thread.path("path").asText() + (line > 0 ? ":" + line : "");
        return comments.isEmpty() ? Optional.empty() : Optional.of(place + comments);
    }

    private static String author(JsonNode authored) {
        return authored.at("/author/login").asText("ghost");
    }
}
