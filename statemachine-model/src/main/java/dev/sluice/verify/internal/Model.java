package dev.sluice.verify.internal;

import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.time.Instant;
import java.util.List;

/** What the environment and the properties must know of one workflow. */
public interface Model<S extends Enum<S>, F extends TicketFacts<F>> {
    Workflow<S, F> workflow();

    /** The states that a ticket can be in, as the workflow is configured. */
    default List<S> states() {
        return List.copyOf(workflow().machine().states());
    }

    /** The rule that unreviewed code must not break, in words. */
    String reviewRule();

    /** Whether a request that is still wanted would let unreviewed code through. */
    boolean breaksReviewRule(Effect request, World world);

    /** Whether the agent is to be paid for mending failed checks. */
    boolean owesForRedCi(F facts);

    /** Whether Sluice may call the ticket done. */
    boolean mayBeDone(World world);

    /** Whether the ticket may stay in this state, with its card in this column, until a person acts. */
    boolean mayRest(S state, F facts, Column column);

    /** Whether this job begins a run for which no earlier pull request counts. */
    boolean beginsRun(JobOrder order);

    /** The times at which a guard would answer differently, besides the workflow's own wake-up. */
    List<Instant> deadlines(S state, F facts);

    List<Instant> resumes(F facts);

    /** The ids of the reviews that have had their rework. */
    List<String> answeredReviews(F facts);

    /** Adds the facts that are particular to the workflow and can still decide something. */
    void addFacts(Key key, S state, F facts);
}
