package dev.sluice.workflow;

import java.util.Objects;

/**
 * Declares a workflow for a project's policy. A project takes one in code. A plugin's jar lists its own in {@code
 * META-INF/services/dev.sluice.workflow.WorkflowProvider}, and a configuration picks one by its workflow's name.
 */
@FunctionalInterface
public interface WorkflowProvider {
    /** It must be pure, and give the same name, states and columns for every policy. */
    Workflow<?, ?> workflow(Policy policy);

    /** The provider's workflow. It is refused if it was built with another policy, since it would ignore the project's budget. */
    static Workflow<?, ?> declare(WorkflowProvider provider, Policy policy) {
        Workflow<?, ?> workflow = Objects.requireNonNull(provider.workflow(policy), "it is null");
        if (!policy.equals(workflow.policy())) {
            throw new IllegalStateException(
                    "it must be built with the policy that it is given, which holds the budget and the caps");
        }
        return workflow;
    }
}
