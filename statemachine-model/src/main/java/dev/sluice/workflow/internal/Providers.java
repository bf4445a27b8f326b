package dev.sluice.workflow.internal;

import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.WorkflowProvider;
import java.util.Objects;

/** Holds a provider of workflows to its contract. */
public final class Providers {
    private Providers() {}

    /** The provider's workflow. It is refused if it was built with another policy, since it would ignore the project's budget. */
    public static Workflow<?, ?> declare(WorkflowProvider provider, Policy policy) {
        Workflow<?, ?> workflow = Objects.requireNonNull(provider.workflow(policy), "it is null");
        if (!policy.equals(workflow.policy())) {
            throw new IllegalStateException(
                    "it must be built with the policy that it is given, which holds the budget and the caps");
        }
        return workflow;
    }
}
