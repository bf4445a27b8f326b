package dev.sluice.lifecycle;

import dev.sluice.workflow.Column;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Sets of steps that rows start from. */
final class Steps {

    /** Each of these runs a job in the ticket's slot, and is retried where it stands. */
    static final Set<Step> AT_WORK =
            EnumSet.of(Step.PLANNING, Step.DEVELOPING, Step.REVIEWING, Step.REFUTING, Step.REWORKING, Step.LEARNING);

    /** The pull request is open and has no label yet, and the agent owes nothing. */
    static final Set<Step> UNDER_REVIEW = EnumSet.of(Step.CHECKING, Step.REVIEWING, Step.REFUTING, Step.LEARNING);

    /** Labelled, and waiting to be offered the turn to merge. */
    static final Set<Step> IN_LINE = EnumSet.of(Step.MERGE_READY, Step.UPDATING);

    /** Nothing else is under way in these, so they act on what CI says. */
    static final Set<Step> AWAITING_CI = plus(IN_LINE, Step.CHECKING);

    static final Set<Step> BEFORE_MERGE =
            shownIn(Column.READY, Column.PLANNING, Column.IN_PROGRESS, Column.AI_REVIEWING);

    /** Nothing happens in these until a person acts. */
    static final Set<Step> PARKED = EnumSet.of(Step.NEEDS_HUMAN, Step.ABANDONED);

    private Steps() {}

    static Set<Step> shownIn(Column... columns) {
        Set<Step> steps = EnumSet.allOf(Step.class);
        steps.removeIf(step -> !List.of(columns).contains(step.column()));
        return steps;
    }

    static Set<Step> plus(Set<Step> steps, Step... more) {
        Set<Step> all = EnumSet.copyOf(steps);
        Collections.addAll(all, more);
        return all;
    }

    static Set<Step> minus(Set<Step> steps, Step... fewer) {
        Set<Step> rest = EnumSet.copyOf(steps);
        List.of(fewer).forEach(rest::remove);
        return rest;
    }
}
