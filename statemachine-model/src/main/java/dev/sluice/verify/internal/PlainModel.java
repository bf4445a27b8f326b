package dev.sluice.verify.internal;

import dev.sluice.workflow.Column;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;

/** Any workflow that keeps only the kit's facts, as the search sees it. */
record PlainModel<S extends Enum<S>, F extends TicketFacts<F>>(Policy policy, Workflow<S, F> workflow)
        implements Model<S, F> {
    /** A workflow that has written nothing has nothing to merge. */
    @Override
    public boolean mayBeDone(World world) {
        return world.tip.equals(World.BASE) || Model.super.mayBeDone(world);
    }

    @Override
    public boolean mayRest(S state, F facts, Column column) {
        Phase phase = workflow.phase(state, facts);
        boolean shown = column == workflow.column(state)
                || workflow.column(state) == Column.UNMAPPED
                || facts.card().stuck();
        return phase == Phase.FINISHED
                || (!Model.sawMerge(facts)
                        && workflow.waitsForPerson(state, facts)
                        && (shown || phase == Phase.RELEASED));
    }

    @Override
    public void addFacts(Key key, S state, F facts) {
        key.commit(facts.head())
                .commit(facts.approved())
                .add(facts.retries())
                .add(facts.failedRounds())
                .add(facts.lensesDone())
                .add(facts.pushRefused())
                .add(
                        facts.jobFailed()
                                ? workflow.machine().states().stream()
                                                .map(Enum::name)
                                                .toList()
                                                .indexOf(facts.taskState().orElse(""))
                                        + 1
                                : 0)
                .triage(facts.triage());
    }
}
