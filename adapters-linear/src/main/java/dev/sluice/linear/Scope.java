package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.adapters.internal.Signatures;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The issues that Sluice may work on: those of one team that carry the label, if there is one. */
record Scope(String teamId, Optional<String> label) {
    /** Matches the team's issues, labelled or not. */
    Map<String, Object> teamFilter() {
        return Map.of("team", Map.of("id", Map.of("eq", teamId)));
    }

    Map<String, Object> filter() {
        var filter = new HashMap<>(teamFilter());
        label.ifPresent(name -> filter.put("labels", Map.of("some", Map.of("name", Map.of("eqIgnoreCase", name)))));
        return filter;
    }

    /** These variables, with those that the card fragment takes. */
    Map<String, Object> variables(Map<String, ?> others) {
        return GraphQl.with(others, Map.of("label", label.orElse(""), "labelled", label.isPresent()));
    }

    boolean holds(JsonNode issue) {
        return issue.at("/team/id").asText().equals(teamId)
                && (label.isEmpty() || !issue.at("/labels/nodes").isEmpty());
    }

    /** Tells this scope's cursors from another's. */
    String fingerprint() {
        return Signatures.fingerprint(teamId + " " + label.orElse(""));
    }
}
