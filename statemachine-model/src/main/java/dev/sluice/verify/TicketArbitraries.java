package dev.sluice.verify;

import dev.sluice.fsm.jqwik.Walk;
import dev.sluice.fsm.jqwik.Walks;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.Step;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.verify.internal.LifecycleModel;
import dev.sluice.verify.internal.Model;
import dev.sluice.verify.internal.PipelineModel;
import dev.sluice.verify.internal.Scenario;
import dev.sluice.verify.internal.Trouble;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.TicketFacts;
import java.util.EnumSet;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/**
 * Histories that one ticket could really have, drawn from the surroundings in which {@code sluice check} searches the
 * machines: people move the card, writes land late, jobs die, and pull requests are pushed to, closed and merged.
 */
public final class TicketArbitraries {
    private static final int LENGTH = 300;

    private TicketArbitraries() {}

    /** Walks of {@code Pipeline.machine(policy)} from a new ticket. They include the events that it refuses. */
    public static Arbitrary<Walk<Status, PipelineFacts, Event, Effect>> pipelineWalks(Policy policy) {
        return walks(new PipelineModel(policy));
    }

    /** Walks of {@code Lifecycle.machine(policy)} from a new ticket. They include the events that it refuses. */
    public static Arbitrary<Walk<Step, LifecycleFacts, Event, Effect>> lifecycleWalks(Policy policy) {
        return walks(new LifecycleModel(policy));
    }

    /** Single events of the pipeline, each taken out of some history. */
    public static Arbitrary<Event> pipelineEvents() {
        return eventsOf(pipelineWalks(Policy.defaults()));
    }

    /** Single events of the lifecycle, each taken out of some history. */
    public static Arbitrary<Event> lifecycleEvents() {
        return eventsOf(lifecycleWalks(Policy.builder().watchDeploys(true).build()));
    }

    private static <S extends Enum<S>, F extends TicketFacts<F>> Arbitrary<Walk<S, F, Event, Effect>> walks(
            Model<S, F> model) {
        Scenario<S, F> anything = new Scenario<>(
                "",
                model,
                EnumSet.complementOf(EnumSet.of(Trouble.UNDATED_CARDS, Trouble.DELETIONS)),
                Scenario.UNLIMITED);
        return Walks.of(anything.machine(), model.workflow().initialFacts())
                .maxLength(LENGTH)
                .withRefusals()
                .through(anything.environment());
    }

    private static Arbitrary<Event> eventsOf(Arbitrary<? extends Walk<?, ?, Event, Effect>> walks) {
        return walks.map(Walk::events).filter(events -> !events.isEmpty()).flatMap(Arbitraries::of);
    }
}
