package dev.sluice.workflow;

/** What a board's column means to a workflow, whatever the board calls it. More may be added. */
public enum Column {
    BACKLOG,
    TODO,
    IN_PROGRESS,
    IN_REVIEW,
    DONE,
    /** A column that the workflow has no use for, such as Triage. Sluice neither acts on it nor writes over it. */
    UNMAPPED
}
