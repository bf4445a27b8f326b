package dev.sluice.docs.internal;

import dev.sluice.docs.Markdown;
import java.util.Map;
import java.util.TreeMap;

/** The pages under {@code docs/machines}, by file name. */
public final class Pages {
    public static final String COMMAND = "mvn -q test -Dquick -pl model-docs -am -Dtest=PagesTest -Dregenerate";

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

    private Pages() {}

    public static Map<String, String> all() {
        Map<String, String> pages = new TreeMap<>();
        for (String name : Machines.NAMES) {
            Subject<?, ?> subject = Machines.subject(name);
            pages.put(
                    name + ".md",
                    PAGE.formatted(
                                    COMMAND,
                                    name,
                                    subject.caption(),
                                    subject.tidyOverview().toMermaid(),
                                    subject.grid(),
                                    Markdown.rows(subject.machine()))
                            + subject.footnote());
        }
        return pages;
    }
}
