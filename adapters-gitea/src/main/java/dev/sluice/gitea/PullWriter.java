package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Description;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.Map;
import java.util.Optional;

/** Changes pull requests, in ways that are all safe to repeat. */
record PullWriter(GiteaApi api, Pulls pulls, PullReader reader) {
    PullRequest open(Proposal proposal) {
        Optional<JsonNode> known = proposal.updates().isPresent()
                ? Optional.of(require(proposal.updates().getAsLong()))
                : pulls.onBranch(proposal.branch()).stream()
                        .filter(pull -> Pulls.isOpen(pull) && Pulls.base(pull).equals(proposal.base()))
                        .findFirst();
        return pulls.outline(known.map(pull -> Pulls.isOpen(pull) ? update(pull, proposal) : pull)
                        .orElseGet(() -> create(proposal)))
                .build();
    }

    /** Gitea pins only the head, so the base is compared just before. */
    void merge(long number, String head, Optional<String> baseTip, String title, String body) {
        JsonNode pull = require(number);
        if (!Pulls.isOpen(pull) || !pull.at("/head/sha").asText().equals(head)) {
            throw ServiceException.rejected("Gitea's pull request " + number + " isn't open at " + head);
        }
        if (baseTip.filter(tip -> !tip.equals(pull.at("/base/sha").asText())).isPresent()) {
            throw ServiceException.rejected("The base of Gitea's pull request " + number + " has moved");
        }
        if (!pulls.isCurrent(pull)) {
            throw ServiceException.rejected("Gitea has yet to take in the last push to pull request " + number);
        }
        Response response = api.attempt(
                "POST",
                "pulls/" + number + "/merge",
                Map.of(
                        "Do",
                        "squash",
                        "head_commit_id",
                        head,
                        "MergeTitleField",
                        title,
                        "MergeMessageField",
                        body,
                        "force_merge",
                        false,
                        "delete_branch_after_merge",
                        false));
        if (response.status() == 405 || response.status() == 409) {
            String reason = response.jsonOrMissing().path("message").asText("");
            reader.refused(Pulls.base(pull), reason);
            throw response.failure(
                    Kind.REJECTED,
                    "won't merge pull request " + number + ": "
                            + (reason.isBlank() ? "it conflicts, or has been merged" : reason));
        }
        api.checked(response);
    }

    /** Gitea can't delete on a condition, so the tip is compared just before. */
    void deleteBranch(String branch, String head) {
        String path = "branches/" + GiteaApi.escape(branch);
        if (api.find(path)
                .filter(found -> found.at("/commit/id").asText().equals(head))
                .isPresent()) {
            api.write("DELETE", path, null);
        }
    }

    private JsonNode create(Proposal proposal) {
        Description description = Description.of(title(proposal), proposal.body());
        Response response = api.attempt(
                "POST",
                "pulls",
                Map.of(
                        "head", proposal.branch(),
                        "base", proposal.base(),
                        "title", Titles.of(description.title(), proposal.draft()),
                        "body", description.body()));
        if (response.status() == 409) {
            pulls.forget();
            throw response.failure(
                    Kind.UNAVAILABLE, "has a pull request for " + proposal.branch() + " that it didn't list");
        }
        if (response.status() == 404) {
            api.repository();
            throw response.failure(
                    Kind.REJECTED,
                    "lacks the branch " + proposal.branch() + " or " + proposal.base()
                            + ", or has pull requests turned off");
        }
        return api.checked(response).json();
    }

    private JsonNode update(JsonNode pull, Proposal proposal) {
        String shownTitle = pull.path("title").asText();
        String shownBody = pull.path("body").asText("");
        Description next =
                new Description(Titles.plain(shownTitle), shownBody).updatedTo(title(proposal), proposal.body());
        String title = Titles.of(next.title(), proposal.draft());
        return title.equals(shownTitle) && next.body().equals(shownBody)
                ? pull
                : api.write(
                                "PATCH",
                                "pulls/" + pull.path("number").asLong(),
                                Map.of("title", title, "body", next.body()))
                        .json();
    }

    private JsonNode require(long number) {
        return pulls.find(number).orElseThrow(() -> ServiceException.rejected("Gitea has no pull request " + number));
    }

    private static String title(Proposal proposal) {
        return Titles.fitted(Titles.plain(proposal.title()));
    }
}
