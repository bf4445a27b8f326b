package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Comment;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pull requests that Sluice has named in comments on an issue. */
record Links(GiteaApi api) {
    static final String LEAD = "Pull request: ";

    private static final Pattern LINK = Pattern.compile(LEAD + "(\\S+/)([\\w.-]+/[\\w.-]+/pulls/\\d+)");

    /** A squashed commit's message can close an issue just before Gitea dates the merge. */
    private static final Duration CLOSING_TO_MERGE = Duration.ofSeconds(1);

    /**
     * Whether the issue was closed upon the merge of its work, which is no wish to stop. One move may lie between the two, to
     * the column of the deploy watch. Work that was started again has made more.
     */
    boolean closedUponMerge(Issue issue, Timeline timeline, Writers writers) {
        return timeline.lastClosing()
                .filter(closing -> timeline.all("comment")
                        .map(comment -> Comments.judged(comment, writers))
                        .filter(comment -> comment.source() == Comment.Source.SLUICE)
                        .flatMap(comment -> mergedAt(issue, comment).stream())
                        .filter(merge -> !merge.isAfter(Timeline.time(closing).plus(CLOSING_TO_MERGE)))
                        .anyMatch(merge -> timeline.movesBetween(merge, closing) <= 1))
                .isPresent();
    }

    /** Empty unless the comment names a merged pull request on the issue's own server. */
    private Optional<Instant> mergedAt(Issue issue, Comment comment) {
        Matcher link = LINK.matcher(comment.text().strip());
        if (!link.matches() || !issue.node().path("html_url").asText().startsWith(link.group(1))) {
            return Optional.empty();
        }
        Optional<JsonNode> pull = api.findIfAllowed("/repos/" + link.group(2));
        return pull.filter(found -> found.path("merged").asBoolean())
                .map(merged -> GiteaApi.instant(merged.path("merged_at")));
    }
}
