package dev.sluice.simulators.github;

import static dev.sluice.simulators.github.Graph.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.simulators.GraphQlServer;
import dev.sluice.simulators.Operation;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import graphql.GraphqlErrorBuilder;
import graphql.execution.DataFetcherResult;
import graphql.normalized.ExecutableNormalizedField;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.GraphQLCodeRegistry;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.TypeRuntimeWiring;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The GraphQL endpoint: its root fields, its errors and its prices. */
final class GraphApi {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MAX_NODES = 500_000;
    private static final Pattern ITEMS = Pattern.compile("\\bitems\\(first: \\$?(\\w+)");
    private static final Pattern PULL_REQUEST = Pattern.compile("\\bpullRequest\\(");

    private final Hub hub;
    private final PullGraph pulls;
    private final ProjectGraph project;
    private final CommitGraph commits;
    private final RefGraph refs;
    private final QueuedMerges queue;
    private final GraphQlServer server;
    private final Map<String, Cost> costs = new HashMap<>();
    private int widest = Integer.MAX_VALUE;
    private Overload overload = Overload.BAD_GATEWAY;

    GraphApi(Hub hub, PullGraph pulls, ProjectGraph project, CommitGraph commits, RefGraph refs, QueuedMerges queue) {
        this.commits = commits;
        this.refs = refs;
        this.queue = queue;
        this.hub = hub;
        this.pulls = pulls;
        this.project = project;
        RuntimeWiring.Builder wiring = RuntimeWiring.newRuntimeWiring()
                .codeRegistry(GraphQLCodeRegistry.newCodeRegistry().defaultDataFetcher(field -> Graph.FETCHER))
                .type("Query", this::queries)
                .type("Mutation", this::mutations);
        server = new GraphQlServer(GraphApi.class, "schema.graphql", wiring);
    }

    static Response error(String type, String message) {
        return Response.json(200, Map.of("errors", List.of(Map.of("type", type, "message", message))));
    }

    Response handle(Request request) {
        Operation operation = Operation.of(request);
        if (width(operation) > widest) {
            return overload.response();
        }
        ObjectNode reply = JSON.valueToTree(server.execute(operation));
        if (reply.has("data") && cost(operation).nodes() > MAX_NODES) {
            return error("MAX_NODE_LIMIT_EXCEEDED", "This query requests more than 500,000 possible nodes.");
        }
        // GitHub gives an error's type beside its message.
        for (JsonNode error : reply.path("errors")) {
            JsonNode type = ((ObjectNode) error).remove("extensions").path("type");
            if (type.isTextual()) {
                ((ObjectNode) error).set("type", type);
            } else if (!error.has("path")) {
                ((ObjectNode) error).putObject("extensions").put("code", "undefinedField");
            }
        }
        return Response.json(200, reply);
    }

    void giveUpAbove(int width, Overload how) {
        widest = width;
        overload = how;
    }

    /** How many cards or pull requests a query asks for. */
    private static long width(Operation operation) {
        if (operation.variables().get("ids") instanceof List<?> ids) {
            return ids.size();
        }
        Matcher items = ITEMS.matcher(operation.document());
        if (items.find()) {
            return Long.parseLong(String.valueOf(operation.variables().getOrDefault(items.group(1), items.group(1))));
        }
        return PULL_REQUEST.matcher(operation.document()).results().count();
    }

    long points(Operation operation) {
        return Math.max(1, Math.round(cost(operation).fetches() / 100.0));
    }

    private Cost cost(Operation operation) {
        long ids = operation.variables().get("ids") instanceof List<?> list ? list.size() : 1;
        return costs.computeIfAbsent(
                ids + " " + width(operation) + operation.document(),
                key -> cost(server.normalize(operation).getTopLevelFields(), 1));
    }

    /** The worst case for fields that are each selected this many times. */
    private static Cost cost(List<ExecutableNormalizedField> fields, long times) {
        long fetches = 0;
        long nodes = 0;
        for (ExecutableNormalizedField field : fields) {
            Map<String, Object> arguments = field.getResolvedArguments();
            long each = arguments.get("ids") instanceof List<?> ids ? ids.size() : 1;
            if (arguments.getOrDefault("first", arguments.get("last")) instanceof Integer size) {
                each = size;
                fetches += times;
                nodes += times * each;
            }
            Cost nested = cost(field.getChildren(), times * each);
            fetches += nested.fetches();
            nodes += nested.nodes();
        }
        return new Cost(fetches, nodes);
    }

    private TypeRuntimeWiring.Builder queries(TypeRuntimeWiring.Builder type) {
        return type.dataFetcher("repository", this::repository)
                .dataFetcher("repositoryOwner", call -> project.owner(argument(call, "login", String.class)))
                .dataFetcher("viewer", call -> viewer())
                .dataFetcher("search", call -> repositories(hub.settings.otherInternal))
                .dataFetcher("nodes", this::nodes)
                .dataFetcher("node", call -> {
                    String id = argument(call, "id", String.class);
                    return node(id).orElseThrow(() -> Graph.noSuchNode(id));
                });
    }

    private Map<String, Object> viewer() {
        List<String> seen = hub.settings.isPublic
                ? hub.settings.otherPrivate
                : Hub.plus(hub.settings.otherPrivate, GitHubSimulator.REPOSITORY);
        return Graph.object("User")
                .with("login", hub.viewer)
                .with("repositories", repositories(hub.viewerIsApp() ? List.of() : seen))
                .build();
    }

    private static Map<String, Object> repositories(List<String> names) {
        return Map.of(
                "nodes",
                names.stream()
                        .map(name -> Graph.object("Repository")
                                .with("id", ProjectGraph.repositoryId(name))
                                .build())
                        .toList());
    }

    private TypeRuntimeWiring.Builder mutations(TypeRuntimeWiring.Builder type) {
        Map<String, Function<JsonNode, Map<String, Object>>> mutations = Map.of(
                "addComment", project::comment,
                "archiveProjectV2Item", project::archive,
                "closeIssue", project::close,
                "dequeuePullRequest", queue::dequeue,
                "enqueuePullRequest", queue::enqueue,
                "createIssue", project::createIssue,
                "updateProjectV2ItemFieldValue", project::setField,
                "updateProjectV2ItemPosition", project::reposition,
                "convertPullRequestToDraft", input -> pulls.setDraft(input, true),
                "markPullRequestReadyForReview", input -> pulls.setDraft(input, false));
        mutations.forEach((name, mutation) -> type.dataFetcher(name, call -> mutation.apply(Graph.input(call))));
        return type;
    }

    private Optional<Map<String, Object>> node(String id) {
        return project.node(id).or(() -> pulls.node(id));
    }

    private DataFetcherResult<Object> nodes(DataFetchingEnvironment call) {
        DataFetcherResult.Builder<Object> result = DataFetcherResult.newResult();
        List<Optional<Map<String, Object>>> nodes = new ArrayList<>();
        List<?> ids = argument(call, "ids", List.class);
        if (ids.size() > 100) {
            throw Graph.refusal("ARGUMENT_LIMIT", "You may not provide more than 100 node ids.");
        }
        for (Object id : ids) {
            Optional<Map<String, Object>> node = node(id.toString());
            if (node.isEmpty()) {
                result.error(GraphqlErrorBuilder.newError()
                        .message("Could not resolve to a node with the global id of '%s'", id)
                        .path(List.of("nodes", nodes.size()))
                        .extensions(Map.of("type", "NOT_FOUND"))
                        .build());
            }
            nodes.add(node);
        }
        return result.data(nodes).build();
    }

    private Map<String, Object> repository(DataFetchingEnvironment root) {
        String name = argument(root, "owner", String.class) + "/" + argument(root, "name", String.class);
        if (!name.equalsIgnoreCase(GitHubSimulator.REPOSITORY) && !name.equalsIgnoreCase(hub.settings.name)) {
            throw Graph.refusal("NOT_FOUND", "Could not resolve to a Repository with the name '" + name + "'.");
        }
        return Graph.object("Repository")
                .with("id", ProjectGraph.repositoryId(GitHubSimulator.REPOSITORY))
                .with("databaseId", Uploads.OWN_REPOSITORY)
                .with("nameWithOwner", hub.settings.name)
                .with("isPrivate", !hub.settings.isPublic)
                .with("isArchived", false)
                .with("squashMergeAllowed", hub.settings.squashAllowed)
                .with("viewerPermission", hub.viewerIsApp() ? null : hub.settings.readOnlyToken ? "READ" : "WRITE")
                .lazy(
                        "mergeQueue",
                        call -> hub.settings.hasQueue(call.getArgumentOrDefault("branch", hub.git.defaultBranch()))
                                ? Map.of("id", "MQ_1")
                                : null)
                .lazy("defaultBranchRef", call -> refs.ref(hub.git.defaultBranch()))
                .lazy("ref", call -> {
                    String branch =
                            argument(call, "qualifiedName", String.class).replaceFirst("^refs/heads/", "");
                    return hub.git.tip(branch).map(tip -> refs.ref(branch)).orElse(null);
                })
                .lazy(
                        "label",
                        call -> hub.issues.replica().values().stream()
                                .flatMap(issue -> issue.labels().stream())
                                .filter(argument(call, "name", String.class)::equalsIgnoreCase)
                                .findFirst()
                                .map(label -> Map.of("name", label)))
                .lazy("collaborators", this::collaborator)
                .lazy("object", this::gitObject)
                .lazy("issues", project::issues)
                .lazy("pullRequest", call -> {
                    int number = argument(call, "number", Integer.class);
                    return pulls.node("PR_" + number)
                            .orElseThrow(() -> Graph.refusal(
                                    "NOT_FOUND",
                                    "Could not resolve to a PullRequest with the number of " + number + "."));
                })
                .lazy(
                        "pullRequests",
                        call -> Graph.page(
                                call,
                                hub.pulls.replica().values().stream()
                                        .filter(pull -> pull.branch()
                                                .equals(call.getArgumentOrDefault("headRefName", pull.branch())))
                                        .toList(),
                                pulls::pullRequest))
                .build();
    }

    /** Only the search for one login is simulated. In a private repository, whoever can't write can read. */
    private Map<String, Object> collaborator(DataFetchingEnvironment call) {
        if (hub.settings.collaboratorsHidden) {
            throw Graph.refusal("FORBIDDEN", "You do not have permission to view repository collaborators.");
        }
        String login = argument(call, "login", String.class);
        boolean writes = hub.writers.contains(login);
        Map<String, Object> edge = Map.of("permission", writes ? "WRITE" : "READ", "node", Graph.actor(login));
        return Map.of("edges", writes || !hub.settings.isPublic ? List.of(edge) : List.of());
    }

    /** A commit by its id, or a folder as REVISION:PATH. */
    private @Nullable Map<String, Object> gitObject(DataFetchingEnvironment call) {
        String expression = call.getArgument("expression");
        if (expression == null) {
            return commits.commit(argument(call, "oid", String.class));
        }
        String[] parts = expression.split(":", 2);
        return hub.git.files(parts[0]).stream().anyMatch(file -> file.startsWith(parts[1] + "/"))
                ? Graph.object("Tree")
                        .with("oid", hub.git.run("rev-parse", expression))
                        .build()
                : null;
    }

    private record Cost(long fetches, long nodes) {}
}
