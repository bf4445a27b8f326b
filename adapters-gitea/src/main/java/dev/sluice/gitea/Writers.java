package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Who may push to the repository, for the length of one call. Gitea has no one answer to that: it tells a person's permission
 * only to administrators, and then leaves out what teams grant; and its list of assignees also holds teams that only read.
 */
final class Writers {
    private static final Set<String> CAN_PUSH = Set.of("write", "admin", "owner");

    private final GiteaApi api;
    private final People people;
    private final Map<String, List<JsonNode>> lists = new HashMap<>();
    private final Map<Long, Boolean> answers = new HashMap<>();

    Writers(GiteaApi api, People people) {
        this.api = api;
        this.people = people;
    }

    /** Whether a writer wrote this issue, comment or review. An import shows others' words under the importer's account. */
    boolean wrote(JsonNode text) {
        return text.path("original_author").asText("").isEmpty() && includes(text.path("user"));
    }

    /** Whether a writer wrote this issue, and only writers can have changed it. */
    boolean vouchForIssue(Issue issue) {
        return wrote(issue.node()) && triagers().isEmpty();
    }

    /** Whether a writer wrote this comment, and only writers can have changed it. */
    boolean vouchForComment(JsonNode comment) {
        return wrote(comment) && !triagerMayHaveEdited(comment);
    }

    boolean triagerMayHaveEdited(JsonNode comment) {
        return Comments.isEdited(comment) && triagers().isPresent();
    }

    boolean mayBeTriager(JsonNode user) {
        return triagers().isPresent() && !includes(user);
    }

    /** The name of a team that can't push, yet can label issues or edit anyone's words. Gitea doesn't tell who made an edit. */
    Optional<String> triagers() {
        return teams(false).stream()
                .filter(team -> writes(team, "issues") || writes(team, "pulls"))
                .map(team -> team.path("name").asText())
                .findFirst();
    }

    boolean includes(JsonNode user) {
        long id = user.path("id").asLong();
        return id > 0 && (id == people.self().path("id").asLong() || answers.computeIfAbsent(id, any -> canPush(user)));
    }

    /** Says whose write access can't be seen, if anyone's, and how to mend that. */
    Optional<String> blindSpot() {
        if (teams(false).isEmpty()) {
            return Optional.empty();
        }
        List<String> steps = new ArrayList<>();
        if (!api.repository().at("/permissions/admin").asBoolean()) {
            steps.add("make it an administrator of the repository");
        }
        teams(true).stream()
                .filter(team -> !Set.of("admin", "owner")
                        .contains(team.path("permission").asText()))
                .filter(team -> members(team).isEmpty())
                .forEach(team ->
                        steps.add("add it to the team " + team.path("name").asText()));
        return steps.isEmpty()
                ? Optional.empty()
                : Optional.of("The team " + teams(false).get(0).path("name").asText() + " can't push, and Gitea doesn't"
                        + " show Sluice's account who can. Some people with write access count as strangers, until you "
                        + String.join(" and ", steps) + ". Its token needs the scope read:organization.");
    }

    private boolean canPush(JsonNode user) {
        if (!holds(lists.computeIfAbsent("assignees", api::whole), user)) {
            return false;
        }
        return teams(false).isEmpty()
                || teams(true).stream().anyMatch(team -> holds(members(team), user))
                || api.findIfAllowed("collaborators/"
                                + GiteaApi.escape(user.path("login").asText()) + "/permission")
                        .filter(access ->
                                CAN_PUSH.contains(access.path("permission").asText()))
                        .isPresent();
    }

    private List<JsonNode> teams(boolean pushing) {
        return lists.computeIfAbsent("teams", any -> api.teams()).stream()
                .filter(team -> writes(team, "code") == pushing)
                .toList();
    }

    private static boolean writes(JsonNode team, String unit) {
        return CAN_PUSH.contains(team.at("/units_map/repo." + unit).asText());
    }

    private List<JsonNode> members(JsonNode team) {
        return lists.computeIfAbsent("/teams/" + team.path("id").asLong() + "/members", api::listIfAllowed);
    }

    private static boolean holds(List<JsonNode> users, JsonNode user) {
        return users.stream()
                .anyMatch(each -> each.path("id").asLong() == user.path("id").asLong());
    }
}
