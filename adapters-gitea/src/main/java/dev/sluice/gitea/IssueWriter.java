package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Bodies;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException.Kind;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Closes and files issues, in ways that are safe to repeat. */
record IssueWriter(GiteaApi api, People people) {
    /** An issue that a person closed as a duplicate or the like stays that way. */
    boolean close(String cardId) {
        Issue issue = Issue.require(api, cardId);
        if (!issue.isClosed()) {
            Response response = api.attempt("PATCH", "issues/" + issue.number(), Map.of("state", "closed"));
            if (response.status() == 412) {
                throw response.failure(
                        Kind.REJECTED, "won't close #" + cardId + " while an issue that it depends on is open");
            }
            api.checked(response);
        }
        return Issue.require(api, cardId).progress() == Progress.COMPLETED;
    }

    /** The issue gets no label. An earlier try is sought among the newer issues, because Gitea's search index lags. */
    void fileFollowUp(String cardId, UUID id, String title, String body) {
        long parent = Issue.require(api, cardId).number();
        List<JsonNode> newer = api.listUntil(
                "issues?type=issues&state=all", issue -> issue.path("number").asLong() == parent);
        if (!Comments.anyPostedAs(id, newer, people.writers())) {
            api.write(
                    "POST",
                    "issues",
                    Map.of(
                            "title",
                            Titles.fitted(title),
                            "body",
                            Bodies.marked(id, "Follows up #" + parent + ".\n\n" + body)));
        }
    }
}
