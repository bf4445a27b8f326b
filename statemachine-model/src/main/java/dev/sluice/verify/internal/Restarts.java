package dev.sluice.verify.internal;

import dev.sluice.workflow.Workflow;
import java.util.regex.Pattern;

/** The rows by which a person starts a ticket again. Only these may give it a new budget, and an approval is not one. */
public final class Restarts {
    private static final Pattern ROWS =
            Pattern.compile("(resume|reply|retry the|retry closing|changes requested|revise a held PR|dragged back"
                    + "|dragged to Done once verified).*");

    private Restarts() {}

    /** The lifecycle's own "revise" row only notes the request, which a later row takes up. */
    public static boolean includes(Workflow<?, ?> workflow, String row) {
        return ROWS.matcher(row).matches()
                || row.startsWith("dragged to " + workflow.startColumn().label())
                || (workflow.machine().name().equals("pipeline") && row.equals("revise"));
    }
}
