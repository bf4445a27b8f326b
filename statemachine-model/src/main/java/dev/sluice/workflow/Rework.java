package dev.sluice.workflow;

/** Why a pull request went back to the agent. More may be added. */
public enum Rework {
    /** The agent's review found something that blocks. */
    FINDINGS,
    /** A reviewer or an operator asked for changes. */
    REQUESTED,
    RED_CI,
    CONFLICT,
    /** The ticket's text changed, so the rework begins with a review. */
    EDITED
}
