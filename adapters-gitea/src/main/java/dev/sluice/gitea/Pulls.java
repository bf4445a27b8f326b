package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds pull requests, and reads what each says of itself. */
final class Pulls {
    private final GiteaApi api;

    /** Gitea can't list by branch, so every pull request is listed once, and after that only the newer ones. */
    private final Map<Long, String> branches = new TreeMap<>();

    private long newest;

    Pulls(GiteaApi api) {
        this.api = api;
    }

    Optional<JsonNode> find(long number) {
        return api.find("pulls/" + number);
    }

    /** Oldest first. */
    List<JsonNode> onBranch(String branch) {
        long known = newest;
        for (JsonNode pull :
                api.listUntil("pulls?state=all", pull -> pull.path("number").asLong() == known)) {
            branches.put(pull.path("number").asLong(), branch(pull));
            newest = Math.max(newest, pull.path("number").asLong());
        }
        return branches.entrySet().stream()
                .filter(entry -> entry.getValue().equals(branch))
                .flatMap(entry -> find(entry.getKey()).stream())
                .filter(pull ->
                        branch(pull).equals(branch) && pull.at("/head/repo_id").equals(pull.at("/base/repo_id")))
                .toList();
    }

    /** Has every pull request listed again, as is needed after a person renamed an old one's branch. */
    void forget() {
        newest = 0;
    }

    /** All but checks, reviews, comments and mergeability. */
    PullRequest.Builder outline(JsonNode pull) {
        boolean merged = pull.path("merged").asBoolean();
        PullRequest.State state =
                isOpen(pull) ? PullRequest.State.OPEN : merged ? PullRequest.State.MERGED : PullRequest.State.CLOSED;
        String tip = pull.at("/head/sha").asText();
        return PullRequest.builder()
                .number(pull.path("number").asLong())
                .state(state)
                .branch(branch(pull))
                .base(base(pull))
                // Gitea goes on showing the branch's tip after the pull request has ended.
                .head(isOpen(pull) ? tip : takenIn(pull).orElse(tip))
                .createdAt(GiteaApi.instant(pull.path("created_at")))
                .draft(pull.path("draft").asBoolean())
                .url(pull.path("html_url").asText())
                .mergeCommit(Optional.ofNullable(pull.path("merge_commit_sha").textValue())
                        .filter(commit -> merged))
                .labels(Labels.on(pull).stream().map(Labels::name).distinct().toList())
                .mergeability(Mergeability.UNKNOWN);
    }

    /** Whether Gitea has dealt with the last push. Until then, its approvals and its verdict on conflicts are an older commit's. */
    boolean isCurrent(JsonNode pull) {
        return takenIn(pull).filter(pull.at("/head/sha").asText()::equals).isPresent();
    }

    static boolean isOpen(JsonNode pull) {
        return pull.path("state").asText().equals("open");
    }

    static String base(JsonNode pull) {
        return pull.at("/base/ref").asText();
    }

    private Optional<String> takenIn(JsonNode pull) {
        return api.find("git/refs/pull/" + pull.path("number").asLong() + "/head")
                .map(refs -> refs.at("/0/object/sha").textValue());
    }

    /** The label keeps the branch's name after it is deleted, and the ref doesn't. */
    private static String branch(JsonNode pull) {
        return pull.at("/head/label").asText();
    }
}
