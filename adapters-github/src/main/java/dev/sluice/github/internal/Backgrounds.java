package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Links;
import dev.sluice.port.Background;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a card's background of an issue that was read whole. */
public record Backgrounds(GitHubGraph graph, Discussions discussions, Writers writers, Attachments attachments) {
    Background of(Card card, JsonNode issue, Relations relations) {
        Discussions.Newest newest = discussions.of(issue);
        Optional<Related> parent =
                related(Stream.of(issue.path("parent")), relations).stream().findFirst();
        List<Related> subIssues = related(issue.at("/children/nodes").valueStream(), relations);
        List<Related> blockers = related(issue.at("/blockers/nodes").valueStream(), relations);
        List<Related> related = Stream.of(parent.stream().toList(), subIssues, blockers)
                .flatMap(List::stream)
                .toList();
        Authored own = new Authored(issue);

        List<Writers.Act> acts = new ArrayList<>(newest.acts());
        related.forEach(each -> acts.addAll(each.acts()));
        own.act().filter(act -> attachments.dependOnAuthor(own.body())).ifPresent(acts::add);
        Set<String> trusted = writers.among(acts);

        List<Comment> shown = newest.comments().stream()
                .filter(comment -> !comment.node().path("isMinimized").asBoolean())
                .map(comment -> comment.comment(trusted))
                .toList();
        List<Comment> comments = fitted(shown);

        List<Attachments.Source> sources = new ArrayList<>();
        sources.add(new Attachments.Source(
                own.id(), own.body(), own.isBy(trusted) && card.strangersEdit().isEmpty()));
        byTeammates(comments)
                .forEach(comment ->
                        sources.add(new Attachments.Source(comment.id(), Links.unquoted(comment.text()), true)));
        parent.ifPresent(it -> sources.add(new Attachments.Source(
                new Authored(it.issue()).id(), it.show(trusted).body(), true)));

        Background.Builder background = Background.builder()
                .comments(comments)
                .parent(parent.map(it -> it.show(trusted)))
                .subIssues(subIssues.stream().map(it -> it.show(trusted)).toList())
                .blockers(blockers.stream().map(it -> it.show(trusted)).toList())
                .attachments(attachments.in(sources));
        if (!newest.whole() || byTeammates(comments).size() < byTeammates(shown).size()) {
            background.addOmissions("older comments");
        }
        omission(issue.path("children"), card.subIssues().size() > subIssues.size(), "sub-issues")
                .ifPresent(background::addOmissions);
        omission(issue.path("blockers"), card.blockers().size() > blockers.size(), "blockers")
                .ifPresent(background::addOmissions);
        if (related.stream().anyMatch(Related::secret)) {
            background.addOmissions("the text of related issues in private repositories");
        }
        return background.build();
    }

    private List<Related> related(Stream<JsonNode> issues, Relations relations) {
        return issues.filter(JsonNode::isObject)
                .map(issue -> Related.read(graph, issue, relations))
                .toList();
    }

    /** Teammates' comments get their places first, so that no crowd can push them out. */
    private static List<Comment> fitted(List<Comment> all) {
        return IntStream.range(0, all.size())
                .boxed()
                .sorted(Comparator.comparing((Integer i) -> all.get(i).source() != Comment.Source.TEAMMATE)
                        .thenComparing(Comparator.reverseOrder()))
                .limit(Background.MOST_COMMENTS)
                .sorted()
                .map(all::get)
                .toList();
    }

    private static List<Comment> byTeammates(List<Comment> comments) {
        return comments.stream()
                .filter(comment -> comment.source() == Comment.Source.TEAMMATE)
                .toList();
    }

    private static Optional<String> omission(JsonNode page, boolean someMissing, String what) {
        if (GitHubGraph.hasMore(page)) {
            return Optional.of(what + " after the first " + Background.MOST_RELATED);
        }
        return someMissing ? Optional.of(what + " that Sluice's token can't see") : Optional.empty();
    }
}
