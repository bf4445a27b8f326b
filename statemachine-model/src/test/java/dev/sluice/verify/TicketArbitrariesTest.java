package dev.sluice.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.jqwik.Walk;
import dev.sluice.fsm.jqwik.Walks;
import dev.sluice.lifecycle.Lifecycle;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.Step;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Policy;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TicketArbitrariesTest {
    @Provide
    Arbitrary<Walk<Status, PipelineFacts, Event, Effect>> jumbledPipeline() {
        return Walks.of(Pipeline.machine(), PipelineFacts.initial())
                .maxLength(40)
                .over(TicketArbitraries.pipelineEvents());
    }

    @Property(seed = "1", tries = 15)
    void eventsFromOtherHistoriesNeverFinishATicketWithoutAMerge(
            @ForAll("jumbledPipeline") Walk<Status, PipelineFacts, Event, Effect> walk) {
        walk.always(
                "merged means merged",
                (status, facts) -> status != Status.MERGED
                        || facts.pullRequest().orElseThrow().state() == PullRequest.State.MERGED);
    }

    @Provide
    Arbitrary<Event> lifecycleEvents() {
        return TicketArbitraries.lifecycleEvents();
    }

    @Property(seed = "1", tries = 50)
    void noSingleEventStartsAJobBeforeTheCardIsRead(@ForAll("lifecycleEvents") Event event) {
        assertThat(Lifecycle.machine()
                        .step(Step.READY, LifecycleFacts.initial(), event)
                        .effects())
                .noneMatch(StartJob.class::isInstance);
    }

    @Provide
    Arbitrary<Walk<Step, LifecycleFacts, Event, Effect>> lifecycle() {
        return TicketArbitraries.lifecycleWalks(Policy.defaults());
    }

    @Property(seed = "1", tries = 100)
    void aCardInNeedsHumanHasAnOpenEscalationAndNoOtherHas(
            @ForAll("lifecycle") Walk<Step, LifecycleFacts, Event, Effect> walk) {
        walk.always(
                "one escalation",
                (step, facts) ->
                        (step == Step.NEEDS_HUMAN) == facts.escalation().isPresent());
    }
}
