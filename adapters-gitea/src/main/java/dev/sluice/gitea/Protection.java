package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.port.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a branch demands of a pull request.
 *
 * @param branch what Gitea shows any writer
 * @param rule the whole rule, which only an administrator sees
 * @param refusals what Gitea has said when it refused merges into the branch, which gives away the rest
 */
record Protection(JsonNode branch, JsonNode rule, String refusals) {
    static Protection of(GiteaApi api, JsonNode repository, String base, String refusals) {
        JsonNode branch = api.find("branches/" + GiteaApi.escape(base)).orElse(MissingNode.getInstance());
        String name = branch.path("effective_branch_protection_name").asText("");
        Optional<JsonNode> rule =
                !name.isEmpty() && repository.at("/permissions/admin").asBoolean()
                        ? api.findIfAllowed(
                                "branch_protections/" + GiteaApi.escape(name).replace("/", "%2F"))
                        : Optional.empty();
        boolean hidden = rule.isEmpty() && branch.path("protected").asBoolean();
        return new Protection(branch, rule.orElse(MissingNode.getInstance()), hidden ? refusals : "");
    }

    boolean lacksApproval(Reviews reviews) {
        boolean onlyFresh = demands("ignore_stale_approvals", "enough approvals");
        return reviews.approvals(!onlyFresh) < branch.path("required_approvals").asLong()
                || (demands("block_on_official_review_requests", "official review requests")
                        && reviews.awaitsOfficialReviewer());
    }

    boolean wantsBaseTip() {
        return demands("block_on_outdated_branch", "behind the base");
    }

    boolean letsSluiceMerge() {
        return branch.path("user_can_merge").asBoolean();
    }

    /** What keeps the required checks from counting as passed. With none named, Gitea requires all that there are. */
    List<String> unmetChecks(List<Check> checks) {
        if (!branch.path("enable_status_check").asBoolean()) {
            return List.of();
        }
        List<String> named = branch.path("status_check_contexts")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        List<String> unmet = new ArrayList<>();
        for (String pattern : named.isEmpty() ? List.of("*") : named) {
            List<Check> matching = checks.stream()
                    .filter(check -> Glob.matches(pattern, check.name()))
                    .toList();
            if (matching.isEmpty()) {
                unmet.add("the required check " + pattern + " hasn't reported");
            }
            for (Check check : matching) {
                if (check.state() == Check.State.PENDING || check.state() == Check.State.FAILED) {
                    unmet.add("the required check " + check.name()
                            + (check.state() == Check.State.PENDING ? " hasn't finished" : " has failed"));
                }
            }
        }
        return unmet.stream().distinct().toList();
    }

    private boolean demands(String setting, String refusal) {
        return rule.path(setting).asBoolean() || refusals.contains(refusal);
    }
}
