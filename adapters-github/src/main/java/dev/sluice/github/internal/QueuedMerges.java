package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.MergeQueue;
import dev.sluice.port.MergeQueue.Removal;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Puts pull requests in their base's merge queue, takes them out, and reads how they stand there. */
public final class QueuedMerges {
    private static final Set<String> MERGED = Set.of("merged", "merge", "already_merged");
    private static final Set<String> RED = Set.of("failed_checks", "ci_failure");
    private static final String UNNAMED_CHECK = "merge queue checks";
    private static final Map<String, String> REASONS = Map.of(
            "manual", "someone took it out, or changed it",
            "merge_conflict", "it conflicts with the base or with a pull request ahead of it",
            "checks_timed_out", "its checks didn't report in time",
            "queue_cleared", "the queue was cleared",
            "", "GitHub gives no reason");

    private final GitHubGraph graph;
    private final Rollups rollups;

    /** By removal, so that a poll doesn't ask again for what is over. */
    private final Map<String, List<String>> failedChecks = new Recent<>();

    public QueuedMerges(GitHubGraph graph, Rollups rollups) {
        this.graph = graph;
        this.rollups = rollups;
    }

    public void enqueue(long number, String head) {
        JsonNode pull = standing(number);
        if (!pull.path("headRefOid").asText().equals(head)) {
            throw ServiceException.rejected("pull request " + number + " is no longer at " + head);
        }
        Predicate<JsonNode> taken = seen -> seen.path("headRefOid").asText().equals(head)
                && (isQueued(seen) || seen.path("state").asText().equals("MERGED"));
        if (!taken.test(pull)) {
            change(number, "Enqueue", Map.of("id", pull.path("id").asText(), "head", head), "already in", taken);
        }
    }

    /** Asks even if a read shows no entry, since that read may lag. */
    public void dequeue(long number) {
        String id = standing(number).path("id").asText();
        change(number, "Dequeue", Map.of("id", id), "not in", seen -> !isQueued(seen));
    }

    /** GitHub records a merge as a removal too, and may do so before the pull request shows as merged. */
    Optional<MergeQueue> of(JsonNode pull) {
        if (!pull.path("isMergeQueueEnabled").asBoolean()) {
            return Optional.empty();
        }
        boolean open = pull.path("state").asText().equals("OPEN");
        List<JsonNode> events = pull.at("/timelineItems/nodes")
                .valueStream()
                .filter(event -> event.has("id"))
                .toList();
        boolean merging = open && !events.isEmpty() && MERGED.contains(reason(events.get(events.size() - 1)));
        return Optional.of(new MergeQueue(
                isQueued(pull) || merging,
                events.stream()
                        .filter(event -> !MERGED.contains(reason(event)))
                        .reduce((earlier, later) -> later)
                        .map(this::removal)));
    }

    private Removal removal(JsonNode event) {
        String id = event.path("id").asText();
        String reason = reason(event);
        Optional<String> commit =
                Optional.ofNullable(event.at("/beforeCommit/oid").textValue());
        if (!RED.contains(reason)) {
            return new Removal(
                    id,
                    REASONS.getOrDefault(reason, "GitHub's reason is \"" + reason.replace('_', ' ') + "\""),
                    List.of(),
                    commit);
        }
        List<String> failed = failedChecks.computeIfAbsent(
                id,
                unused -> commit.map(this::failedOn)
                        .filter(names -> !names.isEmpty())
                        .orElse(List.of(UNNAMED_CHECK)));
        return new Removal(id, "its checks failed there", failed, commit);
    }

    private List<String> failedOn(String commit) {
        Rollup rollup = rollups.of(commit);
        return Stream.concat(rollup.failing().stream().map(Rollup::name), rollup.failingWorkflows().keySet().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** A refusal is none if it says, or a fresh read shows, that things already stand as wanted. */
    private void change(
            long number, String mutation, Map<String, ?> variables, String already, Predicate<JsonNode> wanted) {
        try {
            graph.send(mutation, variables);
        } catch (ServiceException e) {
            boolean asWanted = e.kind() == Kind.REJECTED
                    && (String.valueOf(e.getMessage()).matches("(?i).*\\b" + already + " .*queue.*")
                            || wanted.test(standing(number)));
            if (!asWanted) {
                throw e;
            }
        }
    }

    private JsonNode standing(long number) {
        return graph.send("Standing", Map.of("number", number)).at("/repository/pullRequest");
    }

    private static boolean isQueued(JsonNode pull) {
        return pull.path("isInMergeQueue").asBoolean();
    }

    private static String reason(JsonNode event) {
        return event.path("reason").asText("").toLowerCase(Locale.ROOT);
    }
}
