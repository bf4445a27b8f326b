package dev.sluice.docs;

import dev.sluice.docs.Diagram.Node;
import dev.sluice.fsm.Row;
import dev.sluice.fsm.Trigger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The words on a diagram's edges and in its nodes. An instance remembers which rows it has described. */
final class Labels {
    private static final int MEMBERS_IN_A_LINE = 4;

    private final Set<String> sharedNames = new HashSet<>();
    private final Set<Row<?, ?, ?, ?>> described = new HashSet<>();

    Labels(List<Arrow> arrows) {
        Set<String> names = new HashSet<>();
        arrows.stream()
                .map(Arrow::row)
                .distinct()
                .map(Row::name)
                .filter(name -> !names.add(name))
                .forEach(sharedNames::add);
    }

    /** Each row in full the first time, and briefly after that, unless its name could be taken for another row's. */
    List<String> describe(List<Row<?, ?, ?, ?>> rows) {
        List<String> lines = new ArrayList<>();
        for (Row<?, ?, ?, ?> row : rows) {
            if (!described.add(row) && !sharedNames.contains(row.name())) {
                lines.add(row.trigger() instanceof Trigger.Eventless ? row.name() : brief(row));
                continue;
            }
            lines.add(withTrigger(row));
            if (!row.guards().isEmpty()) {
                lines.add("[" + String.join(", ", row.guards()) + "]");
            }
            addList(lines, "/ ", row.effects());
        }
        return lines;
    }

    /** One row and the number of others, then a line for each timer's row. */
    static List<String> summarise(List<Row<?, ?, ?, ?>> rows, List<String> headlines, boolean withTriggers) {
        List<Row<?, ?, ?, ?>> untimed =
                rows.stream().filter(row -> !isTimed(row)).toList();
        List<String> lines = new ArrayList<>();
        if (!untimed.isEmpty()) {
            Row<?, ?, ?, ?> first = headline(untimed, headlines);
            lines.add((withTriggers ? brief(first) : first.name())
                    + (untimed.size() == 1 ? "" : " +" + (untimed.size() - 1)));
        }
        rows.stream().filter(Labels::isTimed).map(Labels::brief).forEach(lines::add);
        return lines;
    }

    static String withTrigger(Row<?, ?, ?, ?> row) {
        return row.name() + ": " + row.trigger().label();
    }

    /** What entering and leaving the node does. That a state's waits end with it goes without saying. */
    static List<String> effects(Node node) {
        List<String> lines = new ArrayList<>();
        addList(lines, "entry / ", node.entryEffects());
        addList(lines, "exit / ", node.exitEffects());
        if (node.kind() != Node.Kind.STATE) {
            addList(lines, "owns ", node.owns());
        }
        return lines;
    }

    static List<String> members(Node node) {
        List<String> lines = new ArrayList<>();
        List<String> members = node.members();
        for (int first = 0; first < members.size(); first += MEMBERS_IN_A_LINE) {
            int end = Math.min(first + MEMBERS_IN_A_LINE, members.size());
            lines.add((first == 0 ? "any of " : "")
                    + String.join(", ", members.subList(first, end))
                    + (end < members.size() ? "," : ""));
        }
        return lines;
    }

    /** A table tries its special cases first, so the first row is seldom the telling one; the shortest name often is. */
    private static Row<?, ?, ?, ?> headline(List<Row<?, ?, ?, ?>> rows, List<String> headlines) {
        return headlines.stream()
                .flatMap(name -> rows.stream().filter(row -> row.name().equals(name)))
                .findFirst()
                .orElseGet(() -> Collections.min(
                        rows, Comparator.comparingInt(row -> row.name().length())));
    }

    /** A row's name is enough if its trigger is the usual kind, a type of event. */
    private static String brief(Row<?, ?, ?, ?> row) {
        return row.trigger() instanceof Trigger.Type ? row.name() : withTrigger(row);
    }

    static boolean isTimed(Row<?, ?, ?, ?> row) {
        return row.trigger() instanceof Trigger.After;
    }

    private static void addList(List<String> lines, String lead, List<String> items) {
        if (!items.isEmpty()) {
            lines.add(lead + String.join(", ", items));
        }
    }
}
