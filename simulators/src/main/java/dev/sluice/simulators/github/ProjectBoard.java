package dev.sluice.simulators.github;

import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The repository's issues and the project that shows them, and what people do to both. Issues go by number. */
public final class ProjectBoard {
    public static final int NUMBER = 7;

    /** The built-in workflow that sets Done when an issue is closed. */
    public static final String ITEM_CLOSED = "Item closed";

    /** The built-in workflow that sets Done at a merge. Here it moves every issue that the pull request mentions. */
    public static final String PULL_REQUEST_MERGED = "Pull request merged";

    /** The built-in workflow that closes an issue when it is moved to Done. */
    public static final String AUTO_CLOSE = "Auto-close issue";

    private static final String DONE = "Done";
    private static final Pattern REFERENCE = Pattern.compile("#(\\d{1,9})");

    private final Hub hub;
    private final Comments comments;
    final Set<String> workflows = new LinkedHashSet<>();
    final Set<Long> hidden = new HashSet<>();
    final Set<Long> unlisted = new HashSet<>();
    final Set<Long> broken = new HashSet<>();
    private final Map<Long, String> authors = new HashMap<>();
    volatile List<String> columns = List.of("Backlog", "Todo", "In Progress", "In Review", DONE);
    volatile List<String> priorities = List.of("Urgent", "High", "Medium", "Low");
    volatile String priorityField = "Priority";
    volatile boolean priorityOnIssues;
    volatile String owner = GitHubSimulator.OWNER;
    volatile boolean ownedByUser;

    ProjectBoard(Hub hub, Comments comments) {
        this.hub = hub;
        this.comments = comments;
    }

    /** An issue as a test sees it. {@code closedAs} is GitHub's state reason. */
    public record View(
            long number,
            String title,
            String body,
            Optional<String> column,
            Optional<String> closedAs,
            boolean archived,
            List<String> comments) {}

    /** The node id of an issue. */
    public static String id(long number) {
        return "I_" + number;
    }

    public static long number(String id) {
        return Long.parseLong(id.substring(id.indexOf('_') + 1));
    }

    /** Replaces the options of Status. As on GitHub, they all get new ids. */
    public void columns(String... names) {
        columns = List.of(names);
    }

    public void priorityField(String name, String... options) {
        priorityField = name;
        priorities = List.of(options);
    }

    /** Makes priority a field of the organization's issues instead of the project's own. */
    public void keepPriorityOnIssues() {
        priorityOnIssues = true;
    }

    /** Gives the project to a user. The repository's issues then don't list their items on it. */
    public void transferToUser(String login) {
        owner = login;
        ownedByUser = true;
    }

    public void enableWorkflows(String... names) {
        synchronized (hub.lock) {
            workflows.addAll(List.of(names));
        }
    }

    /** Files an issue, puts it at the bottom of a column and returns its number. */
    public long add(String title, String body, String column, String... labels) {
        synchronized (hub.lock) {
            long number = file(title, body);
            Stream.of(labels).forEach(label -> label(number, label));
            place("ISSUE", number, column);
            return number;
        }
    }

    /** Files an issue that is on no project. */
    public long file(String title, String body) {
        synchronized (hub.lock) {
            return hub.newIssue(GitHubSimulator.REPOSITORY, title, body);
        }
    }

    /** Files an issue in another repository, which is private unless its name ends in "public". */
    public long fileIn(String repository, String title, String body) {
        synchronized (hub.lock) {
            return hub.newIssue(repository, title, body);
        }
    }

    public long addFromRepository(String repository, String column) {
        synchronized (hub.lock) {
            long number = hub.newIssue(repository, "From elsewhere", "");
            place("ISSUE", number, column);
            return number;
        }
    }

    public void addDraft(String column) {
        place("DRAFT_ISSUE", 0, column);
    }

    /** Adds an item whose content the token may not see. */
    public void addRedacted(String column) {
        place("REDACTED", 0, column);
    }

    public void addPullRequest(long number, String column) {
        place("PULL_REQUEST", number, column);
    }

    public View get(long number) {
        synchronized (hub.lock) {
            Issue issue = hub.issue(number);
            Optional<ImmutableItem> item = itemOf(number);
            return new View(
                    number,
                    issue.title(),
                    issue.body(),
                    item.flatMap(Item::status),
                    issue.closedAs(),
                    item.filter(Item::archived).isPresent(),
                    issue.commentTexts());
        }
    }

    /** Every issue, on the project or not, oldest first. */
    public List<View> issues() {
        synchronized (hub.lock) {
            return hub.issues.primary().keySet().stream()
                    .filter(number -> !hub.pulls.primary().containsKey(number))
                    .map(this::get)
                    .toList();
        }
    }

    public void move(long number, String column) {
        synchronized (hub.lock) {
            change(number, "edited", item -> item.withStatus(known(column)).withStatusSetAt(hub.stamp()));
            if (column.equals(DONE) && workflows.contains(AUTO_CLOSE)) {
                close(number, "COMPLETED");
            }
        }
    }

    /** Says who filed an issue. It is {@link GitHubSimulator#MAINTAINER} otherwise. */
    public void attribute(long number, String author) {
        synchronized (hub.lock) {
            authors.put(number, author);
        }
    }

    public void clearColumn(long number) {
        change(number, "edited", item -> item.withStatus(Optional.empty()));
    }

    public void prioritize(long number, String option) {
        change(number, "edited", item -> item.withPriority(option));
    }

    public void archive(long number) {
        change(number, "archived", item -> item.withArchived(true));
    }

    /** Takes an issue off the project. */
    public void remove(long number) {
        synchronized (hub.lock) {
            change(number, "deleted", item -> item);
            hub.items.primary().values().removeIf(item -> item.number() == number);
        }
    }

    public void delete(long number) {
        synchronized (hub.lock) {
            hub.items.primary().values().removeIf(item -> item.number() == number);
            hub.issues.primary().remove(number);
            announce("deleted", number);
        }
    }

    /** As on GitHub, this doesn't count as an update of either issue. */
    public void block(long number, long blocker) {
        synchronized (hub.lock) {
            ImmutableIssue issue = hub.issue(number);
            hub.issues.primary().put(number, issue.withBlockers(Hub.plus(issue.blockers(), blocker)));
        }
    }

    /** Makes an issue the last sub-issue of another, and of no other. It doesn't count as an update of either. */
    public void setParent(long child, long parent) {
        synchronized (hub.lock) {
            hub.issues.primary().replaceAll((number, issue) -> {
                List<Long> others =
                        issue.subIssues().stream().filter(each -> each != child).toList();
                return issue.withSubIssues(number == parent ? Hub.plus(others, child) : others);
            });
            hub.deliver(
                    "sub_issues",
                    Map.of(
                            "action", "sub_issue_added",
                            "parent_issue", Map.of("node_id", id(parent)),
                            "sub_issue", Map.of("node_id", id(child))));
        }
    }

    /** Closes an issue as COMPLETED, NOT_PLANNED or DUPLICATE, unless it is closed already. */
    public void close(long number, String reason) {
        synchronized (hub.lock) {
            if (hub.issue(number).closedAs().isEmpty()) {
                hub.edit(number, issue -> issue.withClosedAs(reason));
                announce("closed", number);
                automate(ITEM_CLOSED, number);
            }
        }
    }

    public void reopen(long number) {
        hub.edit(number, issue -> issue.withClosedAs(Optional.empty()));
    }

    /** As on GitHub, the first edit also lists the original text, as an edit by the author. */
    public void editBody(long number, String login, String body) {
        hub.edit(number, issue -> {
            List<Issue.Edit> earlier = issue.bodyEdits().isEmpty()
                    ? List.of(new Issue.Edit(author(number), issue.createdAt()))
                    : issue.bodyEdits();
            return issue.withBody(body).withBodyEdits(Hub.plus(earlier, new Issue.Edit(login, hub.stamp())));
        });
    }

    public void rename(long number, String login, String title) {
        hub.edit(
                number,
                issue -> issue.withTitle(title)
                        .withRenames(Hub.plus(issue.renames(), new Issue.Edit(login, hub.stamp()))));
    }

    /** Comments as {@link GitHubSimulator#MAINTAINER}. */
    public void comment(long number, String body) {
        comment(number, GitHubSimulator.MAINTAINER, body);
    }

    /** Returns the comment's id. */
    public String comment(long number, String login, String body) {
        return comments.add(number, login, body);
    }

    /** Like the next two, this takes a pull request's comment too. */
    public void editComment(String id, String body) {
        comments.edit(id, body);
    }

    /** Minimizes a comment, as outdated or off topic. */
    public void hideComment(String id) {
        comments.hide(id);
    }

    public void deleteComment(String id) {
        comments.delete(id);
    }

    public void label(long number, String label) {
        hub.label(number, label);
    }

    public void unlabel(long number, String label) {
        hub.unlabel(number, label);
    }

    /** Has the token lose sight of an issue, so that it is null wherever another issue refers to it. */
    public void hide(long number) {
        synchronized (hub.lock) {
            hidden.add(number);
        }
    }

    /** Like {@link #hide}, but its parent's list leaves it out, and only the parent's summary counts it. */
    public void unlist(long number) {
        synchronized (hub.lock) {
            unlisted.add(number);
        }
    }

    /** Has every read of this issue's column end in an error, beside the rest of the data. */
    public void breakCard(long number) {
        synchronized (hub.lock) {
            broken.add(number);
        }
    }

    String author(long number) {
        return authors.getOrDefault(number, GitHubSimulator.MAINTAINER);
    }

    void merged(String pullRequestBody) {
        REFERENCE
                .matcher(pullRequestBody)
                .results()
                .forEach(match -> automate(PULL_REQUEST_MERGED, Long.parseLong(match.group(1))));
    }

    /** With no item to follow, it goes to the top. */
    void reposition(Item item, Optional<Item> after) {
        double above = after.map(Item::position).orElse(0.0);
        double below = hub.items.primary().values().stream()
                .mapToDouble(Item::position)
                .filter(position -> position > above)
                .min()
                .orElse(above + 1);
        change(item.number(), "reordered", old -> old.withPosition((above + below) / 2));
    }

    String optionId(String column) {
        return Integer.toHexString(Objects.hash(columns, column));
    }

    private void automate(String workflow, long number) {
        if (workflows.contains(workflow)
                && itemOf(number).filter(item -> !item.archived()).isPresent()) {
            move(number, DONE);
        }
    }

    private void place(String type, long number, String column) {
        synchronized (hub.lock) {
            Instant now = hub.stamp();
            int id = hub.nextId();
            hub.items
                    .primary()
                    .put(
                            "PVTI_" + id,
                            ImmutableItem.builder()
                                    .id("PVTI_" + id)
                                    .type(type)
                                    .number(number)
                                    .position(id)
                                    .updatedAt(now)
                                    .status(known(column))
                                    .statusSetAt(now)
                                    .archived(false)
                                    .build());
        }
    }

    private String known(String column) {
        if (!columns.contains(column)) {
            throw new IllegalArgumentException(column + " is not among " + columns);
        }
        return column;
    }

    private Optional<ImmutableItem> itemOf(long number) {
        return hub.items.primary().values().stream()
                .filter(item -> item.number() == number)
                .findFirst();
    }

    private void change(long number, String action, UnaryOperator<ImmutableItem> change) {
        synchronized (hub.lock) {
            ImmutableItem item = itemOf(number).orElseThrow();
            hub.items.primary().put(item.id(), change.apply(item).withUpdatedAt(hub.stamp()));
            if (!ownedByUser) {
                hub.deliver(
                        "projects_v2_item",
                        Map.of(
                                "action",
                                action,
                                "projects_v2_item",
                                Map.of(
                                        "node_id",
                                        item.id(),
                                        "project_node_id",
                                        ProjectGraph.PROJECT_ID,
                                        "content_node_id",
                                        id(number),
                                        "content_type",
                                        "Issue")));
            }
        }
    }

    private void announce(String action, long number) {
        hub.deliver("issues", Map.of("action", action, "issue", Map.of("number", number, "node_id", id(number))));
    }
}
