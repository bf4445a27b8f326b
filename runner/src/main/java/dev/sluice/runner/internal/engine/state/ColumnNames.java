package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Workflow;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Matches a workflow's columns to a board's, ignoring case and surrounding space. */
public final class ColumnNames {
    private final String project;
    private final Map<Column, String> wanted;
    private final Map<String, Column> byName = new HashMap<>();
    private final Set<String> met = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Map<Column, String> spelled;

    public ColumnNames(Project project, Workflow<?, ?> workflow) {
        this.project = project.name();
        this.wanted = wanted(project, workflow);
        wanted.forEach((column, name) -> byName.putIfAbsent(fold(name), column));
    }

    /** What the project calls each of its workflow's columns, from left to right. */
    public static Map<Column, String> wanted(Project project, Workflow<?, ?> workflow) {
        Map<Column, String> names = new LinkedHashMap<>();
        for (Column column : workflow.columns()) {
            names.put(
                    column,
                    project.statuses()
                            .getOrDefault(column, workflow.columnName(column))
                            .strip());
        }
        return names;
    }

    public Column meaning(String name) {
        return byName.getOrDefault(fold(name), Column.UNMAPPED);
    }

    public boolean areChecked() {
        return spelled != null;
    }

    /** The column's name as the board spells it, or as configured until the board has been checked. */
    public String name(Column column) {
        return Objects.requireNonNull(
                Objects.requireNonNullElse(spelled, wanted).get(column));
    }

    /** Throws {@link UsageException} unless each configured name is used once and matches one real column. */
    public void check(List<String> real) {
        Map<Column, String> found = new EnumMap<>(Column.class);
        List<String> faults = new ArrayList<>();
        wanted.forEach((column, name) -> {
            List<String> matches = real.stream()
                    .filter(candidate -> fold(candidate).equals(fold(name)))
                    .toList();
            if (meaning(name) != column) {
                faults.add("'" + name + "' is used for both " + meaning(name).label() + " and " + column.label());
            } else if (matches.size() != 1) {
                faults.add("the board has " + (matches.isEmpty() ? "no column" : "several columns") + " called '" + name
                        + "'");
            } else {
                found.put(column, matches.get(0));
            }
        });
        if (!faults.isEmpty()) {
            throw new UsageException("project " + project + ": " + String.join("; ", faults)
                    + ". The board's columns are: " + String.join(", ", real) + ". Name them under statuses.");
        }
        spelled = found;
        met.addAll(real);
    }

    /**
     * Returns the listing, having checked the board again if a card is under a name not met before. Otherwise a renamed
     * column would pass for an unmapped one, where nothing starts and runs are abandoned.
     */
    public Listing recognise(Board board, Listing listing) {
        List<String> names =
                listing.cards().stream().map(Card::column).distinct().toList();
        if (!met.containsAll(names)) {
            check(board.columns());
            met.addAll(names);
        }
        return listing;
    }

    /** Folds case by way of upper case, so that a letter's two lower-case forms match. */
    private static String fold(String name) {
        return name.strip().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }
}
