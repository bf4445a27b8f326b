package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What in a repository's settings stands in the way of merges into a base. */
record ForgeDiagnosis(JsonNode repository, String base, Protection protection) {
    /** @throws ServiceException if the token can't do a forge's work at all */
    static ForgeDiagnosis of(GiteaApi api, People people, Optional<String> named) {
        JsonNode repository = Access.require(api, people, "pull requests");
        Access.requireScope(api, "pulls/0/merge");
        String base = named.orElse(repository.path("default_branch").asText());
        return new ForgeDiagnosis(repository, base, Protection.of(api, repository, base, ""));
    }

    /** What stops every merge by Sluice. */
    List<String> bars() {
        List<String> bars = new ArrayList<>();
        if (protection.branch().isMissingNode()) {
            bars.add("Gitea has no branch " + base + ". Push it, or set the project's base.");
        } else if (!protection.letsSluiceMerge()) {
            bars.add("Sluice's account may not merge into " + base
                    + ". If it is to, add it to the rule's merge allowlist.");
        }
        if (!repository.path("allow_squash_merge").asBoolean()) {
            bars.add("Squash merges aren't allowed in "
                    + repository.path("full_name").asText()
                    + ", and Sluice makes no other kind. Allow them in its settings.");
        }
        return bars;
    }

    List<String> warnings(Writers writers) {
        List<String> warnings = new ArrayList<>(bars());
        JsonNode rule = protection.rule();
        if (rule.path("require_signed_commits").asBoolean()) {
            warnings.add(base + " requires signed commits. Have Gitea sign merges, or none can be made.");
        }
        if (rule.path("dismiss_stale_approvals").asBoolean()
                || rule.path("ignore_stale_approvals").asBoolean()) {
            warnings.add(
                    base + " drops approvals when a pull request changes. Expect to approve again after a rework.");
        }
        if (!rule.path("protected_file_patterns").asText("").isBlank()) {
            warnings.add("Gitea merges nothing into " + base
                    + " that changes its protected files. List them in protectedPaths too.");
        }
        writers.blindSpot().ifPresent(warnings::add);
        return warnings;
    }
}
