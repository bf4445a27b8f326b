package dev.sluice.simulators.linear;

import dev.sluice.simulators.GraphQlServer;
import dev.sluice.simulators.linear.Workspace.Place;
import graphql.language.OperationDefinition;
import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.GraphQLFieldDefinition;
import graphql.schema.LightDataFetcher;
import graphql.schema.idl.RuntimeWiring;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Resolves Linear's queries. */
final class Queries {
    static final int DEFAULT_PAGE = 50;

    private static final List<String> OBJECTS = List.of(
            "Issue",
            "Comment",
            "User",
            "ExternalUser",
            "ActorBot",
            "Attachment",
            "Team",
            "WorkflowState",
            "IssueHistory",
            "IssueLabel",
            "IssueRelation",
            "GitAutomationState",
            "GitAutomationTargetBranch");

    private final Workspace workspace;
    private final Comments comments;

    Queries(Workspace workspace, Comments comments) {
        this.comments = comments;
        this.workspace = workspace;
    }

    RuntimeWiring.Builder wire(RuntimeWiring.Builder wiring) {
        OBJECTS.forEach(name -> wiring.type(name, type -> type.defaultDataFetcher(new Field())));
        return wiring.type(
                        "Query",
                        type -> type.dataFetcher("issue", call -> workspace.issue(id(call)))
                                .dataFetcher("issues", this::issues)
                                .dataFetcher("comments", call -> page(call, comments.visible()))
                                .dataFetcher("issueLabels", call -> page(call, workspace.labels.values()))
                                .dataFetcher("team", call -> workspace.team(id(call)))
                                .dataFetcher("teams", call -> page(call, workspace.teams.values())))
                .type(
                        "Issue",
                        type -> type.dataFetcher("labels", list("labels"))
                                .dataFetcher("comments", list("comments"))
                                .dataFetcher("attachments", list("attachments"))
                                .dataFetcher("history", list("history"))
                                .dataFetcher(
                                        "parent",
                                        call -> visible(call).get(source(call).find("parentId")))
                                .dataFetcher("children", this::children)
                                .dataFetcher("relations", this::relations)
                                .dataFetcher("inverseRelations", this::inverseRelations))
                .type(
                        "Team",
                        type -> type.dataFetcher("states", list("states"))
                                .dataFetcher("gitAutomationStates", list("automations")));
    }

    static String id(DataFetchingEnvironment call) {
        return Objects.requireNonNull(call.getArgument("id"));
    }

    private Map<String, Object> issues(DataFetchingEnvironment call) {
        String order = call.getArgumentOrDefault("orderBy", "createdAt");
        boolean archived = call.getArgumentOrDefault("includeArchived", false);
        Predicate<Object> filter = Filters.compile(call.getArgument("filter"));
        Map<String, Row> visible = workspace.visible(false);
        int first = first(call);
        var nodes = new ArrayList<Row>();
        String end = "";
        for (Place place : workspace.placesAfter(order, after(call).map(Queries::place))) {
            Row issue = visible.get(place.id());
            boolean listed = issue != null && Place.of(issue, order).equals(place);
            if (issue != null && listed && (archived || !issue.has("archivedAt")) && filter.test(issue)) {
                if (nodes.size() == first) {
                    return connection(nodes, true, end);
                }
                nodes.add(issue);
                end = place.at().toEpochMilli() + " " + place.id();
            }
        }
        return connection(nodes, false, end);
    }

    /** Relations are archived along with the issue that they come from, and deleted with it. */
    private Map<String, Object> inverseRelations(DataFetchingEnvironment call) {
        boolean archived = call.getArgumentOrDefault("includeArchived", false);
        Map<String, Row> visible = visible(call);
        var relations = new ArrayList<Row>();
        for (Row relation : source(call).rows("relations")) {
            Row from = visible.get(relation.text("from"));
            if (from != null && (archived || !from.has("archivedAt"))) {
                relations.add(relation.with("issue", from).with("archivedAt", from.find("archivedAt")));
            }
        }
        return page(call, relations);
    }

    private Map<String, Object> relations(DataFetchingEnvironment call) {
        String from = source(call).id();
        var relations = new ArrayList<Row>();
        for (Row to : visible(call).values()) {
            to.rows("relations").stream()
                    .filter(relation -> relation.text("from").equals(from) && !to.has("archivedAt"))
                    .forEach(relation -> relations.add(relation.with("relatedIssue", to)));
        }
        return page(call, relations);
    }

    private Map<String, Object> children(DataFetchingEnvironment call) {
        boolean archived = call.getArgumentOrDefault("includeArchived", false);
        return page(
                call,
                workspace.children(source(call), visible(call)).stream()
                        .filter(child -> archived || !child.has("archivedAt"))
                        .toList());
    }

    private Map<String, Row> visible(DataFetchingEnvironment call) {
        return workspace.visible(
                call.getOperationDefinition().getOperation() == OperationDefinition.Operation.MUTATION);
    }

    private static DataFetcher<?> list(String name) {
        return call -> page(call, source(call).rows(name));
    }

    /** Pages rows that are given oldest first, newest first. */
    private static Map<String, Object> page(DataFetchingEnvironment call, Collection<Row> rows) {
        var all = new ArrayList<>(rows);
        all.removeIf(Filters.compile(call.getArgument("filter")).negate());
        Collections.reverse(all);
        int from = Math.min(after(call).map(Integer::parseInt).orElse(0), all.size());
        int to = Math.min(from + first(call), all.size());
        return connection(all.subList(from, to), to < all.size(), Integer.toString(to));
    }

    private static Map<String, Object> connection(List<Row> nodes, boolean more, String end) {
        String cursor = Base64.getEncoder().encodeToString(end.getBytes(StandardCharsets.UTF_8));
        return Map.of("nodes", nodes, "pageInfo", Map.of("hasNextPage", more, "endCursor", cursor));
    }

    private static Optional<String> after(DataFetchingEnvironment call) {
        return Optional.ofNullable(call.<String>getArgument("after"))
                .map(cursor -> new String(Base64.getDecoder().decode(cursor), StandardCharsets.UTF_8));
    }

    private static Place place(String cursor) {
        int space = cursor.indexOf(' ');
        return new Place(Instant.ofEpochMilli(Long.parseLong(cursor.substring(0, space))), cursor.substring(space + 1));
    }

    private static int first(DataFetchingEnvironment call) {
        int first = call.getArgumentOrDefault("first", DEFAULT_PAGE);
        if (first < 1 || first > 250) {
            throw Workspace.inputError("first must be from 1 to 250");
        }
        return first;
    }

    private static Row source(DataFetchingEnvironment call) {
        return Objects.requireNonNull(call.getSource());
    }

    /** Reads a row's field, without the cost of building an environment for each. */
    private static final class Field implements LightDataFetcher<@Nullable Object> {
        @Override
        public @Nullable Object get(
                GraphQLFieldDefinition field, @Nullable Object source, Supplier<DataFetchingEnvironment> call) {
            return value((Row) Objects.requireNonNull(source), field.getName());
        }

        @Override
        public @Nullable Object get(DataFetchingEnvironment call) {
            return value(source(call), call.getFieldDefinition().getName());
        }

        private static @Nullable Object value(Row row, String field) {
            if (field.equals(row.find("failingField"))) {
                throw new GraphQlServer.Refusal("Internal server error", Map.of("code", "INTERNAL_SERVER_ERROR"));
            }
            return row.find(field);
        }
    }
}
