package dev.sluice.simulators.linear;

import dev.sluice.simulators.linear.Workspace.Change;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The comments on issues. Linear doesn't promise that one moves its issue's {@code updatedAt}, so here none does. */
final class Comments {
    private final Workspace workspace;
    /** A deleted comment keeps its entry, so its id can't be used again. */
    private final Map<String, String> issueIds = new HashMap<>();

    Comments(Workspace workspace) {
        this.workspace = workspace;
    }

    Row add(String id, String issue, Optional<String> thread, Person by, String text) {
        Row on = workspace.issue(issue);
        if (issueIds.containsKey(id)) {
            throw Workspace.inputError("conflict on insert of Comment");
        }
        if (thread.isPresent() && find(on, thread.get()).has("parentId")) {
            throw Workspace.inputError("Parent comment must be a top level comment.");
        }
        Row comment = by.sign(
                        new Row(Map.of("id", id, "issueId", on.id(), "body", text, "createdAt", workspace.stamp())),
                        "user",
                        "externalUser")
                .with("parentId", thread.orElse(null));
        issueIds.put(id, on.id());
        workspace.updateQuietly(on.id(), old -> old.plus("comments", comment));
        announce("create", comment, comment);
        return comment;
    }

    /** The first comment of the thread that this one is in. */
    String threadOf(String id) {
        Row comment = get(id);
        return comment.has("parentId") ? comment.text("parentId") : id;
    }

    void change(String id, UnaryOperator<Row> change) {
        Row before = get(id);
        Row after = change.apply(before);
        workspace.updateQuietly(
                before.text("issueId"),
                issue -> issue.with(
                        "comments",
                        issue.rows("comments").stream()
                                .map(each -> each.id().equals(id) ? after : each)
                                .toList()));
        announce("update", before, after);
    }

    /** A thread's replies go with its first comment. */
    void delete(String id) {
        Row comment = get(id);
        workspace.updateQuietly(
                comment.text("issueId"),
                issue -> issue.minus("comments", each -> each.id().equals(id) || id.equals(each.find("parentId"))));
        announce("remove", comment, comment);
    }

    /** Every comment that a read sees, with its issue, oldest first. */
    List<Row> visible() {
        Map<String, Row> issues = workspace.visible(false);
        return issueIds.values().stream()
                .distinct()
                .filter(issues::containsKey)
                .map(id -> Objects.requireNonNull(issues.get(id)))
                .flatMap(issue -> issue.rows("comments").stream().map(comment -> comment.with("issue", issue)))
                .sorted(Comparator.comparing(comment -> comment.get("createdAt", Instant.class)))
                .toList();
    }

    private void announce(String action, Row before, Row after) {
        Row issue = workspace.issue(after.text("issueId"));
        workspace.changes.add(new Change("Comment", action, before.with("issue", issue), after.with("issue", issue)));
    }

    private Row get(String id) {
        return find(workspace.issue(issueIds.getOrDefault(id, "")), id);
    }

    private static Row find(Row issue, String id) {
        return issue.rows("comments").stream()
                .filter(comment -> comment.id().equals(id))
                .findFirst()
                .orElseThrow(() -> Workspace.inputError("Entity not found: Comment"));
    }
}
