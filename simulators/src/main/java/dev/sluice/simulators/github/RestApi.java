package dev.sluice.simulators.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The REST endpoints of the one repository. */
final class RestApi {
    private static final String BY_ID = "/repositories/1";
    private static final Pattern WITHIN_REPOSITORY = Pattern.compile("(?:/repos/([^/]+/[^/]+)|" + BY_ID + ")(/.*|)");
    private static final Response NOT_FOUND = message(404, "Not Found");

    private final Hub hub;
    private final PullRequests pulls;
    private final Checks checks;
    private final Supplier<URI> endpoint;
    private final Map<Pattern, BiFunction<Request, MatchResult, Response>> routes = new LinkedHashMap<>();

    RestApi(Hub hub, PullRequests pulls, Checks checks, Supplier<URI> endpoint) {
        this.hub = hub;
        this.pulls = pulls;
        this.checks = checks;
        this.endpoint = endpoint;
        route("GET", "", (request, path) -> Response.json(200, repository()));
        route("POST", "/pulls", (request, path) -> create(request.json()));
        onPull("GET", "/pulls/N", (request, number) -> Response.json(200, pullRequest(number)));
        onPull("PATCH", "/pulls/N", (request, number) -> update(number, request.json()));
        onPull("PUT", "/pulls/N/merge", (request, number) -> merge(number, request.json()));
        onPull("GET", "/issues/N/comments", this::comments);
        onPull(
                "POST",
                "/issues/N/comments",
                (request, number) -> comment(number, request.json().path("body").asText()));
        onPull(
                "POST",
                "/issues/N/labels",
                (request, number) -> label(number, request.json().path("labels")));
        route(
                "DELETE",
                "/issues/(\\d+)/labels/(.+)",
                (request, path) -> unlabel(Long.parseLong(path.group(1)), path.group(2)));
        route("GET", "/git/refs/heads/(.+)", (request, path) -> ref(path.group(1)));
        route("DELETE", "/git/refs/heads/(.+)", (request, path) -> deleteRef(path.group(1)));
        route(
                "GET",
                "/collaborators/([^/]+)/permission",
                (request, path) -> Response.json(
                        200, Map.of("permission", hub.writers.contains(path.group(1)) ? "write" : "read")));
        ChecksApi checksApi = new ChecksApi(hub, checks);
        route("GET", "/commits/(\\w+)/check-runs", (request, path) -> checksApi.count(path.group(1)));
        route(
                "POST",
                "/actions/runs/(\\d{1,9})/rerun(-failed-jobs)?",
                (request, path) -> checksApi.rerun(Integer.parseInt(path.group(1)), path.group(2) != null));
        route(
                "POST",
                "/check-suites/(\\d{1,9})/rerequest",
                (request, path) -> checksApi.rerequest(Integer.parseInt(path.group(1))));
        route(
                "GET",
                "/actions/jobs/(\\d+)/logs",
                (request, path) ->
                        Response.empty(302).header("Location", endpoint.get().resolve("/logs/" + path.group(1))));
    }

    static Response message(int status, String message) {
        return Response.json(status, Map.of("message", message));
    }

    Response handle(Request request, String path) {
        Matcher parts = WITHIN_REPOSITORY.matcher(path);
        if (!parts.matches()) {
            return NOT_FOUND;
        }
        String name = parts.group(1);
        if (name != null && !name.equalsIgnoreCase(hub.settings.name)) {
            return name.equalsIgnoreCase(GitHubSimulator.REPOSITORY) ? moved(request) : NOT_FOUND;
        }
        for (var route : routes.entrySet()) {
            Matcher matcher = route.getKey().matcher(request.method() + " " + parts.group(2));
            if (matcher.matches()) {
                return route.getValue().apply(request, matcher);
            }
        }
        return NOT_FOUND;
    }

    /** The storage that job logs are served from. It takes no token, and no range that is counted from the end. */
    Response log(Request request) {
        Optional<String> log = checks.log(Long.parseLong(request.path().substring("/logs/".length())));
        if (log.isEmpty() || request.header("Authorization").isPresent()) {
            return Response.text(log.isEmpty() ? 404 : 403, "<Error/>");
        }
        Matcher range = Pattern.compile("bytes=(\\d+)-(\\d*)")
                .matcher(request.header("Range").orElse(""));
        if (!range.matches()) {
            return Response.text(200, log.get());
        }
        byte[] bytes = log.get().getBytes(StandardCharsets.UTF_8);
        int from = Integer.parseInt(range.group(1));
        int to = range.group(2).isEmpty() ? bytes.length : Math.min(bytes.length, Integer.parseInt(range.group(2)) + 1);
        return Response.text(206, new String(bytes, from, to - from, StandardCharsets.UTF_8))
                .header("Content-Range", "bytes " + from + "-" + (to - 1) + "/" + bytes.length);
    }

    /** A renamed repository is found by its id. Only a 307 tells a client to repeat a write as it was. */
    private Response moved(Request request) {
        String path = request.uri().toString().replaceFirst("/repos/[^/]+/[^/?]+", BY_ID);
        return message(request.isWrite() ? 307 : 301, "Moved Permanently")
                .header("Location", endpoint.get().resolve(path));
    }

    private void route(String method, String path, BiFunction<Request, MatchResult, Response> handler) {
        routes.put(Pattern.compile(method + " " + path), handler);
    }

    private void onPull(String method, String path, BiFunction<Request, Long, Response> handler) {
        route(method, path.replace("N", "(\\d+)"), (request, match) -> {
            long number = Long.parseLong(match.group(1));
            return hub.pulls.primary().containsKey(number) ? handler.apply(request, number) : NOT_FOUND;
        });
    }

    private Response create(JsonNode input) {
        String branch = input.path("head").asText().replaceFirst("^" + GitHubSimulator.OWNER + ":", "");
        String base = input.path("base").asText();
        Map<String, String> tips = hub.git.branches();
        if (!tips.containsKey(base) || !tips.containsKey(branch)) {
            return invalid(Map.of("field", tips.containsKey(base) ? "head" : "base", "code", "invalid"));
        }
        if (hub.pulls.primary().values().stream()
                .anyMatch(pull -> pull.branch().equals(branch)
                        && pull.base().equals(base)
                        && !pull.fromFork()
                        && pulls.state(pull).equals("OPEN"))) {
            return invalid("A pull request already exists for " + GitHubSimulator.OWNER + ":" + branch + ".");
        }
        if (hub.git.contains(base, branch)) {
            return invalid("No commits between " + base + " and " + branch);
        }
        return tooLong(input)
                .orElseGet(() -> Response.json(
                        201,
                        pullRequest(pulls.open(
                                branch,
                                base,
                                input.path("title").asText(),
                                input.path("body").asText(),
                                input.path("draft").asBoolean()))));
    }

    private Response update(long number, JsonNode input) {
        return tooLong(input).orElseGet(() -> {
            hub.edit(
                    number,
                    issue -> issue.withTitle(input.path("title").asText(issue.title()))
                            .withBody(input.path("body").asText(issue.body())));
            return Response.json(200, pullRequest(number));
        });
    }

    private Response merge(long number, JsonNode input) {
        Pull pull = pulls.pull(number);
        if (!input.path("sha").asText(pull.head()).equals(pull.head())) {
            return message(409, "Head branch was modified. Review and try the merge again.");
        }
        boolean ruledOut = hub.settings.protects(pull.base()) && !hub.settings.mergeMethods.contains("SQUASH");
        if (!hub.settings.squashAllowed
                || ruledOut
                || !input.path("merge_method").asText().equals("squash")) {
            return message(405, "This merge method is not allowed on this repository.");
        }
        if (hub.settings.hasQueue(pull.base())) {
            return message(405, "Changes must be made through the merge queue");
        }
        return switch (pulls.mergeState(pull)) {
            case "CLEAN", "UNSTABLE" ->
                Response.json(
                        200,
                        Map.of(
                                "merged",
                                true,
                                "sha",
                                pulls.squash(
                                        number,
                                        Optional.ofNullable(
                                                input.path("commit_title").textValue()),
                                        Optional.ofNullable(
                                                input.path("commit_message").textValue()))));
            case "BLOCKED", "BEHIND" -> message(405, "Repository rule violations found");
            case "DRAFT" -> message(405, "Pull Request is still a draft");
            default -> message(405, "Pull Request is not mergeable");
        };
    }

    private Response comments(Request request, long number) {
        List<Issue.Comment> all = hub.issue(number).comments();
        int size = Math.min(
                100, request.parameter("per_page").map(Integer::parseInt).orElse(30));
        int page = request.parameter("page").map(Integer::parseInt).orElse(1);
        Response response = Response.json(
                200,
                all.stream()
                        .skip((page - 1L) * size)
                        .limit(size)
                        .map(Comments::inRest)
                        .toList());
        String next = url("/issues/" + number + "/comments?per_page=" + size + "&page=" + (page + 1));
        return page * size < all.size() ? response.header("Link", "<" + next + ">; rel=\"next\"") : response;
    }

    private Response comment(long number, String body) {
        if (body.length() > Hub.MAX_BODY) {
            return invalid("Body is too long (maximum is 65536 characters)");
        }
        pulls.comment(number, hub.viewer, body);
        return Response.json(201, Map.of("id", hub.nextId(), "body", body));
    }

    private Response label(long number, JsonNode labels) {
        labels.forEach(label -> hub.label(number, label.asText()));
        return Response.json(200, labels(number));
    }

    private Response unlabel(long number, String label) {
        if (hub.issue(number).labels().stream().noneMatch(label::equalsIgnoreCase)) {
            return message(404, "Label does not exist");
        }
        hub.unlabel(number, label);
        return Response.json(200, labels(number));
    }

    /** Where no branch has the name, GitHub lists those that begin with it. */
    private Response ref(String branch) {
        Map<String, Object> matches = new TreeMap<>();
        hub.git.branches().forEach((name, commit) -> {
            if (name.startsWith(branch)) {
                matches.put(
                        name,
                        Map.of(
                                "ref",
                                "refs/heads/" + name,
                                "url",
                                url("/git/refs/heads/" + name),
                                "object",
                                Map.of("type", "commit", "sha", commit)));
            }
        });
        return matches.isEmpty() ? NOT_FOUND : Response.json(200, matches.getOrDefault(branch, matches.values()));
    }

    private Response deleteRef(String branch) {
        if (hub.git.tip(branch).isEmpty()) {
            return message(422, "Reference does not exist");
        }
        hub.git.deleteBranch(branch);
        return Response.empty(204);
    }

    private Map<String, Object> repository() {
        String name = hub.settings.name;
        return Map.of(
                "id",
                1,
                "name",
                name.substring(name.indexOf('/') + 1),
                "full_name",
                name,
                "owner",
                Map.of("login", name.substring(0, name.indexOf('/'))),
                "url",
                url(""));
    }

    private Map<String, Object> pullRequest(long number) {
        Pull pull = pulls.pull(number);
        Issue issue = hub.issue(number);
        return Map.ofEntries(
                Map.entry("number", number),
                Map.entry("node_id", "PR_" + number),
                Map.entry("url", url("/pulls/" + number)),
                Map.entry("html_url", "https://github.example/" + issue.repository() + "/pull/" + number),
                Map.entry("state", issue.closedAs().isPresent() ? "closed" : "open"),
                Map.entry("title", issue.title()),
                Map.entry("body", issue.body()),
                Map.entry("draft", pull.draft()),
                Map.entry(
                        "created_at",
                        issue.createdAt().truncatedTo(ChronoUnit.SECONDS).toString()),
                Map.entry("head", Map.of("ref", pull.branch(), "sha", pull.head())),
                Map.entry("labels", labels(number)));
    }

    private List<Map<String, String>> labels(long number) {
        return hub.issue(number).labels().stream()
                .map(name -> Map.of("name", name))
                .toList();
    }

    private String url(String path) {
        return endpoint.get() + "/repos/" + hub.settings.name + path;
    }

    private static Optional<Response> tooLong(JsonNode input) {
        boolean fits = input.path("title").asText().length() <= 256
                && input.path("body").asText().length() <= Hub.MAX_BODY;
        return fits ? Optional.empty() : Optional.of(invalid("The title or body is too long"));
    }

    private static Response invalid(String message) {
        return invalid(Map.of("code", "custom", "message", message));
    }

    private static Response invalid(Map<String, String> error) {
        return Response.json(422, Map.of("message", "Validation Failed", "errors", List.of(error)));
    }
}
