package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the repository's settings and the base's rules that will get in Sluice's way. */
public final class RepositoryDiagnosis {
    private RepositoryDiagnosis() {}

    /** Without a base, it is the default branch. */
    public static List<String> of(Login login, GitHubGraph graph, CheckAccess checks, Optional<String> base) {
        return examine(login, graph, checks, base, bar -> {});
    }

    /**
     * Throws {@code REJECTED} for a setting under which no pull request of Sluice's could merge. A refusal here would stop
     * the ticket, so an app that gets no token counts as an outage.
     */
    public static void checkMerging(Login login, GitHubGraph graph, CheckAccess checks, Optional<String> base) {
        try {
            examine(login, graph, checks, base, bar -> {
                throw ServiceException.rejected(bar);
            });
        } catch (ServiceException e) {
            throw login.isApp() && e.kind() == Kind.UNAUTHORIZED
                    ? new ServiceException(Kind.UNAVAILABLE, String.valueOf(e.getMessage()), e)
                    : e;
        }
    }

    private static List<String> examine(
            Login login, GitHubGraph graph, CheckAccess checks, Optional<String> base, Consumer<String> onBar) {
        List<String> warnings = new ArrayList<>(login.warnings());
        GitHubGraph.Reply reply = graph.partial(
                "RepositorySettings",
                base.<Map<String, ?>>map(name -> Map.of("branch", name, "ref", "refs/heads/" + name, "named", true))
                        .orElse(Map.of("ref", "", "named", false)));
        JsonNode repository = reply.whole(Rules::isHarmless).path("repository");
        String name = repository.path("nameWithOwner").asText();
        // An app's token has no permission to show.
        if (Set.of("READ", "TRIAGE")
                .contains(repository.path("viewerPermission").asText())) {
            throw new ServiceException(
                    Kind.UNAUTHORIZED, "The GitHub token's account can't push to " + name + ". Give it write access.");
        }
        checks.examine().ifPresent(warnings::add);
        Consumer<String> bar = onBar.andThen(warnings::add);
        boolean queue = repository.path("mergeQueue").isObject();
        if (repository.path("isArchived").asBoolean()) {
            bar.accept(name + " is archived, so nothing can be pushed to it. Unarchive it in its settings.");
        }
        if (!queue && !repository.path("squashMergeAllowed").asBoolean()) {
            bar.accept(name + " forbids squash merges, which are the only kind that Sluice makes itself."
                    + " Allow them under Settings > General.");
        }
        JsonNode ref = repository.path(base.isPresent() ? "ref" : "defaultBranchRef");
        if (!queue && new Rules(ref).forbidsSquash()) {
            bar.accept("The branch " + ref.path("name").asText()
                    + " has a ruleset that forbids squash merges, so Sluice can't merge. Allow that method in it.");
        }
        List<String> rules = ofRules(new Rules(ref), queue);
        if (!reply.errors().isEmpty()) {
            rules.add("has rules that the token can't read, so Sluice may be unable to say what blocks a merge.");
        }
        rules.forEach(rule -> warnings.add("The branch " + ref.path("name").asText() + " " + rule));
        return warnings;
    }

    private static List<String> ofRules(Rules rules, boolean queue) {
        List<String> warnings = new ArrayList<>();
        if (queue) {
            warnings.add(
                    "has a merge queue, so Sluice enqueues pull requests, and the queue's settings decide the method"
                            + " and the message. Make sure that the required checks run on the merge_group event.");
        }
        if (rules.requiresSignatures()) {
            warnings.add("requires signed commits, so Sluice's pull requests are blocked unless it signs them."
                    + " Set commit.gpgsign in git's configuration, with a key that GitHub can verify.");
        }
        if (rules.requiresLinearHistory()) {
            warnings.add(
                    "requires a linear history. A squash keeps to that, but Sluice updates a pull request with a merge"
                            + " commit, so keep the rule off its branches, and don't merge them by rebase.");
        }
        if (rules.requiresApproval() && rules.pushVoidsApproval() && !queue) {
            warnings.add(
                    "dismisses approvals at a push, or wants the last push approved. A pull request that Sluice brings up"
                            + " to date may then need approving again. A merge queue avoids that.");
        }
        if (rules.requiresResolvedThreads()) {
            warnings.add("requires review threads to be resolved, and Sluice resolves none. Resolve yours once it has"
                    + " dealt with them.");
        }
        rules.hiddenDemands()
                .forEach(demand -> warnings.add(
                        demand + ", which Sluice can't see to. Make sure that its pull requests can meet that rule."));
        return warnings;
    }
}
