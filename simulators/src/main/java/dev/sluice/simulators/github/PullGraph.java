package dev.sluice.simulators.github;

import static dev.sluice.simulators.github.Graph.object;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.simulators.github.Pull.Discussion;
import dev.sluice.simulators.github.Pull.Review;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Pull requests, reviews and checks as GraphQL shows them. */
final class PullGraph {
    private final Hub hub;
    private final PullRequests pulls;
    private final CommitGraph commits;
    private final RefGraph refs;
    private final Comments comments;

    PullGraph(Hub hub, PullRequests pulls, CommitGraph commits, RefGraph refs, Comments comments) {
        this.hub = hub;
        this.pulls = pulls;
        this.commits = commits;
        this.refs = refs;
        this.comments = comments;
    }

    Optional<Map<String, Object>> node(String id) {
        for (Pull pull : hub.pulls.replica().values()) {
            if (id.equals("PR_" + pull.number())) {
                return Optional.of(pullRequest(pull));
            }
            for (Discussion thread : pull.threads()) {
                if (thread.id().equals(id)) {
                    return Optional.of(thread(thread));
                }
            }
        }
        return Optional.empty();
    }

    Map<String, Object> pullRequest(Pull pull) {
        Issue issue = Objects.requireNonNull(hub.issues.replica().get(pull.number()));
        return object("PullRequest")
                .with("id", "PR_" + pull.number())
                .with("number", pull.number())
                .with("state", PullRequests.state(pull, issue))
                .with("url", "https://github.example/" + issue.repository() + "/pull/" + pull.number())
                .with("createdAt", issue.createdAt())
                .with("isDraft", pull.draft())
                .with("isCrossRepository", pull.fromFork())
                .with("headRefName", pull.branch())
                .with("baseRefName", pull.base())
                .with("headRefOid", pull.head())
                .with("mergeCommit", pull.mergeCommit().map(commits::commit).orElse(null))
                .lazy("mergeStateStatus", call -> pulls.mergeState(pull))
                .lazy("mergeable", call -> switch (pulls.mergeState(pull)) {
                    case "UNKNOWN" -> "UNKNOWN";
                    case "DIRTY" -> "CONFLICTING";
                    default -> "MERGEABLE";
                })
                .lazy("statusCheckRollup", call -> commits.rollup(pull.head()))
                .lazy("reviewDecision", call -> pulls.reviewDecision(pull).orElse(null))
                .lazy("baseRef", call -> refs.ref(pull.base()))
                .lazy(
                        "headRef",
                        call -> pulls.branchTip(pull)
                                .map(tip -> Map.of("target", commits.commit(tip)))
                                .orElse(null))
                .with("isMergeQueueEnabled", hub.settings.hasQueue(pull.base()))
                .with("isInMergeQueue", pull.placeInQueue().isPresent())
                .connection("timelineItems", pull.removals(), this::removal)
                .connection("labels", issue.labels(), name -> Map.of("name", name))
                .connection("comments", issue.comments(), comments::inGraph)
                .connection("reviewThreads", pull.threads(), this::thread)
                .lazy("reviews", call -> {
                    List<String> states = call.getArgument("states");
                    return Graph.page(
                            call,
                            pull.reviews().stream()
                                    .filter(review -> states == null || states.contains(review.state()))
                                    .toList(),
                            this::review);
                })
                .build();
    }

    Map<String, Object> setDraft(JsonNode input, boolean draft) {
        pulls.change(pulls.byId(input.path("pullRequestId").asText()).number(), pull -> pull.withDraft(draft));
        return Map.of();
    }

    private Map<String, Object> removal(Pull.Removal removal) {
        return object("RemovedFromMergeQueueEvent")
                .with("id", removal.id())
                .with("reason", removal.reason())
                .with("beforeCommit", removal.group().map(commits::commit).orElse(null))
                .build();
    }

    private Map<String, Object> review(Review review) {
        return object("PullRequestReview")
                .with("id", review.id())
                .with("state", review.state())
                .with("body", review.body())
                .with("author", Graph.actor(review.author()))
                .with("authorCanPushToRepository", hub.writers.contains(review.author()))
                .build();
    }

    private Map<String, Object> thread(Discussion thread) {
        return object("PullRequestReviewThread")
                .with("id", thread.id())
                .with("isResolved", thread.resolved())
                .with("path", thread.path())
                .with("line", thread.line())
                .with("originalLine", thread.line())
                .connection(
                        "comments",
                        thread.comments(),
                        comment -> Map.of(
                                "body",
                                comment.body(),
                                "author",
                                Graph.actor(comment.author()),
                                "pullRequestReview",
                                review(comment)))
                .build();
    }
}
