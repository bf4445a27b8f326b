package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A branch's rulesets and classic protection together, as far as a token that isn't an administrator's sees them. */
record Rules(JsonNode ref) {
    private static final Map<String, String> DEMANDS = Map.of(
            "WORKFLOWS", "requires certain workflows to pass",
            "CODE_SCANNING", "requires code scanning results",
            "CODE_QUALITY", "requires code quality results",
            "CODE_COVERAGE", "requires a level of test coverage",
            "COMMIT_MESSAGE_PATTERN", "restricts commit messages",
            "COMMIT_AUTHOR_EMAIL_PATTERN", "restricts authors' addresses",
            "COMMITTER_EMAIL_PATTERN", "restricts committers' addresses");

    /** The rules explain what GitHub decides, so a token that may not read them can do without. */
    static boolean isHarmless(JsonNode error) {
        return GitHubGraph.path(error).matches(".*/(rules|refUpdateRule)(/.*)?");
    }

    private boolean has(String type) {
        return ref.at("/rules/nodes")
                .valueStream()
                .anyMatch(rule -> rule.path("type").asText().equals(type));
    }

    List<String> requiredChecks() {
        return Stream.concat(
                        classic("requiredStatusCheckContexts").valueStream(),
                        parameter("requiredStatusChecks")
                                .flatMap(JsonNode::valueStream)
                                .map(check -> check.path("context")))
                .map(JsonNode::asText)
                .distinct()
                .toList();
    }

    /** What the branch demands that a pull request doesn't show to be met or unmet. Each follows "the base". */
    List<String> hiddenDemands() {
        List<String> demands = new ArrayList<>();
        parameter("requiredDeploymentEnvironments")
                .flatMap(JsonNode::valueStream)
                .forEach(environment -> demands.add("requires a deployment to " + environment.asText()));
        if (has("UPDATE") || has("LOCK_BRANCH") || !classic("viewerCanPush").asBoolean(true)) {
            demands.add("restricts who may update it");
        }
        DEMANDS.entrySet().stream()
                .filter(demand -> has(demand.getKey()))
                .map(Map.Entry::getValue)
                .sorted()
                .forEach(demands::add);
        return demands;
    }

    boolean requiresSignatures() {
        return has("REQUIRED_SIGNATURES") || classic("requiresSignatures").asBoolean();
    }

    boolean requiresLinearHistory() {
        return has("REQUIRED_LINEAR_HISTORY")
                || classic("requiresLinearHistory").asBoolean();
    }

    boolean requiresResolvedThreads() {
        return has("REQUIRED_REVIEW_THREAD_RESOLUTION")
                || isOn("requiredReviewThreadResolution")
                || classic("requiresConversationResolution").asBoolean();
    }

    boolean requiresCodeOwners() {
        return isOn("requireCodeOwnerReview")
                || classic("requiresCodeOwnerReviews").asBoolean();
    }

    boolean requiresApproval() {
        return requiresCodeOwners()
                || Stream.concat(
                                parameter("requiredApprovingReviewCount"),
                                Stream.of(classic("requiredApprovingReviewCount")))
                        .anyMatch(count -> count.asInt() > 0);
    }

    /** Classic protection doesn't show this. */
    boolean pushVoidsApproval() {
        return isOn("dismissStaleReviewsOnPush") || isOn("requireLastPushApproval");
    }

    boolean forbidsSquash() {
        return parameter("allowedMergeMethods")
                .anyMatch(methods -> methods.valueStream()
                        .noneMatch(method -> method.asText().equals("SQUASH")));
    }

    private boolean isOn(String name) {
        return parameter(name).anyMatch(JsonNode::asBoolean);
    }

    private Stream<JsonNode> parameter(String name) {
        return ref.at("/rules/nodes")
                .valueStream()
                .map(rule -> rule.path("parameters").path(name))
                .filter(value -> !value.isMissingNode() && !value.isNull());
    }

    private JsonNode classic(String name) {
        return ref.path("refUpdateRule").path(name);
    }
}
