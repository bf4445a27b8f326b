package dev.sluice.verify;

import dev.sluice.verify.internal.Scenarios;
import dev.sluice.workflow.WorkflowProvider;

/**
 * Model-checks a workflow of the kit against the upsets and the safety properties that Sluice's own are held to: people
 * move and edit the card, writes land late, jobs die, budgets run out, and pull requests are pushed to, closed and merged.
 */
public final class WorkflowCheck {
    private WorkflowCheck() {}

    /** Throws an {@link AssertionError} with the shortest history that breaks a property, if one does. */
    public static void assertSafe(WorkflowProvider provider) {
        Scenarios.of(provider, 0).forEach(search -> search.run().assertPassed());
    }
}
