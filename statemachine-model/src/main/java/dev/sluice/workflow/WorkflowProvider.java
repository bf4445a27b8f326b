package dev.sluice.workflow;

/**
 * Declares a workflow for a project's policy. A project takes one in code. A plugin's jar lists its own in {@code
 * META-INF/services/dev.sluice.workflow.WorkflowProvider}, and a configuration picks one by its workflow's name.
 */
@FunctionalInterface
public interface WorkflowProvider {
    /** The workflow for this policy. It must be pure, and give the same name, states and columns for every policy. */
    Workflow<?, ?> workflow(Policy policy);
}
