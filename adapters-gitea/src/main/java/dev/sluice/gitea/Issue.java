package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Signatures;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** An issue as Gitea's API shows it. */
record Issue(JsonNode node) {
    private static final Pattern NUMBER = Pattern.compile("[1-9]\\d{0,17}");

    /** Gitea records no reason for closing. These cover the labels in its own sets that give one. */
    private static final Pattern DROPPED =
            Pattern.compile("(?i)(.*/ *)?(won.?t ?(fix|do)|duplicate|invalid|abandoned|cancell?ed|not planned)");

    private static final Pattern PRIORITY =
            Pattern.compile("(?i)priority/ *(?:(critical|urgent|1)|(high|2)|(medium|3)|(low|4))");

    /** The issue that a card's id names. Pull requests share the numbers, and are no cards. */
    static Optional<Issue> find(GiteaApi api, String cardId) {
        return Optional.of(cardId)
                .filter(NUMBER.asMatchPredicate())
                .flatMap(number -> api.find("issues/" + number).or(() -> {
                    // With issues turned off, each of them would pass for a deleted one.
                    Access.requireTurnedOn(api, api.repository(), "issues");
                    return Optional.empty();
                }))
                .map(Issue::new)
                .filter(issue -> !issue.isPullRequest());
    }

    static Issue require(GiteaApi api, String cardId) {
        return find(api, cardId).orElseThrow(() -> ServiceException.rejected("Gitea has no issue #" + cardId));
    }

    long number() {
        return node.path("number").asLong();
    }

    String title() {
        return node.path("title").asText("");
    }

    String body() {
        return node.path("body").asText("");
    }

    Instant updatedAt() {
        return GiteaApi.instant(node.path("updated_at"));
    }

    List<JsonNode> labels() {
        return Labels.on(node);
    }

    Optional<JsonNode> label(String name) {
        return labels().stream().filter(label -> Labels.isNamed(label, name)).findFirst();
    }

    boolean isClosed() {
        return node.path("state").asText().equals("closed");
    }

    Progress progress() {
        if (!isClosed()) {
            return Progress.OPEN;
        }
        boolean dropped = (isPullRequest() && !node.at("/pull_request/merged").asBoolean())
                || labels().stream().map(Labels::name).anyMatch(DROPPED.asMatchPredicate());
        return dropped ? Progress.CANCELED : Progress.COMPLETED;
    }

    /** The most urgent that its labels name, or 0. */
    int priority() {
        return labels().stream()
                .map(label -> PRIORITY.matcher(Labels.name(label)))
                .filter(Matcher::matches)
                .flatMapToInt(name -> IntStream.rangeClosed(1, 4).filter(rank -> name.group(rank) != null))
                .min()
                .orElse(0);
    }

    /** Changes with the title or the body. */
    String digest() {
        return Signatures.digest(title().length() + " " + title() + body());
    }

    private boolean isPullRequest() {
        return node.hasNonNull("pull_request");
    }
}
