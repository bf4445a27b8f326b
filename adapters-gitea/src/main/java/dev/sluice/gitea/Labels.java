package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.ServiceException.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The labels that the repository and its organization define. Names are compared in any letter case, and needn't be unique. */
record Labels(GiteaApi api) {
    private static final String STATUS = "status/";

    /** The repository's own come first, and of those the oldest. */
    List<JsonNode> defined() {
        Comparator<JsonNode> byAge = Comparator.comparingLong(Labels::id);
        return Stream.concat(
                        api.list("labels").stream().sorted(byAge),
                        api.listIfAllowed("/orgs/" + api.account().owner() + "/labels").stream()
                                .sorted(byAge))
                .toList();
    }

    /** Makes the label if there is none of that name. */
    void add(long number, String name) {
        add(
                number,
                defined().stream()
                        .filter(label -> isNamed(label, name))
                        .findFirst()
                        .orElseGet(() -> api.write("POST", "labels", Map.of("name", name, "color", "#1f6feb"))
                                .json()));
    }

    /** Returns the labels that are then on it. Gitea answers a label that it doesn't know with a success. */
    List<JsonNode> add(long number, JsonNode label) {
        Response response = api.write("POST", "issues/" + number + "/labels", Map.of("labels", List.of(id(label))));
        List<JsonNode> after = response.json().valueStream().toList();
        if (after.stream().noneMatch(each -> id(each) == id(label))) {
            throw response.failure(Kind.UNAVAILABLE, "didn't add the label " + name(label) + " to #" + number);
        }
        return after;
    }

    void remove(long number, String name) {
        api.whole("issues/" + number + "/labels").stream()
                .filter(label -> isNamed(label, name))
                .forEach(label -> remove(number, label));
    }

    void remove(long number, JsonNode label) {
        api.write("DELETE", "issues/" + number + "/labels/" + id(label), null);
    }

    static List<JsonNode> on(JsonNode issue) {
        return issue.path("labels").valueStream().toList();
    }

    static long id(JsonNode label) {
        return label.path("id").asLong();
    }

    static String name(JsonNode label) {
        return label.path("name").asText().strip();
    }

    static boolean isNamed(JsonNode label, String name) {
        return name(label).equalsIgnoreCase(name.strip());
    }

    /** The column that a label stands for, if it is a status. */
    static Optional<String> column(JsonNode label) {
        String name = name(label);
        return name.regionMatches(true, 0, STATUS, 0, STATUS.length())
                ? Optional.of(name.substring(STATUS.length()).strip()).filter(column -> !column.isEmpty())
                : Optional.empty();
    }
}
