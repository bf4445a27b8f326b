package dev.sluice.runner;

/** Which machine runs a project's tickets. More may be added. */
public enum WorkflowType {
    /** From Todo to a reviewed pull request, which a person merges. */
    PIPELINE,
    /** From Ready to a verified Done, with a gated merge. */
    LIFECYCLE
}
