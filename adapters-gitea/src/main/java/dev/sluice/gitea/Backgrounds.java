package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.Blocker;
import dev.sluice.port.Comment;
import dev.sluice.port.RelatedIssue;
import dev.sluice.port.ServiceException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers what an agent is given beside an issue's text. */
record Backgrounds(GiteaApi api, Comments comments, Dependencies dependencies) {
    private static final Pattern FILE =
            Pattern.compile(".*/attachments/(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})");

    Background of(Issue issue, Writers writers) {
        // Only teammates' comments take a place, so that no crowd can push them out.
        List<JsonNode> teammates = comments.on(issue.number()).stream()
                .filter(comment -> Comments.judged(comment, writers).source() == Comment.Source.TEAMMATE)
                .toList();
        List<JsonNode> newest =
                teammates.subList(Math.max(0, teammates.size() - Background.MOST_COMMENTS), teammates.size());
        List<Issue> blockers = dependencies.blockers(issue);
        // Gitea doesn't tell who attached a file, and a held edit shows only text.
        List<JsonNode> issuesFiles = issue.node().path("assets").valueStream().toList();
        List<JsonNode> commentsFiles = newest.stream()
                .flatMap(comment -> comment.path("assets").valueStream())
                .toList();
        List<JsonNode> files = Stream.concat(
                        writers.vouchForIssue(issue) ? issuesFiles.stream() : Stream.empty(),
                        writers.triagers().isEmpty() ? commentsFiles.stream() : Stream.empty())
                .toList();
        Background.Builder background = Background.builder()
                .comments(newest.stream()
                        .map(comment -> Comments.judged(comment, writers))
                        .toList())
                .blockers(blockers.stream()
                        .limit(Background.MOST_RELATED)
                        .map(blocker -> related(blocker, writers))
                        .toList())
                .attachments(files.stream()
                        .map(asset -> new Attachment(
                                asset.path("name").asText(),
                                "/attachments/" + asset.path("uuid").asText()))
                        .toList());
        if (files.size() < issuesFiles.size() + commentsFiles.size()) {
            background.addOmissions("files that someone without write access may have attached");
        }
        if (newest.size() < teammates.size()) {
            background.addOmissions("older comments");
        }
        if (blockers.size() > Background.MOST_RELATED) {
            background.addOmissions("blockers after the first " + Background.MOST_RELATED);
        }
        return background.build();
    }

    /** Takes only the file's id from its address, so that the token goes to the endpoint and nowhere else. */
    byte[] download(Attachment attachment, int limitBytes) {
        Matcher file = FILE.matcher(attachment.url());
        if (!file.matches()) {
            throw ServiceException.rejected("Gitea keeps no file at such an address");
        }
        return api.download(file.group(1), limitBytes);
    }

    /** Another repository may be private, and has writers of its own. */
    private RelatedIssue related(Issue other, Writers writers) {
        boolean shown = dependencies.isHere(other) && writers.vouchForIssue(other);
        Blocker blocker = dependencies.blocker(other);
        return new RelatedIssue(
                blocker.key(), shown ? other.title() : "", shown ? other.body() : "", blocker.progress());
    }
}
