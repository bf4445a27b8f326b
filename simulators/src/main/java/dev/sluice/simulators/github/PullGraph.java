package dev.sluice.simulators.github;

import static dev.sluice.simulators.github.Graph.object;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.simulators.github.Checks.Report;
import dev.sluice.simulators.github.Checks.Source;
import dev.sluice.simulators.github.Pull.Discussion;
import dev.sluice.simulators.github.Pull.Review;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pull requests, reviews and checks as GraphQL shows them. */
final class PullGraph {
    private static final Set<String> UNFINISHED = Set.of("REQUESTED", "QUEUED", "WAITING", "PENDING", "IN_PROGRESS");

    private final Hub hub;
    private final PullRequests pulls;
    private final Checks checks;

    PullGraph(Hub hub, PullRequests pulls, Checks checks) {
        this.hub = hub;
        this.pulls = pulls;
        this.checks = checks;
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
                .with("mergeCommit", pull.mergeCommit().map(this::commit).orElse(null))
                .lazy("mergeStateStatus", call -> pulls.mergeState(pull))
                .lazy("mergeable", call -> switch (pulls.mergeState(pull)) {
                    case "UNKNOWN" -> "UNKNOWN";
                    case "DIRTY" -> "CONFLICTING";
                    default -> "MERGEABLE";
                })
                .lazy("statusCheckRollup", call -> rollup(pull.head()))
                .connection("labels", issue.labels(), name -> Map.of("name", name))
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

    Map<String, Object> commit(String oid) {
        return object("Commit")
                .with("oid", oid)
                .lazy("statusCheckRollup", call -> rollup(oid))
                .build();
    }

    Map<String, Object> setDraft(JsonNode input, boolean draft) {
        String id = input.path("pullRequestId").asText();
        if (node(id).isEmpty()) {
            throw Graph.noSuchNode(id);
        }
        pulls.change(ProjectBoard.number(id), pull -> pull.withDraft(draft));
        return Map.of();
    }

    /** GitHub promises no order, so this one is neither oldest nor newest first. */
    private @Nullable Map<String, Object> rollup(String oid) {
        List<Report> reports = checks.on(oid).stream()
                .sorted(Comparator.comparing(Report::name).thenComparing(Report::outcome))
                .toList();
        return reports.isEmpty()
                ? null
                : object("StatusCheckRollup")
                        .with("commit", commit(oid))
                        .connection("contexts", reports, PullGraph::context)
                        .build();
    }

    private static Map<String, Object> context(Report report) {
        if (report.source() == Source.STATUS) {
            return object("StatusContext")
                    .with("context", report.name())
                    .with("state", report.outcome())
                    .with("createdAt", report.at())
                    .with("description", report.output())
                    .build();
        }
        boolean running = UNFINISHED.contains(report.outcome());
        boolean job = report.source() == Source.ACTIONS;
        Graph suite = object("CheckSuite")
                .with("app", Map.of("slug", job ? "github-actions" : "some-ci"))
                .with("workflowRun", job ? workflowRun(report.trigger()) : null);
        return object("CheckRun")
                .with("databaseId", report.id())
                .with("name", report.name())
                .with("status", running ? report.outcome() : "COMPLETED")
                .with("conclusion", running ? null : report.outcome())
                .with("summary", job ? null : report.output())
                .with("checkSuite", suite.build())
                .build();
    }

    private static Map<String, Object> workflowRun(Checks.Trigger trigger) {
        return Map.of("event", trigger.event(), "workflow", Map.of("name", trigger.workflow()));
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
