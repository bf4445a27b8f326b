package dev.sluice.simulators.linear;

import graphql.schema.DataFetchingEnvironment;
import graphql.schema.idl.RuntimeWiring;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Resolves Linear's mutations. */
final class Mutations {
    private static final Map<String, Object> SUCCESS = Map.of("success", true);

    private final Workspace workspace;
    private final Comments comments;

    Mutations(Workspace workspace, Comments comments) {
        this.comments = comments;
        this.workspace = workspace;
    }

    RuntimeWiring.Builder wire(RuntimeWiring.Builder wiring) {
        return wiring.type(
                "Mutation",
                type -> type.dataFetcher("issueCreate", call -> create(input(call)))
                        .dataFetcher("issueUpdate", call -> update(Queries.id(call), input(call)))
                        .dataFetcher("issueArchive", call -> payload(workspace.archive(Queries.id(call))))
                        .dataFetcher("commentCreate", call -> comment(input(call)))
                        .dataFetcher("attachmentCreate", call -> attach(input(call))));
    }

    private Map<String, Object> create(Row input) {
        String id = clientId(input);
        if (workspace.find(id).isPresent()) {
            throw Workspace.inputError("conflict on insert of Issue");
        }
        if (input.text("title").length() > 255) {
            throw Workspace.invalidArgument("title must be shorter than or equal to 255 characters");
        }
        return payload(workspace.create(
                id,
                workspace.team(input.text("teamId")),
                Workspace.requireUuid(input.text("stateId")),
                input.text("title"),
                workspace.stamp(),
                issue -> issue.with("description", input.find("description"))));
    }

    private Map<String, Object> update(String id, Row input) {
        return payload(workspace.update(id, issue -> {
            Row updated = issue;
            for (String order : List.of("sortOrder", "prioritySortOrder")) {
                updated = input.has(order) ? updated.with(order, input.find(order)) : updated;
            }
            if (!input.has("stateId")) {
                return updated;
            }
            Row state = workspace.state(issue.row("team"), Workspace.requireUuid(input.text("stateId")));
            return updated.with("state", state).plus("writtenStates", state);
        }));
    }

    private Map<String, Object> comment(Row input) {
        Optional<String> thread = Optional.ofNullable((String) input.find("parentId"));
        comments.add(clientId(input), input.text("issueId"), thread, Person.OPERATOR, input.text("body"));
        return SUCCESS;
    }

    private Map<String, Object> attach(Row input) {
        workspace.updateQuietly(
                input.text("issueId"),
                issue -> issue.minus("attachments", old -> old.text("url").equals(input.text("url")))
                        .plus("attachments", Person.OPERATOR.sign(input, "creator", "externalUserCreator")));
        return SUCCESS;
    }

    private String clientId(Row input) {
        return input.has("id") ? Workspace.requireUuid(input.id()) : workspace.newId();
    }

    private static Map<String, Object> payload(Row issue) {
        return Map.of("success", true, "issue", issue);
    }

    private static Row input(DataFetchingEnvironment call) {
        return new Row(Objects.requireNonNull(call.<Map<String, Object>>getArgument("input")));
    }
}
