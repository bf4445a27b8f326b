package dev.sluice.runner;

import dev.sluice.lifecycle.Lifecycle;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.WorkflowProvider;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The workflows that come with Sluice. More may be added. */
public enum WorkflowType implements WorkflowProvider {
    /** From Todo to a reviewed pull request, which a person merges. */
    PIPELINE,
    /** From Ready to a verified Done, with a gated merge. */
    LIFECYCLE;

    /** The one with this name, whatever its letter case and surrounding space. */
    public static Optional<WorkflowType> named(String name) {
        return Stream.of(values())
                .filter(type -> type.name().equalsIgnoreCase(name.strip()))
                .findFirst();
    }

    /** What its machine and a configuration call it. */
    public String workflowName() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Workflow<?, ?> workflow(Policy policy) {
        return switch (this) {
            case PIPELINE -> Pipeline.workflow(policy);
            case LIFECYCLE -> Lifecycle.workflow(policy);
        };
    }
}
