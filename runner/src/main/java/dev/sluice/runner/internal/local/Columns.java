package dev.sluice.runner.internal.local;

import dev.sluice.port.Progress;
import dev.sluice.runner.UsageException;
import dev.sluice.workflow.internal.Prose;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The local board's columns: the workflow's, with Backlog and Canceled added where it has none of those names. */
final class Columns {
    static final String BACKLOG = "Backlog";
    private static final String CANCELED = "Canceled";

    private final Map<String, String> byFoldedName = new LinkedHashMap<>();
    private final String done;

    Columns(List<String> names, String done) {
        if (names.stream().noneMatch(name -> same(name, BACKLOG))) {
            byFoldedName.put(fold(BACKLOG), BACKLOG);
        }
        names.forEach(name -> byFoldedName.putIfAbsent(fold(name), name.strip()));
        byFoldedName.putIfAbsent(fold(CANCELED), CANCELED);
        this.done = done;
    }

    List<String> names() {
        return List.copyOf(byFoldedName.values());
    }

    /** The column as the board spells it. */
    Optional<String> find(String name) {
        return Optional.ofNullable(byFoldedName.get(fold(name)));
    }

    String require(String name) {
        return find(name)
                .orElseThrow(() -> new UsageException("there is no column \"" + Prose.line(name, 80)
                        + "\". The board has: " + String.join(", ", names())));
    }

    Progress progress(String column) {
        if (same(column, done)) {
            return Progress.COMPLETED;
        }
        return same(column, CANCELED) ? Progress.CANCELED : Progress.OPEN;
    }

    private static boolean same(String one, String other) {
        return fold(one).equals(fold(other));
    }

    private static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
