package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a project's entries for the repository's issues. Drafts, pull requests and other repositories' are left out. */
public final class Items {
    private static final String PROJECT = "/repositoryOwner/projectV2";
    private static final Pattern WITHIN_ENTRY = Pattern.compile("(" + PROJECT + "/items)?/nodes/\\d+.*");
    private static final Pattern HIDDEN_ITEM = Pattern.compile(".*/projectItems/nodes/\\d+");

    private final GitHubGraph graph;
    private final String owner;
    private final int number;
    private final Optional<String> label;
    private final PageSize listed = new PageSize();
    private final PageSize found = new PageSize();
    private volatile @Nullable ProjectFields layout;

    public Items(GitHubGraph graph, String owner, int number, Optional<String> label) {
        this.graph = graph;
        this.owner = owner;
        this.number = number;
        this.label = label;
    }

    public List<String> columns() {
        return freshLayout().columns();
    }

    Optional<String> label() {
        return label;
    }

    /** As of the latest read, since every read of the project brings it along. */
    ProjectFields layout() {
        return Objects.requireNonNullElseGet(layout, this::freshLayout);
    }

    /** Whether a delivery's project may be this one. Makes no call, so before the first read any may be. */
    boolean mayBeProject(JsonNode id) {
        ProjectFields known = layout;
        return known == null || id.asText(known.projectId()).equals(known.projectId());
    }

    /** Every entry that isn't archived, in the project's order. */
    List<Entry> list() {
        return list(List.of("NOT_ARCHIVED"));
    }

    /** The entries for these issues. An issue that was deleted, or isn't on the project, has none. */
    List<Entry> find(Set<String> ids) {
        return find(ids, "Issues");
    }

    /** The same for one issue, with all that {@link Backgrounds} needs. */
    List<Entry> findWhole(String id) {
        return find(Set.of(id), "WholeIssues");
    }

    private List<Entry> find(Set<String> ids, String query) {
        List<Entry> entries = new ArrayList<>();
        Map<String, JsonNode> unsure = new HashMap<>();
        for (PageSize.Batch<String> batch :
                found.batches(graph, List.copyOf(ids), some -> read(query, Map.of("ids", some)))) {
            GitHubGraph.Reply reply = accept(batch.reply());
            for (int i = 0; i < batch.asked().size(); i++) {
                locate(batch.asked().get(i), reply, "/nodes/" + i, unsure).ifPresent(entries::add);
            }
        }
        if (!unsure.isEmpty()) {
            for (Entry onProject : list(List.of("NOT_ARCHIVED", "ARCHIVED"))) {
                JsonNode issue = unsure.get(onProject.id());
                if (issue != null) {
                    entries.add(new Entry(issue, onProject.item(), onProject.problem()));
                }
            }
        }
        return entries;
    }

    /** The entry for an issue that is about to be written to. */
    Optional<Entry> find(String id) {
        Optional<Entry> entry = find(Set.of(id)).stream().findFirst();
        entry.flatMap(Entry::problem).ifPresent(problem -> {
            throw new ServiceException(Kind.UNAVAILABLE, problem);
        });
        return entry;
    }

    Optional<String> lastItemId() {
        return Optional.ofNullable(graph.send("LastItem", Map.of("login", owner, "number", number))
                .at(PROJECT + "/items/nodes/0/id")
                .textValue());
    }

    /** The repository and the project, with what {@link ProjectDiagnosis} looks at. */
    JsonNode settings() {
        return ask("ProjectSettings", Map.of("label", label.orElse(""), "scoped", label.isPresent()))
                .data();
    }

    static JsonNode project(JsonNode data) {
        return data.at(PROJECT);
    }

    private ProjectFields freshLayout() {
        ask("Layout", Map.of());
        return Objects.requireNonNull(layout);
    }

    private List<Entry> list(List<String> states) {
        // A card that is dragged between two pages can appear on both.
        Map<String, Entry> entries = new LinkedHashMap<>();
        Map<String, Object> variables = new HashMap<>(Map.of("states", states));
        JsonNode page;
        do {
            GitHubGraph.Reply reply = accept(graph.check(listed.page(size -> {
                variables.put("first", size);
                return read("Items", variables);
            })));
            page = reply.data().at(PROJECT + "/items");
            for (int i = 0; i < page.path("nodes").size(); i++) {
                JsonNode item = page.path("nodes").path(i);
                Entry entry = new Entry(item.path("content"), item, problem(reply, PROJECT + "/items/nodes/" + i));
                if (isOurs(entry.issue())) {
                    entries.put(entry.id(), entry);
                }
            }
            variables.put("after", page.at("/pageInfo/endCursor").asText());
        } while (GitHubGraph.hasMore(page));
        return List.copyOf(entries.values());
    }

    private Optional<Entry> locate(String id, GitHubGraph.Reply reply, String path, Map<String, JsonNode> unsure) {
        JsonNode issue = reply.data().at(path);
        JsonNode item = issue.at("/projectItems/nodes")
                .valueStream()
                .filter(each -> each.at("/project/id").asText().equals(layout().projectId()))
                .findFirst()
                .orElse(MissingNode.getInstance());
        Optional<String> problem = problem(reply, path);
        if (problem.isPresent()) {
            return Optional.of(new Entry(JsonNodeFactory.instance.objectNode().put("id", id), item, problem));
        }
        if (isOurs(issue) && item.isMissingNode() && mayOmitOurItem(issue.path("projectItems"))) {
            unsure.put(id, issue);
        }
        return isOurs(issue) && item.isObject() ? Optional.of(new Entry(issue, item, problem)) : Optional.empty();
    }

    /** An issue doesn't list its items on another owner's projects. */
    private boolean mayOmitOurItem(JsonNode items) {
        return !owner.equalsIgnoreCase(graph.owner())
                || GitHubGraph.hasMore(items)
                || items.path("nodes").valueStream().anyMatch(JsonNode::isNull);
    }

    private boolean isOurs(JsonNode issue) {
        return issue.at("/repository/id").asText().equals(layout().repositoryId());
    }

    private static Optional<String> problem(GitHubGraph.Reply reply, String path) {
        return reply.errorWithin(
                        path,
                        error -> (GitHubGraph.isNotFound(error)
                                        && GitHubGraph.path(error).equals(path))
                                || Relations.hidesOne(error)
                                || HIDDEN_ITEM.matcher(GitHubGraph.path(error)).matches())
                .map(GitHubGraph::cardProblem);
    }

    private GraphQl.Result read(String query, Map<String, ?> variables) {
        Map<String, Object> all = GraphQl.with(variables, layout().fieldNames());
        all.put("scoped", label.isPresent());
        return attempt(query, all);
    }

    private GitHubGraph.Reply ask(String query, Map<String, ?> variables) {
        return accept(graph.check(attempt(query, variables)));
    }

    private GraphQl.Result attempt(String query, Map<String, ?> variables) {
        return graph.attempt(Document.named(query), GraphQl.with(variables, Map.of("login", owner, "number", number)));
    }

    /** Takes the layout from a reply. Only errors within one entry are left for the caller. */
    private GitHubGraph.Reply accept(GitHubGraph.Reply reply) {
        JsonNode data = reply.whole(
                error -> WITHIN_ENTRY.matcher(GitHubGraph.path(error)).matches()
                        || (GitHubGraph.isNotFound(error) && PROJECT.startsWith(GitHubGraph.path(error))));
        if (!project(data).isObject()) {
            throw graph.invisible("project " + number + " of " + owner);
        }
        layout = ProjectFields.of(data.path("repository"), project(data));
        return reply;
    }
}
