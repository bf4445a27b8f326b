package dev.sluice.gitea;

import dev.sluice.port.Blocker;
import dev.sluice.port.Progress;
import java.util.List;

/** What an issue waits for, and what waits for it. Either may be a pull request, or lie in another repository. */
record Dependencies(GiteaApi api) {
    /** There are none where the repository has dependencies turned off. */
    List<Issue> blockers(Issue issue) {
        return related(issue, "dependencies");
    }

    List<String> blocking(Issue issue) {
        return related(issue, "blocks").stream().map(this::id).toList();
    }

    Blocker blocker(Issue other) {
        return other.number() == 0
                ? new Blocker(id(other), "an issue that Sluice's account can't see", Progress.UNKNOWN)
                : new Blocker(id(other), (isHere(other) ? "#" : "") + id(other), other.progress());
    }

    boolean isHere(Issue other) {
        return api.isOwn(other.node().path("repository"));
    }

    private String id(Issue other) {
        return (isHere(other) ? "" : other.node().at("/repository/full_name").asText("") + "#") + other.number();
    }

    private List<Issue> related(Issue issue, String how) {
        List<Issue> related = api.list("issues/" + issue.number() + "/" + how).stream()
                .map(Issue::new)
                .toList();
        // A repository that was renamed is known only by its id, which the issue's own description has.
        api.learnId(issue.node().path("repository"));
        return related;
    }
}
