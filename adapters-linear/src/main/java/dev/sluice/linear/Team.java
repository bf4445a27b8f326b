package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A team and its workflow states, in the board's order. */
record Team(String id, boolean triageEnabled, List<State> states) {
    private static final List<String> TYPES =
            List.of("triage", "backlog", "unstarted", "started", "completed", "canceled", "duplicate");

    record State(String id, String name, String type, double position) {}

    static Team load(LinearApi api, String key) {
        var variables = Map.of("key", key);
        JsonNode team = api.page(Query.TEAM, variables, "/teams", Optional.empty()).nodes().stream()
                .findFirst()
                .orElseThrow(() -> unknown(api, key));
        List<JsonNode> nodes =
                api.follow(api.page(team.path("states")), Query.TEAM, variables, "/teams/nodes/0/states");
        List<State> states = nodes.stream()
                .map(Team::state)
                .sorted(Comparator.<State>comparingInt(state -> TYPES.indexOf(state.type()))
                        .thenComparingDouble(State::position))
                .toList();
        return new Team(team.path("id").asText(), team.path("triageEnabled").asBoolean(), states);
    }

    Optional<State> named(String name) {
        return states.stream().filter(state -> state.name().equals(name)).findFirst();
    }

    /** Where new issues wait for a person: Triage if the team uses it, or else the backlog. */
    Optional<State> inbox() {
        return states.stream()
                .filter(state -> state.type().equals("backlog")
                        || (triageEnabled && state.type().equals("triage")))
                .findFirst();
    }

    private static State state(JsonNode node) {
        return new State(
                node.path("id").asText(),
                node.path("name").asText(),
                node.path("type").asText(),
                node.path("position").asDouble());
    }

    private static ServiceException unknown(LinearApi api, String key) {
        String keys = api.all(Query.TEAM_KEYS, Map.of(), "/teams").stream()
                .map(team -> team.path("key").asText())
                .sorted()
                .collect(Collectors.joining(", "));
        return api.failure(
                Kind.REJECTED,
                "shows this token no team with the key \"" + key + "\". Set board.team to one of: " + keys);
    }
}
