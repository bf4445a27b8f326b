package dev.sluice.simulators.linear;

import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.Simulator;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A Linear workspace with the team {@link #TEAM} and the label {@link #LABEL}. Its states are Triage, Backlog, Todo, In
 * Progress, In Review, Done, Canceled and Duplicate. Methods act as a person would, and take an issue's id or key.
 */
public final class LinearSimulator extends Simulator {
    public static final String TEAM = "ENG";
    public static final String LABEL = "sluice";
    public static final String TOKEN = "lin_api_simulated";
    public static final String OAUTH_TOKEN = "lin_oauth_simulated";
    public static final String WEBHOOK_SECRET = "lin_wh_simulated";

    private static final String CLOSING_WORD =
            "(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|complet(?:e[sd]?|ing))";
    private static final String LINKING_WORD = "(?:refs?|references|part of|related to|contributes to|towards?)";

    private final Workspace workspace;
    private final Comments comments;
    private final Endpoint endpoint;
    private boolean tokensValid = true;
    private boolean limitsWith429;

    public LinearSimulator(Clock clock) {
        super(clock);
        workspace = new Workspace(table(), clock);
        comments = new Comments(workspace);
        endpoint = new Endpoint(workspace, comments);
        workspace.label(LABEL);
        addTeam(TEAM);
    }

    public URI endpoint() {
        return address().resolve("/graphql");
    }

    /** Adds a team with the usual states. */
    public synchronized void addTeam(String key) {
        workspace.teams.put(key, new Row(Map.of("id", workspace.newId(), "key", key, "triageEnabled", true)));
        addState(key, "Triage", "triage");
        addState(key, "Backlog", "backlog");
        addState(key, "Todo", "unstarted");
        addState(key, "In Progress", "started");
        addState(key, "In Review", "started");
        addState(key, "Done", "completed");
        addState(key, "Canceled", "canceled");
        addState(key, "Duplicate", "duplicate");
    }

    /** Adds a state of a type such as {@code started}, in place of any that has the name. */
    public synchronized void addState(String name, String type) {
        addState(TEAM, name, type);
    }

    public synchronized void removeState(String name) {
        changeTeam(
                TEAM, team -> team.minus("states", state -> state.text("name").equals(name)));
    }

    public synchronized void disableTriage() {
        changeTeam(TEAM, team -> team.with("triageEnabled", false));
    }

    /** Adds an issue that carries the label, and returns its id. */
    public synchronized String add(String title, String column) {
        return add(title, "", column);
    }

    public synchronized String add(String title, String body, String column) {
        return create(title, body, column, workspace.stamp());
    }

    /** Adds many labelled issues that share one timestamp, and returns their ids. */
    public synchronized List<String> importIssues(int count, String column) {
        Instant at = workspace.stamp();
        return IntStream.rangeClosed(1, count)
                .mapToObj(n -> create("Imported task " + n, "What task " + n + " needs.", column, at))
                .toList();
    }

    public synchronized void edit(String issue, String title, String body) {
        edit(issue, Person.MEMBER, title, body);
    }

    /** Edits an issue's text, and adds to its history who changed which part. */
    public synchronized void edit(String issue, Person by, String title, String body) {
        Instant at = workspace.stamp();
        workspace.update(issue, at, old -> {
            Row entry = by.sign(new Row(Map.of("updatedAt", at)), "actor", "externalUser")
                    .with("toTitle", title.equals(old.find("title")) ? null : title);
            if (!body.equals(Objects.requireNonNullElse(old.find("description"), ""))) {
                entry = entry.with("updatedDescription", true)
                        .with("descriptionUpdatedBy", entry.has("actor") ? List.of(entry.row("actor")) : null);
            }
            return old.with("title", title).with("description", body).plus("history", entry);
        });
    }

    public synchronized void move(String issue, String column) {
        moveAsOf(workspace.stamp(), issue, column);
    }

    /** A move that was stamped earlier and only now becomes visible. */
    public synchronized void moveAsOf(Instant at, String issue, String column) {
        workspace.update(issue, at, old -> old.with("state", workspace.state(old.row("team"), column)));
    }

    /** Moves an issue to another team, which gives it a new key. */
    public synchronized void moveToTeam(String issue, String teamKey) {
        Row team = workspace.team(teamKey);
        workspace.update(
                issue, old -> workspace.numbered(old, team).with("state", workspace.state(team, column(issue))));
    }

    public synchronized void cancel(String issue) {
        move(issue, "Canceled");
    }

    public synchronized void prioritize(String issue, int priority) {
        workspace.update(issue, old -> old.with("priority", (double) priority));
    }

    /** Drags an issue in a view that is ordered by priority, which leaves the manual order alone. */
    public synchronized void placeInPriorityView(String issue, double position) {
        workspace.update(issue, old -> old.with("prioritySortOrder", position));
    }

    /** Refuses a query that costs more than this. The usual cap is 10,000 points. */
    public synchronized void capComplexity(int points) {
        endpoint.capComplexity(points);
    }

    /** Has the gateway give up on a query that costs more than this. */
    public synchronized void timeOutPast(int points) {
        endpoint.timeOutPast(points);
    }

    /** Has each query for this plain field of the issue give an error in its place. */
    public synchronized void failField(String issue, String field) {
        workspace.update(issue, old -> old.with("failingField", field));
    }

    public synchronized void label(String issue, String name) {
        workspace.update(issue, old -> old.plus("labels", workspace.label(name)));
    }

    public synchronized void unlabel(String issue, String name) {
        workspace.update(
                issue, old -> old.minus("labels", label -> label.text("name").equals(name)));
    }

    /** Like any change of relations, this moves no {@code updatedAt} and sends no webhook. */
    public synchronized void block(String issue, String blocker) {
        relate(blocker, "blocks", issue);
    }

    public synchronized void unblock(String issue, String blocker) {
        String from = workspace.issue(blocker).id();
        workspace.updateQuietly(
                issue, old -> old.minus("relations", each -> each.text("from").equals(from)));
    }

    /** Adds a relation of type {@code blocks}, {@code related}, {@code duplicate} or {@code similar}. */
    public synchronized void relate(String from, String type, String to) {
        var relation =
                new Row(Map.of("type", type, "from", workspace.issue(from).id()));
        workspace.updateQuietly(to, old -> old.plus("relations", relation));
    }

    /** Makes an issue a sub-issue, which moves no {@code updatedAt} but its own. */
    public synchronized void setParent(String child, String parent) {
        workspace.setParent(child, parent);
    }

    /** Has someone other than {@link Person#OPERATOR} be the one who filed an issue. */
    public synchronized void setCreator(String issue, Person by) {
        workspace.updateQuietly(issue, old -> by.sign(old, "creator", "externalUserCreator"));
    }

    /** Adds a comment, and returns its id. No comment moves its issue's {@code updatedAt}. */
    public synchronized String comment(String issue, Person by, String text) {
        return comments.add(UUID.randomUUID().toString(), issue, Optional.empty(), by, text)
                .id();
    }

    /** Adds a comment on some words of the description, and returns its id. */
    public synchronized String commentInline(String issue, String quoted, Person by, String text) {
        String id = comment(issue, by, text);
        comments.change(id, old -> old.with("quotedText", quoted));
        return id;
    }

    /** Adds a comment to the thread that another begins or is in, and returns its id. */
    public synchronized String replyTo(String issue, String commentId, Person by, String text) {
        return comments.add(UUID.randomUUID().toString(), issue, Optional.of(comments.threadOf(commentId)), by, text)
                .id();
    }

    public synchronized void editComment(String id, String text) {
        comments.change(id, old -> old.with("body", text).with("editedAt", workspace.stamp()));
    }

    /** Deletes a comment, with its replies. */
    public synchronized void deleteComment(String id) {
        comments.delete(id);
    }

    /** Keeps a file, and returns an address that gives it only to a request with the token. */
    public synchronized String upload(String name, byte[] content) {
        return address().resolve(endpoint.upload(name, content)).toString();
    }

    /** Adds a link to those that an issue lists beneath its description. */
    public synchronized void attach(String issue, Person by, String title, String url) {
        Row link = by.sign(new Row(Map.of("title", title, "url", url)), "creator", "externalUserCreator");
        workspace.updateQuietly(issue, old -> old.plus("attachments", link));
    }

    public synchronized void archive(String issue) {
        workspace.archive(issue);
    }

    /** Deletes an issue as a person does, which leaves it among the archived. */
    public synchronized void trash(String issue) {
        workspace.update(issue, old -> old.with("archivedAt", clock().instant()).with("trashed", true));
    }

    /** Deletes an issue for good. */
    public synchronized void delete(String issue) {
        workspace.delete(issue);
    }

    /** Has Linear move linked issues on {@code draft}, {@code start}, {@code review}, {@code mergeable} or {@code merge}. */
    public synchronized void automate(String event, String column) {
        changeTeam(
                TEAM,
                team -> team.plus(
                        "automations", new Row(Map.of("event", event, "state", workspace.state(team, column)))));
    }

    /**
     * Tells Linear's GitHub integration what happened to a pull request. It links issues named in the branch or title,
     * or after a magic word in the body. A word such as {@code Refs} spares its issue the move on merge alone.
     */
    public synchronized void pullRequestEvent(String event, String branch, String title, String body) {
        for (Row automation : workspace.team(TEAM).rows("automations")) {
            for (String key : automation.text("event").equals(event) ? keys() : List.<String>of()) {
                boolean closes =
                        mentions(branch + " " + title, "", key) || mentions(body, CLOSING_WORD + ":?\\s+", key);
                boolean refers = mentions(body, LINKING_WORD + ":?\\s+", key);
                if (event.equals("merge") ? closes && !refers : closes || refers) {
                    move(key, automation.row("state").text("name"));
                }
            }
        }
    }

    public synchronized void setTokensValid(boolean valid) {
        tokensValid = valid;
    }

    /** Has a rate limit answer 429 with {@code Retry-After}, instead of 400 with {@code RATELIMITED}. */
    public synchronized void limitWith429() {
        limitsWith429 = true;
    }

    /** The key of every issue, oldest first. */
    public synchronized List<String> keys() {
        return workspace.issues().stream()
                .map(issue -> issue.text("identifier"))
                .toList();
    }

    public synchronized String key(String issue) {
        return workspace.issue(issue).text("identifier");
    }

    public synchronized String column(String issue) {
        return workspace.issue(issue).row("state").text("name");
    }

    public synchronized boolean isArchived(String issue) {
        return workspace.issue(issue).has("archivedAt");
    }

    /** The columns that the API has been used to put an issue in, oldest first. */
    public synchronized List<String> writtenColumns(String issue) {
        return texts(issue, "writtenStates", "name");
    }

    /** The text of each comment and reply, oldest first. */
    public synchronized List<String> comments(String issue) {
        return texts(issue, "comments", "body");
    }

    /** In the order of {@link #comments}. */
    public synchronized List<String> commentIds(String issue) {
        return texts(issue, "comments", "id");
    }

    /** The URLs attached to an issue. */
    public synchronized List<String> attachments(String issue) {
        return texts(issue, "attachments", "url");
    }

    /** A delivery, stamped and signed now, for each change to an issue or a comment since the last call. */
    public synchronized List<Delivery> takeDeliveries() {
        List<Delivery> deliveries = workspace.changes.stream()
                .map(change -> Deliveries.of(change, clock().instant(), workspace.newId()))
                .toList();
        workspace.changes.clear();
        return deliveries;
    }

    @Override
    protected Response handle(Request request) {
        return endpoint.handle(request, tokensValid ? Set.of(TOKEN, "Bearer " + OAUTH_TOKEN) : Set.of());
    }

    @Override
    protected Response rateLimited(Request request, Duration remaining) {
        return limitsWith429 ? Endpoint.tooManyRequests(remaining) : Endpoint.rateLimited(clock().instant());
    }

    private String create(String title, String body, String column, Instant at) {
        UnaryOperator<Row> details =
                issue -> issue.with("description", body.isEmpty() ? null : body).plus("labels", workspace.label(LABEL));
        return workspace
                .create(workspace.newId(), workspace.team(TEAM), column, title, at, details)
                .id();
    }

    private void addState(String teamKey, String name, String type) {
        changeTeam(teamKey, team -> {
            double position = team.rows("states").size();
            return team.minus("states", state -> state.text("name").equals(name))
                    .plus(
                            "states",
                            new Row(Map.of("id", workspace.newId(), "name", name, "type", type, "position", position)));
        });
    }

    private void changeTeam(String key, UnaryOperator<Row> change) {
        workspace.teams.put(key, change.apply(workspace.team(key)));
    }

    private List<String> texts(String issue, String list, String field) {
        return workspace.issue(issue).rows(list).stream()
                .map(row -> row.text(field))
                .toList();
    }

    private static boolean mentions(String text, String prefix, String key) {
        return Pattern.compile("(?i)\\b" + prefix + key + "\\b").matcher(text).find();
    }
}
