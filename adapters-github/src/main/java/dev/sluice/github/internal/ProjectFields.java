package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.port.ServiceException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A project's fields, and the ids that writes need. */
record ProjectFields(String projectId, String repositoryId, JsonNode status, JsonNode priority) {
    private static final int LOWEST = 4;
    private static final List<Pattern> WORDS = Stream.of(
                    "urgent|critical|highest|blocker", "high", "medium|normal", "low|lowest")
            .map(words -> Pattern.compile("\\b(" + words + ")\\b", Pattern.CASE_INSENSITIVE))
            .toList();
    private static final Pattern NUMBERED = Pattern.compile("\\bP(\\d)\\b", Pattern.CASE_INSENSITIVE);

    static ProjectFields of(JsonNode repository, JsonNode project) {
        JsonNode status = field(project, "Status");
        if (status.isMissingNode()) {
            throw ServiceException.rejected("The GitHub project has no single-select field named Status");
        }
        return new ProjectFields(
                project.path("id").asText(), repository.path("id").asText(), status, field(project, "Priority"));
    }

    List<String> columns() {
        return names(status.path("options"));
    }

    Optional<String> optionId(String column) {
        return status.path("options")
                .valueStream()
                .filter(option -> option.path("name").asText().equals(column))
                .map(option -> option.path("id").asText())
                .findFirst();
    }

    /** The fields' names as the project spells them, which is how a query asks for their values. */
    Map<String, String> fieldNames() {
        return Map.of(
                "status",
                status.path("name").asText(),
                "priority",
                priority.path("name").asText("Priority"));
    }

    /** By the option's word, or else its place among P0, P1 and so on, or else its place in the field. */
    int rank(String option) {
        for (int i = 0; i < WORDS.size(); i++) {
            if (WORDS.get(i).matcher(option).find()) {
                return i + 1;
            }
        }
        List<String> options = names(
                priority.at("/issueField/options").isArray()
                        ? priority.at("/issueField/options")
                        : priority.path("options"));
        int place = number(option)
                .map(own -> (int) options.stream()
                        .flatMap(other -> number(other).stream())
                        .filter(other -> other < own)
                        .count())
                .orElseGet(() -> options.indexOf(option));
        return Math.min(LOWEST, place + 1);
    }

    private static Optional<Integer> number(String option) {
        return NUMBERED.matcher(option).results().findFirst().map(match -> Integer.valueOf(match.group(1)));
    }

    private static JsonNode field(JsonNode project, String name) {
        return project.at("/fields/nodes")
                .valueStream()
                .filter(field -> field.path("name").asText().strip().equalsIgnoreCase(name))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static List<String> names(JsonNode options) {
        return options.valueStream().map(option -> option.path("name").asText()).toList();
    }
}
