package dev.sluice.docs.internal;

import dev.sluice.docs.Markdown;
import dev.sluice.lifecycle.Step;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The pages under {@code docs/machines}, by file name. */
final class Pages {
    static final String COMMAND = "mvn -q test -Dquick -pl model-docs -am -Dtest=PagesTest -Dregenerate";

    private static final String PAGE = """
            <!-- Generated from the machine. To regenerate: %s -->
            # The %2$s's machine

            This page is computed from the table that runs. For the same in words, see [the %2$s](../%2$s.md).

            ## Overview

            %3$s

            ```mermaid
            %4$s```

            ## Grid

            Each cell is computed by running the machine. A ticket waits in the line's state, a fresh read finds its card in
            the column, and then a slot is offered. The cell names the rows taken; a dash means that there are none.

            %5$s
            ## Rows

            An event takes the first row, from the top, that fits the state and whose guards all hold. A row with no target
            stays where it is, and leaving a state stops its job. Entering a state does what the overview lists for it.
            `sluice diagram %2$s --detail --format dot` draws them all.

            %6$s""";

    private static final String EDGES = "Each edge names one of its rows, and counts the others.";

    private Pages() {}

    static Map<String, String> all() {
        return Map.of("pipeline.md", pipeline(), "lifecycle.md", lifecycle());
    }

    private static String pipeline() {
        var subject = Subject.pipeline();
        String caption = EDGES
                + " Left out: `sluice stop` or a deleted card pauses a ticket; a cycle of blockers or a stranger's"
                + " edit fails a pending one; a rework ends early if it changes nothing, or its pull request ends.";
        var obeying = Pipeline.machine(Policy.builder().obeyHumanMoves(true).build());
        List<String> usual = Markdown.rows(subject.machine()).lines().skip(2).toList();
        return page("pipeline", subject, caption)
                + "\nWith `humanMoves: obey` these rows come too, straight after those for late writes.\n\n"
                + Markdown.rows(obeying)
                        .lines()
                        .filter(line -> !usual.contains(line))
                        .collect(Collectors.joining("\n", "", "\n"));
    }

    private static String lifecycle() {
        var subject = Subject.lifecycle();
        String caption = "The steps are grouped into the board's seven columns. " + EDGES
                + " Left out: a person can drag the card from anywhere to Ready or Needs Human, or off the lifecycle,"
                + " and a card that has no owner, or that the board won't move or close, goes to Needs Human.";
        var workflow = subject.model().workflow();
        StringBuilder table = new StringBuilder("\n## Steps by column\n\n| Column | Steps |\n|---|---|\n");
        for (Column column : workflow.columns()) {
            String steps = subject.machine().states().stream()
                    .filter(step -> step.column() == column)
                    .map(Step::name)
                    .collect(Collectors.joining(", "));
            table.append("| %s | %s |\n".formatted(workflow.columnName(column), steps));
        }
        return page("lifecycle", subject, caption) + table;
    }

    private static String page(String name, Subject<?, ?> subject, String caption) {
        return PAGE.formatted(
                COMMAND,
                name,
                caption,
                subject.tidyOverview().toMermaid(),
                subject.grid(),
                Markdown.rows(subject.machine()));
    }
}
