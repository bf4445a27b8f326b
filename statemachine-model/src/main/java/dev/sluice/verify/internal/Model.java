package dev.sluice.verify.internal;

import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** What the environment and the properties must know of one workflow. */
public interface Model<S extends Enum<S>, F extends TicketFacts<F>> {
    Workflow<S, F> workflow();

    Policy policy();

    /** The states that a ticket can be in, as the workflow is configured. */
    default List<S> states() {
        return List.copyOf(workflow().machine().states());
    }

    /** The workflow's columns, and one that it has no use for. */
    default List<Column> columns() {
        return Stream.concat(workflow().columns().stream(), Stream.of(Column.UNMAPPED))
                .toList();
    }

    /** The rule that unreviewed code must not break, in words. */
    default String reviewRule() {
        return "unreviewed code is proposed only as a draft";
    }

    /** Whether a request that is still wanted would let unreviewed code through. */
    default boolean breaksReviewRule(Effect request, World world) {
        return (request instanceof OpenPr open && !open.draft() && !world.passed(open.commit()))
                || (request instanceof Merge merge && !world.passed(merge.commit()));
    }

    /** Whether Sluice may call the ticket done. */
    default boolean mayBeDone(World world) {
        return world.prInRun && world.prIs(PullRequest.State.MERGED);
    }

    /** Whether the ticket may stay in this state, with its card in this column, until a person acts. */
    boolean mayRest(S state, F facts, Column column);

    /** Whether this job begins a run for which no earlier pull request counts. */
    default boolean beginsRun(JobOrder order) {
        return false;
    }

    /** The times at which a guard would answer differently, besides the machine's timers. */
    default List<Instant> deadlines(S state, F facts) {
        return List.of();
    }

    /** The ids of the reviews that have had their rework. */
    default List<String> answeredReviews(F facts) {
        return List.of();
    }

    /** Adds the facts that are particular to the workflow and can still decide something. */
    void addFacts(Key key, S state, F facts);

    /** Whether the machine has seen its pull request merged. */
    static boolean sawMerge(TicketFacts<?> facts) {
        return facts.pullRequest().isPresent() && facts.pr().state() == PullRequest.State.MERGED;
    }
}
