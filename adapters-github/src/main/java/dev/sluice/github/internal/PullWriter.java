package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.adapters.internal.Bodies;
import dev.sluice.adapters.internal.Description;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.kohsuke.github.GHFileNotFoundException;
import org.kohsuke.github.GHPullRequest;
import org.kohsuke.github.GHRef;

/** Changes pull requests, in ways that are all safe to repeat. */
public record PullWriter(Rest rest, GitHubGraph graph, PullReader reader, Writers writers) {
    private static final int PAGE = 100;

    public PullRequest open(Proposal proposal) {
        Optional<PullRequest> pull = proposal.updates().isPresent()
                ? update(proposal)
                : adopt(proposal).or(() -> create(proposal)).or(() -> adopt(proposal));
        return pull.orElseThrow(() -> new ServiceException(
                Kind.UNAVAILABLE, "GitHub has a pull request for " + proposal.branch() + " but doesn't list it yet"));
    }

    public void comment(long number, UUID id, String text) {
        if (!Authored.anyPostedAs(id, comments(number), writers)) {
            rest.call(repository ->
                    repository.getPullRequest(Math.toIntExact(number)).comment(Bodies.marked(id, text)));
        }
    }

    public void addLabel(long number, String label) {
        rest.call(
                repository -> repository.getPullRequest(Math.toIntExact(number)).addLabels(label));
    }

    public void removeLabel(long number, String label) {
        rest.callUnless(
                refusal -> refusal.status() == 404,
                repository -> repository.getPullRequest(Math.toIntExact(number)).removeLabel(label));
    }

    /** github-api can't send the title, and GitHub's default one could hold a closing keyword. */
    public void merge(long number, String head, String title, String body) {
        Response response = rest.direct(
                "PUT",
                "/pulls/" + number + "/merge",
                Map.of("merge_method", "squash", "sha", head, "commit_title", title, "commit_message", body));
        if (!response.ok()) {
            throw Failures.of(response);
        }
    }

    public void deleteBranch(String branch, String head) {
        rest.callUnless(refusal -> refusal.status() == 404 || refusal.says("Reference does not exist"), repository -> {
            try {
                GHRef ref = repository.getRef("heads/" + branch);
                if (ref.getObject().getSha().equals(head)) {
                    ref.delete();
                }
                return true;
            } catch (GHFileNotFoundException onlyLongerNamesMatch) {
                return false;
            }
        });
    }

    /** In the shape that {@link Authored} reads. github-api would make a request for each author. */
    private List<JsonNode> comments(long number) {
        List<JsonNode> comments = new ArrayList<>();
        for (int page = 1; ; page++) {
            Response response =
                    rest.direct("GET", "/issues/" + number + "/comments?per_page=" + PAGE + "&page=" + page, null);
            if (!response.ok()) {
                throw Failures.of(response);
            }
            for (JsonNode comment : response.json()) {
                ObjectNode authored = JsonNodeFactory.instance.objectNode();
                authored.put("body", comment.path("body").asText(""))
                        .put("createdAt", comment.path("created_at").asText())
                        .putObject("author")
                        .put("__typename", comment.at("/user/type").asText())
                        .put("login", comment.at("/user/login").asText());
                comments.add(authored);
            }
            if (!response.header("Link").orElse("").contains("rel=\"next\"")) {
                return comments;
            }
        }
    }

    private Optional<PullRequest> create(Proposal proposal) {
        Description description = Description.of(proposal.title(), proposal.body());
        return rest.callUnless(refusal -> refusal.says("A pull request already exists"), repository -> {
            GHPullRequest created = repository.createPullRequest(
                    description.title(),
                    proposal.branch(),
                    proposal.base(),
                    description.body(),
                    true,
                    proposal.draft());
            return PullRequest.builder()
                    .number(created.getNumber())
                    .state(PullRequest.State.OPEN)
                    .branch(proposal.branch())
                    .base(proposal.base())
                    .head(created.getHead().getSha())
                    .createdAt(created.getCreatedAt().toInstant())
                    .draft(proposal.draft())
                    .url(created.getHtmlUrl().toString())
                    .mergeability(PullRequest.Mergeability.UNKNOWN)
                    .build();
        });
    }

    private Optional<PullRequest> update(Proposal proposal) {
        return reader.onBranch(proposal.branch()).stream()
                .filter(pull -> pull.number() == proposal.updates().getAsLong())
                .findFirst()
                .map(pull -> pull.state() == PullRequest.State.OPEN ? match(pull, proposal) : pull);
    }

    private Optional<PullRequest> adopt(Proposal proposal) {
        return reader.onBranch(proposal.branch()).stream()
                .filter(pull -> pull.state() == PullRequest.State.OPEN && pull.targets(proposal.base()))
                .max(Comparator.comparingLong(PullRequest::number))
                .map(pull -> match(pull, proposal));
    }

    private PullRequest match(PullRequest open, Proposal proposal) {
        String id = rest.call(repository -> {
            GHPullRequest pull = repository.getPullRequest(Math.toIntExact(open.number()));
            Description shown = new Description(pull.getTitle(), Objects.requireNonNullElse(pull.getBody(), ""));
            Description next = shown.updatedTo(proposal.title(), proposal.body());
            // The title goes first. If the body's record of it were written alone, the old title would pass for a
            // person's.
            if (!next.title().equals(shown.title())) {
                pull.setTitle(next.title());
            }
            if (!next.body().equals(shown.body())) {
                pull.setBody(next.body());
            }
            return pull.getNodeId();
        });
        if (open.draft() != proposal.draft()) {
            graph.send(proposal.draft() ? "MakeDraft" : "MakeReady", Map.of("id", id));
        }
        return open.toBuilder().draft(proposal.draft()).build();
    }
}
