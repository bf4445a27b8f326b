package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.ServiceException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The board's columns, which are its {@code status/NAME} labels. Labels with one name make one column. */
record Columns(Labels labels) {
    List<String> names() {
        List<String> names = byName().values().stream()
                .flatMap(same -> Labels.column(same.get(0)).stream())
                .toList();
        if (names.isEmpty()) {
            throw ServiceException.rejected(
                    "Gitea has no columns for " + labels.api().account().repository()
                            + ". Make an exclusive label for each, named status/ and the column's name, such as status/Todo.");
        }
        return names;
    }

    /** The new label goes on first, so that a move that is cut short leaves the issue in a column. */
    void move(Issue issue, String column) {
        long number = issue.number();
        List<JsonNode> same = byName().get(key(column));
        if (same == null) {
            throw ServiceException.rejected("Gitea has no label status/" + column + ". Make it, as an exclusive one.");
        }
        JsonNode wanted = same.get(0);
        // Gitea ignores a label that is on already, even where that counts for nothing as it is.
        if (issue.labels().stream().anyMatch(label -> Labels.id(label) == Labels.id(wanted))) {
            labels.remove(number, wanted);
        }
        labels.add(number, wanted).stream()
                .filter(label -> Labels.column(label).isPresent() && Labels.id(label) != Labels.id(wanted))
                .forEach(label -> labels.remove(number, label));
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (List<JsonNode> same : byName().values()) {
            String name = Labels.name(same.get(0));
            if (same.size() > 1) {
                warnings.add(
                        same.size() + " labels are named " + name + ". They count as one column. Delete all but one.");
            }
            if (same.stream().anyMatch(label -> !label.path("exclusive").asBoolean())) {
                warnings.add("The label " + name + " isn't exclusive, so an issue can show two columns."
                        + " The one added last counts. Edit the label, and tick Exclusive.");
            }
        }
        return warnings;
    }

    private Map<String, List<JsonNode>> byName() {
        Map<String, List<JsonNode>> byName = new LinkedHashMap<>();
        for (JsonNode label : labels.defined()) {
            Labels.column(label)
                    .ifPresent(column -> byName.computeIfAbsent(key(column), any -> new ArrayList<>())
                            .add(label));
        }
        return byName;
    }

    private static String key(String column) {
        return column.strip().toLowerCase(Locale.ROOT);
    }
}
