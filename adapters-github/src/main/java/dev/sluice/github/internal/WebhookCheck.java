package dev.sluice.github.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.adapters.internal.Signatures;
import dev.sluice.port.Webhook;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Checks GitHub's webhook deliveries. They name no card, because every poll of a project lists it in full. An
 * organization's webhook reports on all that it owns, so only what may be news here is passed on.
 */
public final class WebhookCheck implements Webhook {
    private static final String PREFIX = "sha256=";
    private static final String FORM_FIELD = "payload=";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> ISSUE_EVENTS = Set.of("issues", "issue_dependencies", "label", "repository");
    private static final Set<String> FORGE_EVENTS = Set.of(
            "pull_request",
            "pull_request_review",
            "pull_request_review_thread",
            "check_run",
            "check_suite",
            "workflow_run",
            "status",
            "deployment_status",
            "merge_group",
            "push",
            "branch_protection_rule",
            "repository_ruleset",
            "repository");

    private final String secret;
    private final BiPredicate<String, JsonNode> news;

    private WebhookCheck(String secret, BiPredicate<String, JsonNode> news) {
        if (secret.isBlank()) {
            throw new IllegalArgumentException("the GitHub webhook secret is empty");
        }
        this.secret = secret.strip();
        this.news = news;
    }

    public static Webhook ofForge(String secret, GitHubGraph graph) {
        return new WebhookCheck(
                secret,
                (event, payload) ->
                        (FORGE_EVENTS.contains(event) || (event.equals("issue_comment") && !isOnIssue(payload)))
                                && graph.mayBe(payload.path("repository")));
    }

    public static Webhook ofBoard(String secret, GitHubGraph graph, Items items) {
        return new WebhookCheck(secret, (event, payload) -> switch (event) {
            case "projects_v2" -> items.mayBeProject(payload.at("/projects_v2/node_id"));
            case "projects_v2_item" ->
                items.mayBeProject(payload.at("/projects_v2_item/project_node_id"))
                        && payload.at("/projects_v2_item/content_type")
                                .asText("Issue")
                                .equals("Issue");
            case "issue_comment" ->
                !payload.path("issue").hasNonNull("pull_request") && graph.mayBe(payload.path("repository"));
            case "sub_issues" ->
                graph.mayBe(payload.path("repository"))
                        || (payload.has("parent_issue_repo") && graph.mayBe(payload.path("parent_issue_repo")));
            default -> ISSUE_EVENTS.contains(event) && graph.mayBe(payload.path("repository"));
        });
    }

    @Override
    public String name() {
        return "github";
    }

    @Override
    public Optional<Set<String>> verify(Map<String, String> headers, byte[] body) {
        String signature = headers.getOrDefault("x-hub-signature-256", "");
        boolean authentic =
                signature.startsWith(PREFIX) && Signatures.matches(secret, body, signature.substring(PREFIX.length()));
        return authentic ? Optional.of(Set.of()) : Optional.empty();
    }

    /** What a delivery doesn't say is given the benefit of the doubt. */
    @Override
    public boolean isRelevant(Map<String, String> headers, byte[] body) {
        String event = headers.get("x-github-event");
        return event == null || news.test(event, payload(new String(body, UTF_8)));
    }

    /** Comments on pull requests come as comments on issues too. */
    private static boolean isOnIssue(JsonNode payload) {
        return payload.has("issue") && !payload.path("issue").hasNonNull("pull_request");
    }

    /** Unless it is told otherwise, GitHub sends the JSON as a form's field. */
    private static JsonNode payload(String body) {
        try {
            return JSON.readTree(
                    body.startsWith(FORM_FIELD) ? URLDecoder.decode(body.substring(FORM_FIELD.length()), UTF_8) : body);
        } catch (JsonProcessingException | IllegalArgumentException unreadable) {
            return MissingNode.getInstance();
        }
    }
}
