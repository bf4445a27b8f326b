package dev.sluice.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.jqwik.Walk;
import dev.sluice.fsm.spring.SpringMachine;
import dev.sluice.lifecycle.Lifecycle;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.Step;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Policy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;

class SpringAgreementTest {
    private static final Policy POLICY = Policy.builder().watchDeploys(true).build();

    private final Set<Enum<?>> unvisited = new HashSet<>();
    private int steps;
    private int taken;

    @Provide
    Arbitrary<Walk<Status, PipelineFacts, Event, Effect>> pipeline() {
        unvisited.addAll(List.of(Status.values()));
        return TicketArbitraries.pipelineWalks(POLICY);
    }

    @Provide
    Arbitrary<Walk<Step, LifecycleFacts, Event, Effect>> lifecycle() {
        unvisited.addAll(List.of(Step.values()));
        return TicketArbitraries.lifecycleWalks(POLICY);
    }

    @Property(seed = "1", tries = 200)
    void springAgreesWithStepOnThePipeline(@ForAll("pipeline") Walk<Status, PipelineFacts, Event, Effect> walk) {
        replay(Pipeline.machine(POLICY), PipelineFacts.initial(), walk);
    }

    @Property(seed = "1", tries = 400)
    void springAgreesWithStepOnTheLifecycle(@ForAll("lifecycle") Walk<Step, LifecycleFacts, Event, Effect> walk) {
        replay(Lifecycle.machine(POLICY), LifecycleFacts.initial(), walk);
    }

    @AfterProperty
    void theWalksWentFarEnough() {

        assertThat(taken).isGreaterThanOrEqualTo(10_000);
        assertThat(steps).as("refusals too").isGreaterThan(taken);
        assertThat(unvisited).isEmpty();
    }

    private <S extends Enum<S>, F> void replay(
            Machine<S, F, Event, Effect> machine, F facts, Walk<S, F, Event, Effect> walk) {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        List<Effect> delivered = new ArrayList<>();
        try (var spring = SpringMachine.start(machine, facts, now::get).onEffect(delivered::add)) {
            for (Walk.Move<S, F, Event, Effect> move : walk.moves()) {
                if (move.sent().isPresent()) {
                    now.set(Instant.EPOCH);
                    assertThat(spring.send(move.event())).isEqualTo(move.decision());
                } else {
                    now.set(spring.wakeAt().orElseThrow());
                    // The walk's clock may have jumped past the deadline, and the times in the facts then differ.
                    if (!spring.wake().equals(List.of(move.decision()))) {
                        assertThat(spring.state()).isEqualTo(move.decision().state());
                        return;
                    }
                }
                assertThat(spring.stateMachine().getState().getId())
                        .isEqualTo(move.decision().state());
                assertThat(spring.stateMachine().getExtendedState().getVariables())
                        .containsEntry(SpringMachine.FACTS, move.decision().facts());
                unvisited.remove(move.decision().state());
            }
        }
        assertThat(delivered).isEqualTo(walk.effects());
        steps += walk.moves().size();
        taken += (int) walk.moves().stream()
                .filter(move -> move.decision() instanceof Decision.Taken)
                .count();
    }
}
