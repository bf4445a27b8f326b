package dev.sluice.simulators.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A new private repository, with no commit yet. Its owner does what a teammate would, and Sluice's account may
 * write to it.
 *
 * @param name as owner/name
 */
public record GiteaRepository(String name, GiteaUser owner, GiteaUser bot) {
    private static final Map<String, Object> NEW = Map.of("name", "shop", "private", true, "default_branch", "main");

    public static GiteaRepository create() {
        GiteaUser owner = GiteaServer.shared().person("owner");
        return made(owner, owner.post("/user/repos", NEW));
    }

    public static GiteaRepository ofOrganization() {
        GiteaUser owner = GiteaServer.shared().person("owner");
        String organization = GiteaServer.shared().unique("acme");
        owner.post("/orgs", Map.of("username", organization));
        return made(owner, owner.post("/orgs/" + organization + "/repos", NEW));
    }

    /** One whose {@code main} holds a README, which takes Gitea much longer to make. */
    public static GiteaRepository withCommit() {
        GiteaUser owner = GiteaServer.shared().person("owner");
        Map<String, Object> settings = new HashMap<>(NEW);
        settings.put("auto_init", true);
        return made(owner, owner.post("/user/repos", settings));
    }

    private static GiteaRepository made(GiteaUser owner, JsonNode made) {
        GiteaRepository repository = new GiteaRepository(
                made.path("full_name").asText(), owner, GiteaServer.shared().bot());
        repository.grant(repository.bot, "write");
        return repository;
    }

    public URI endpoint() {
        return owner.endpoint();
    }

    /** The API's path for a part of the repository, such as {@code /issues}. */
    public String at(String part) {
        return "/repos/" + name + part;
    }

    public String url() {
        return endpoint() + "/" + name + ".git";
    }

    /** The address for git, with the owner's login in it. */
    public String ownersUrl() {
        return url().replace("://", "://" + owner.login() + ":" + owner.token() + "@");
    }

    public GiteaUser grant(GiteaUser user, String permission) {
        owner.call("PUT", at("/collaborators/" + user.login()), Map.of("permission", permission));
        return user;
    }

    /** Someone new, who may read and comment. */
    public GiteaUser stranger() {
        return grant(GiteaServer.shared().person("stranger"), "read");
    }

    public long defineLabel(String label, boolean exclusive) {
        return owner.post(at("/labels"), Map.of("name", label, "color", "#00aabb", "exclusive", exclusive))
                .path("id")
                .asLong();
    }

    public void defineColumns(String... columns) {
        Stream.of(columns).forEach(column -> defineLabel("status/" + column, true));
    }

    /** Files an issue, and then has the owner label it. */
    public long file(GiteaUser author, String title, String body, String... labels) {
        long number = author.post(at("/issues"), Map.of("title", title, "body", body))
                .path("number")
                .asLong();
        if (labels.length > 0) {
            label(number, labels);
        }
        return number;
    }

    public void label(long number, String... labels) {
        owner.post(at("/issues/" + number + "/labels"), Map.of("labels", List.of(labels)));
    }

    public void unlabel(long number, String label) {
        issue(number)
                .path("labels")
                .valueStream()
                .filter(each -> each.path("name").asText().equals(label))
                .forEach(
                        each -> owner.call("DELETE", at("/issues/" + number + "/labels/" + each.path("id")), Map.of()));
    }

    public JsonNode issue(long number) {
        return owner.get(at("/issues/" + number));
    }

    public List<String> labels(long number) {
        return issue(number).path("labels").findValuesAsText("name");
    }

    public void close(long number) {
        owner.patch(at("/issues/" + number), Map.of("state", "closed"));
    }

    public void block(long number, GiteaRepository home, long blocker) {
        String[] parts = home.name.split("/", 2);
        owner.post(
                at("/issues/" + number + "/dependencies"),
                Map.of("owner", parts[0], "repo", parts[1], "index", blocker));
    }

    public long comment(GiteaUser author, long number, String text) {
        return author.post(at("/issues/" + number + "/comments"), Map.of("body", text))
                .path("id")
                .asLong();
    }

    public List<String> comments(long number) {
        return owner.get(at("/issues/" + number + "/comments")).findValuesAsText("body");
    }

    public JsonNode pull(long number) {
        return owner.get(at("/pulls/" + number));
    }

    /** Submits a review, with a comment on the first line of each of these files. */
    public long review(GiteaUser reviewer, long number, String verdict, String text, Map<String, String> comments) {
        List<?> onLines = comments.entrySet().stream()
                .map(comment -> Map.of("path", comment.getKey(), "body", comment.getValue(), "new_position", 1))
                .toList();
        return reviewer.post(
                        at("/pulls/" + number + "/reviews"),
                        Map.of("event", verdict, "body", text, "comments", onLines))
                .path("id")
                .asLong();
    }

    public void report(String commit, String check, String state, String description) {
        owner.post(at("/statuses/" + commit), Map.of("context", check, "state", state, "description", description));
    }

    /** Protects {@code main}, to which only the owner may then push. */
    public void protect(Map<String, ?> settings) {
        Map<String, Object> rule = new HashMap<>(settings);
        rule.putAll(Map.of("rule_name", "main", "enable_push", true, "enable_push_whitelist", true));
        rule.put("push_whitelist_usernames", List.of(owner.login()));
        owner.post(at("/branch_protections"), rule);
    }
}
