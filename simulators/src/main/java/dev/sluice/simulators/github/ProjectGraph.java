package dev.sluice.simulators.github;

import static dev.sluice.simulators.github.Graph.object;

import com.fasterxml.jackson.databind.JsonNode;
import graphql.schema.DataFetchingEnvironment;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Issues and the project as GraphQL shows and changes them. */
final class ProjectGraph {
    static final String PROJECT_ID = "PVT_1";
    private static final String STATUS_ID = "PVTSSF_status";

    private final Hub hub;
    private final ProjectBoard board;
    private final PullGraph pulls;
    private final Comments comments;

    ProjectGraph(Hub hub, ProjectBoard board, PullGraph pulls, Comments comments) {
        this.hub = hub;
        this.board = board;
        this.pulls = pulls;
        this.comments = comments;
    }

    static String repositoryId(String nameWithOwner) {
        return "R_" + nameWithOwner;
    }

    @Nullable
    Map<String, Object> owner(String login) {
        if (!login.equalsIgnoreCase(board.owner)) {
            return null;
        }
        return object(board.ownedByUser ? "User" : "Organization")
                .with("login", board.owner)
                .lazy("projectV2", call -> {
                    int number = Graph.argument(call, "number", Integer.class);
                    if (number != ProjectBoard.NUMBER) {
                        throw Graph.refusal(
                                "NOT_FOUND", "Could not resolve to a ProjectV2 with the number " + number + ".");
                    }
                    return project();
                })
                .build();
    }

    Optional<Map<String, Object>> node(String id) {
        return id.matches("I_\\d{1,9}")
                ? Optional.ofNullable(hub.issues.replica().get(ProjectBoard.number(id)))
                        .map(this::issue)
                : comments.node(id);
    }

    Map<String, Object> issues(DataFetchingEnvironment call) {
        Map<String, String> order = call.getArgument("orderBy");
        int direction = order != null && "DESC".equals(order.get("direction")) ? -1 : 1;
        List<ImmutableIssue> issues = hub.issues.replica().values().stream()
                .filter(issue -> !hub.pulls.replica().containsKey(issue.number()))
                .sorted(Comparator.comparingLong(issue -> direction * issue.number()))
                .toList();
        return Graph.page(call, issues, this::issue);
    }

    Map<String, Object> setField(JsonNode input) {
        Item item = existingItem(input, "itemId");
        String option = input.at("/value/singleSelectOptionId").asText();
        String column = board.columns.stream()
                .filter(name -> board.optionId(name).equals(option)
                        && input.path("fieldId").asText().equals(STATUS_ID))
                .findFirst()
                .orElseThrow(
                        () -> Graph.refusal("VALIDATION", "The single select option Id does not belong to the field"));
        board.move(unarchived(item).number(), column);
        return Map.of("projectV2Item", item(existingItem(input, "itemId")));
    }

    Map<String, Object> reposition(JsonNode input) {
        board.reposition(
                existingItem(input, "itemId"),
                input.hasNonNull("afterId") ? Optional.of(existingItem(input, "afterId")) : Optional.empty());
        return Map.of();
    }

    Map<String, Object> archive(JsonNode input) {
        board.archive(unarchived(existingItem(input, "itemId")).number());
        return Map.of();
    }

    Map<String, Object> close(JsonNode input) {
        board.close(existingIssue(input, "issueId"), input.path("stateReason").asText("COMPLETED"));
        return Map.of();
    }

    Map<String, Object> comment(JsonNode input) {
        board.comment(existingIssue(input, "subjectId"), hub.viewer, limited(input, "body", Hub.MAX_BODY));
        return Map.of();
    }

    Map<String, Object> createIssue(JsonNode input) {
        String repository = input.path("repositoryId").asText();
        if (!repository.equals(repositoryId(GitHubSimulator.REPOSITORY))) {
            throw Graph.noSuchNode(repository);
        }
        long number = board.file(limited(input, "title", 256), limited(input, "body", Hub.MAX_BODY));
        board.attribute(number, hub.viewer);
        return Map.of();
    }

    private Map<String, Object> project() {
        return object("ProjectV2")
                .with("id", PROJECT_ID)
                .with("closed", false)
                .with("viewerCanUpdate", !hub.settings.readOnlyToken && !hub.viewerIsApp())
                .lazy("fields", call -> Graph.page(call, fields(), field -> field))
                .connection(
                        "workflows",
                        Stream.concat(
                                        Stream.of(ProjectBoard.ITEM_CLOSED, ProjectBoard.PULL_REQUEST_MERGED),
                                        board.workflows.stream())
                                .distinct()
                                .toList(),
                        name -> Map.of("name", name, "enabled", board.workflows.contains(name)))
                .lazy("items", call -> {
                    List<?> states = Graph.argument(call, "archivedStates", List.class);
                    List<ImmutableItem> items = hub.items.replica().values().stream()
                            .filter(item -> states.contains(item.archived() ? "ARCHIVED" : "NOT_ARCHIVED"))
                            .sorted(Comparator.comparingDouble(Item::position))
                            .toList();
                    return Graph.page(call, items, this::item);
                })
                .build();
    }

    private List<Map<String, Object>> fields() {
        var statuses = board.columns.stream()
                .map(name -> Map.of("id", board.optionId(name), "name", name))
                .toList();
        var priorities = board.priorities.stream()
                .map(name -> Map.of("id", "of " + name, "name", name))
                .toList();
        Graph priority = object("ProjectV2SingleSelectField")
                .with("id", "PVTSSF_priority")
                .with("name", board.priorityField);
        if (board.priorityOnIssues) {
            priority.with("options", List.of())
                    .with(
                            "issueField",
                            object("IssueFieldSingleSelect")
                                    .with("options", priorities)
                                    .build());
        } else {
            priority.with("options", priorities);
        }
        return List.of(
                object("ProjectV2Field")
                        .with("id", "PVTF_title")
                        .with("name", "Title")
                        .build(),
                object("ProjectV2SingleSelectField")
                        .with("id", STATUS_ID)
                        .with("name", "Status")
                        .with("options", statuses)
                        .build(),
                priority.build());
    }

    private Map<String, Object> item(Item item) {
        return object("ProjectV2Item")
                .with("id", item.id())
                .with("isArchived", item.archived())
                .with("updatedAt", item.updatedAt())
                .lazy("project", call -> project())
                .lazy(
                        "fieldValueByName",
                        call -> value(item, Graph.argument(call, "name", String.class))
                                .orElse(null))
                .lazy("content", call -> switch (item.type()) {
                    case "ISSUE" -> node(ProjectBoard.id(item.number())).orElse(null);
                    case "PULL_REQUEST" -> pulls.node("PR_" + item.number()).orElse(null);
                    case "DRAFT_ISSUE" ->
                        object("DraftIssue").with("title", "A draft").build();
                    default -> null;
                })
                .build();
    }

    private Optional<Map<String, Object>> value(Item item, String field) {
        if (board.broken.contains(item.number())) {
            throw Graph.refusal("INTERNAL", "Something went wrong while executing your query.");
        }
        if (field.equals("Status")) {
            return item.status().map(name -> selected(name, item.statusSetAt()));
        }
        return item.priority()
                .filter(name -> field.equals(board.priorityField))
                .map(name -> board.priorityOnIssues
                        ? object("ProjectV2ItemIssueFieldValue")
                                .with(
                                        "issueFieldValue",
                                        object("IssueFieldSingleSelectValue")
                                                .with("name", name)
                                                .build())
                                .build()
                        : selected(name, item.updatedAt()));
    }

    private static Map<String, Object> selected(String name, Instant at) {
        return object("ProjectV2ItemFieldSingleSelectValue")
                .with("name", name)
                .with("updatedAt", at)
                .build();
    }

    private Map<String, Object> issue(Issue issue) {
        List<ImmutableIssue> subIssues = issue.subIssues().stream()
                .filter(hub.issues.replica()::containsKey)
                .map(hub.issues.replica()::get)
                .toList();
        long closed =
                subIssues.stream().filter(sub -> sub.closedAs().isPresent()).count();
        return comments.authored(object("Issue"), board.author(issue.number()), issue.body())
                .with("id", ProjectBoard.id(issue.number()))
                .with("number", issue.number())
                .with("title", issue.title())
                .with("url", "https://github.example/" + issue.repository() + "/issues/" + issue.number())
                .with("createdAt", issue.createdAt())
                .with("updatedAt", issue.updatedAt())
                .with("state", issue.closedAs().isPresent() ? "CLOSED" : "OPEN")
                .with("stateReason", issue.closedAs().orElse(null))
                .with("repository", repository(issue.repository()))
                .connection("labels", issue.labels(), name -> Map.of("name", name))
                .connection("comments", issue.comments(), comments::inGraph)
                .lazy("parent", call -> parent(issue).orElse(null))
                .with("subIssuesSummary", Map.of("total", subIssues.size(), "completed", closed))
                .connection(
                        "subIssues",
                        subIssues.stream()
                                .map(Issue::number)
                                .filter(number -> !board.unlisted.contains(number))
                                .toList(),
                        this::visible)
                .connection(
                        "blockedBy",
                        issue.blockers().stream()
                                .filter(hub.issues.replica()::containsKey)
                                .toList(),
                        this::visible)
                .lazy(
                        "issueDependenciesSummary",
                        call -> Map.of(
                                "blocking",
                                blockedBy(issue).stream()
                                        .filter(other -> other.closedAs().isEmpty())
                                        .count()))
                .lazy("blocking", call -> Graph.page(call, blockedBy(issue), other -> visible(other.number())))
                .connection(
                        "userContentEdits",
                        issue.bodyEdits(),
                        edit -> Map.of("editedAt", edit.at(), "editor", Graph.actor(edit.login())))
                .connection(
                        "timelineItems",
                        issue.renames(),
                        edit -> object("RenamedTitleEvent")
                                .with("createdAt", edit.at())
                                .with("actor", Graph.actor(edit.login()))
                                .build())
                .lazy("projectItems", call -> Graph.page(call, itemsOf(issue), this::item))
                .build();
    }

    private Map<String, Object> repository(String name) {
        boolean isPublic = name.equals(GitHubSimulator.REPOSITORY) ? hub.settings.isPublic : name.endsWith("public");
        return Map.of("id", repositoryId(name), "nameWithOwner", name, "isPrivate", !isPublic);
    }

    private List<ImmutableIssue> blockedBy(Issue blocker) {
        return hub.issues.replica().values().stream()
                .filter(issue -> issue.blockers().contains(blocker.number()))
                .toList();
    }

    private Optional<Map<String, Object>> parent(Issue child) {
        return hub.issues.replica().values().stream()
                .filter(issue -> issue.subIssues().contains(child.number()))
                .findFirst()
                .flatMap(issue -> visible(issue.number()));
    }

    private Optional<Map<String, Object>> visible(long number) {
        return board.hidden.contains(number) ? Optional.empty() : node(ProjectBoard.id(number));
    }

    private List<ImmutableItem> itemsOf(Issue issue) {
        String repository =
                issue.repository().equals(GitHubSimulator.REPOSITORY) ? hub.settings.name : issue.repository();
        return hub.items.replica().values().stream()
                .filter(item -> item.number() == issue.number() && repository.startsWith(board.owner + "/"))
                .toList();
    }

    private Item existingItem(JsonNode input, String name) {
        String id = input.path(name).asText();
        return Optional.ofNullable(hub.items.primary().get(id))
                .filter(item -> input.path("projectId").asText().equals(PROJECT_ID))
                .orElseThrow(() -> Graph.noSuchNode(id));
    }

    private static Item unarchived(Item item) {
        if (item.archived()) {
            throw Graph.refusal("UNPROCESSABLE", "The item is archived and cannot be updated");
        }
        return item;
    }

    private long existingIssue(JsonNode input, String name) {
        String id = input.path(name).asText();
        if (node(id).isEmpty()) {
            throw Graph.noSuchNode(id);
        }
        return ProjectBoard.number(id);
    }

    private static String limited(JsonNode input, String name, int limit) {
        String text = input.path(name).asText();
        if (text.length() > limit) {
            throw Graph.refusal("UNPROCESSABLE", name + " is too long (maximum is " + limit + " characters)");
        }
        return text;
    }
}
