package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.ChangeRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A pull request's submitted reviews, oldest first. */
record Reviews(GiteaApi api, long number, List<JsonNode> all, Writers writers) {
    private static final String APPROVED = "APPROVED";
    private static final String CHANGES = "REQUEST_CHANGES";

    static Reviews of(GiteaApi api, long number, Writers writers) {
        List<JsonNode> submitted = api.list("pulls/" + number + "/reviews").stream()
                .filter(review -> !is(review, "PENDING"))
                .sorted(Comparator.comparingLong(review -> review.path("id").asLong()))
                .toList();
        return new Reviews(api, number, submitted, writers);
    }

    /** Asking the reviewer to look again withdraws nothing. */
    List<ChangeRequest> changeRequests() {
        return verdicts()
                .filter(review -> is(review, CHANGES) && isWriters(review))
                .map(review -> new ChangeRequest(
                        review.path("id").asText(),
                        author(review),
                        review.path("body").asText("")))
                .toList();
    }

    /** The approvals that protection counts. */
    long approvals(boolean evenStale) {
        return verdicts()
                .filter(review -> is(review, APPROVED) && isOfficial(review))
                .filter(review -> evenStale || !review.path("stale").asBoolean())
                .count();
    }

    boolean awaitsOfficialReviewer() {
        return all.stream().anyMatch(review -> is(review, "REQUEST_REVIEW") && isOfficial(review));
    }

    /** Gitea has no threads, so the unresolved comments on one line make one. */
    List<String> unresolvedThreads() {
        Map<String, List<JsonNode>> byPlace = all.stream()
                .flatMap(this::unresolvedComments)
                .sorted(Comparator.comparingLong(comment -> comment.path("id").asLong()))
                .collect(Collectors.groupingBy(Reviews::place, LinkedHashMap::new, Collectors.toList()));
        Set<Long> official = all.stream()
                .filter(Reviews::isOfficial)
                .map(review -> review.at("/user/id").asLong())
                .collect(Collectors.toSet());
        List<String> threads = new ArrayList<>();
        byPlace.forEach((place, comments) -> {
            String quoted = comments.stream()
                    .filter(comment -> official.contains(comment.at("/user/id").asLong()) || writers.wrote(comment))
                    .map(this::quote)
                    .collect(Collectors.joining("\n"));
            if (!quoted.isEmpty()) {
                threads.add(place + "\n" + quoted);
            }
        });
        return threads;
    }

    /** Each reviewer's latest approval or request for changes, unless that was dismissed. */
    private Stream<JsonNode> verdicts() {
        Map<Long, JsonNode> latest = new LinkedHashMap<>();
        all.stream()
                .filter(review -> is(review, APPROVED) || is(review, CHANGES))
                .forEach(review -> latest.put(review.at("/user/id").asLong(), review));
        return latest.values().stream()
                .filter(review -> !review.path("dismissed").asBoolean());
    }

    /** One review's comments on one line, replies included, make a conversation, which its first comment marks as resolved. */
    private Stream<JsonNode> unresolvedComments(JsonNode review) {
        return comments(review).stream()
                .sorted(Comparator.comparingLong(comment -> comment.path("id").asLong()))
                .collect(Collectors.groupingBy(Reviews::place))
                .values()
                .stream()
                .filter(conversation -> !conversation.get(0).hasNonNull("resolver"))
                .flatMap(List::stream);
    }

    private String quote(JsonNode comment) {
        return author(comment) + ": "
                + (writers.triagerMayHaveEdited(comment)
                        ? "(left out, since someone without write access may have edited it)"
                        : comment.path("body").asText(""));
    }

    private List<JsonNode> comments(JsonNode review) {
        return review.path("comments_count").asInt() == 0
                ? List.of()
                : api.whole("pulls/" + number + "/reviews/" + review.path("id").asLong() + "/comments");
    }

    private boolean isWriters(JsonNode review) {
        return isOfficial(review) || writers.wrote(review);
    }

    /** Gitea calls a review official if its author may push, or is listed in the base's protection. */
    private static boolean isOfficial(JsonNode review) {
        return review.path("official").asBoolean();
    }

    private static boolean is(JsonNode review, String state) {
        return review.path("state").asText().equals(state);
    }

    private static String author(JsonNode text) {
        return text.at("/user/login").asText("Ghost");
    }

    private static String place(JsonNode comment) {
        long line = comment.path("position").asLong();
        return comment.path("path").asText()
                + (line > 0
                        ? ":" + line
                        : ", old line " + comment.path("original_position").asLong());
    }
}
