package dev.sluice.workflow;

/** What a board's column means to a workflow, whatever the board calls it. More may be added. */
public enum Column {
    BACKLOG("Backlog"),
    TODO("Todo"),
    IN_PROGRESS("In Progress"),
    IN_REVIEW("In Review"),
    DONE("Done"),
    READY("Ready"),
    PLANNING("Planning"),
    AI_REVIEWING("AI reviewing"),
    DEPLOYING("Building & Deploying"),
    NEEDS_HUMAN("Needs Human"),
    /** A column that the workflow has no use for, such as Triage. Sluice neither acts on it nor writes over it. */
    UNMAPPED("an unmapped column");

    private final String label;

    Column(String label) {
        this.label = label;
    }

    /** The column's usual name. */
    public String label() {
        return label;
    }
}
