package dev.sluice.lifecycle;

import static dev.sluice.workflow.Phase.*;

import dev.sluice.workflow.Column;
import dev.sluice.workflow.Phase;

/** The lifecycle's states. Each is shown in one of the board's seven columns. More may be added. */
public enum Step {
    /** Queued for a slot, perhaps behind a blocker or a rest. */
    READY(Column.READY, QUEUED, ""),
    PREVALIDATING(Column.READY, WORKING, "an agent's first look at the ticket"),
    PREFLIGHT(Column.READY, AWAITING, "the check that work can start"),
    /** The card is being flipped, and the planner launched. */
    SPAWNING(Column.PLANNING, WORKING, "the planner to start"),
    PLANNING(Column.PLANNING, WORKING, "the planner"),
    DEVELOPING(Column.IN_PROGRESS, WORKING, "the agent"),
    OPENING_PR(Column.IN_PROGRESS, AWAITING, "the pull request to open"),
    /** Waiting for CI, since a red pull request is never reviewed. */
    CHECKING(Column.AI_REVIEWING, AWAITING, "CI"),
    REVIEWING(Column.AI_REVIEWING, WORKING, "the review"),
    REFUTING(Column.AI_REVIEWING, WORKING, "the review's findings to be challenged"),
    /** Developing again, for a pull request that is already open. */
    REWORKING(Column.AI_REVIEWING, WORKING, "the agent's rework"),
    PUSHING(Column.AI_REVIEWING, AWAITING, "the branch to be pushed"),
    LEARNING(Column.AI_REVIEWING, WORKING, "the agent to note what it has learned"),
    /** Labelled, and waiting for the gates and its turn. */
    MERGE_READY(Column.AI_REVIEWING, AWAITING, "the pull request to be brought up to date"),
    /** At its turn it lacked the base's tip. It keeps the turn while that is merged in and checked. */
    UPDATING(Column.AI_REVIEWING, AWAITING, "CI on today's base, at its turn to merge"),
    /** It has the turn to merge, and everything that the gates look at is being read afresh. */
    GATING(Column.AI_REVIEWING, AWAITING, "the merge"),
    MERGING(Column.AI_REVIEWING, AWAITING, "the merge"),
    /** In the forge's merge queue. */
    ENQUEUED(Column.AI_REVIEWING, AWAITING, "the forge's merge queue"),
    /** Merged. The card is flipped once the deploy watch is known to run. */
    LAUNCHING(Column.DEPLOYING, AWAITING, "the deploy watch to start"),
    WATCHING(Column.DEPLOYING, AWAITING, "the deploy watch"),
    /** The card is being flipped, its issue closed, and both read back. */
    CLOSING(Column.DONE, AWAITING, "the board to show the issue closed and done"),
    DONE(Column.DONE, FINISHED, ""),
    NEEDS_HUMAN(Column.NEEDS_HUMAN, FAILED, "a person's reply"),
    /** A person took the card out of the lifecycle, so it has no column there. */
    ABANDONED(Column.UNMAPPED, RELEASED, "");

    final Phase phase;
    final String waitingFor;
    private final Column column;

    Step(Column column, Phase phase, String waitingFor) {
        this.column = column;
        this.phase = phase;
        this.waitingFor = waitingFor;
    }

    public Column column() {
        return column;
    }
}
