package dev.sluice.benchmarks;

import com.alibaba.cola.statemachine.builder.StateMachineBuilderFactory;
import com.github.oxo42.stateless4j.StateMachine;
import com.github.oxo42.stateless4j.StateMachineConfig;
import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Insides;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import java.util.EnumSet;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.statemachine.config.StateMachineBuilder;
import org.springframework.statemachine.support.DefaultStateMachineContext;
import reactor.core.publisher.Mono;

/** The machine's own rows, guards, updates and effects, declared to each peer. Each is built once and used for every ticket. */
final class Peers {
    private Peers() {}

    /** COLA allows one transition for a source, an event and a target, so each row is its own target. */
    static Contestant cola(Machine<Status, PipelineFacts, Event, Effect> machine) {
        var builder = StateMachineBuilderFactory.<Object, Class<?>, Turn>create();
        for (var row : machine.rows()) {
            for (Status from : row.from()) {
                var action = Insides.action(machine, row, from);
                builder.externalTransition()
                        .from(from)
                        .to(row)
                        .on(row.eventType())
                        .when(turn -> turn.claim(row))
                        .perform((source, target, type, turn) -> turn.take(action));
            }
        }
        var cola = builder.build(machine.name());
        Turn turn = new Turn();
        return moment -> {
            turn.begin(moment);
            cola.fireEvent(moment.state(), moment.event().getClass(), turn);
            return turn.taken;
        };
    }

    static Contestant stateless4j(Machine<Status, PipelineFacts, Event, Effect> machine) {
        var config = new StateMachineConfig<Status, Class<?>>();
        Turn turn = new Turn();
        for (var row : machine.rows()) {
            for (Status from : row.from()) {
                var action = Insides.action(machine, row, from);
                Status to = row.target().orElse(from);
                if (to == from) {
                    config.configure(from)
                            .permitInternalIf(row.eventType(), () -> turn.claim(row), () -> turn.take(action));
                } else {
                    config.configure(from)
                            .permitIf(row.eventType(), to, () -> turn.claim(row), () -> turn.take(action));
                }
            }
        }
        var stateless = new StateMachine<>(machine.initial(), () -> turn.moment.state(), state -> {}, config);
        stateless.onUnhandledTrigger((state, trigger) -> {});
        return moment -> {
            turn.begin(moment);
            stateless.fire(moment.event().getClass());
            return turn.taken;
        };
    }

    /** Restores the state as Spring's own persister does, then sends. */
    static Contestant spring(Machine<Status, PipelineFacts, Event, Effect> machine) throws Exception {
        StateMachineBuilder.Builder<Status, Class<?>> builder = StateMachineBuilder.builder();
        builder.configureStates().withStates().initial(machine.initial()).states(EnumSet.allOf(Status.class));
        Turn turn = new Turn();
        for (var row : machine.rows()) {
            for (Status from : row.from()) {
                var action = Insides.action(machine, row, from);
                Status to = row.target().orElse(from);
                var transitions = builder.configureTransitions();
                if (to == from) {
                    transitions
                            .withInternal()
                            .source(from)
                            .event(row.eventType())
                            .guard(context -> turn.isChosen(row))
                            .action(context -> turn.take(action));
                } else {
                    transitions
                            .withExternal()
                            .source(from)
                            .target(to)
                            .event(row.eventType())
                            .guard(context -> turn.isChosen(row))
                            .action(context -> turn.take(action));
                }
            }
        }
        var spring = builder.build();
        return moment -> {
            turn.begin(moment);
            // Spring tries transitions in no fixed order, so the rows' order has to be applied for it.
            for (var row : machine.rows()) {
                if (row.eventType().isInstance(moment.event())
                        && row.from().contains(moment.state())
                        && turn.claim(row)) {
                    break;
                }
            }
            spring.stopReactively().block();
            spring.getStateMachineAccessor()
                    .doWithAllRegions(region -> region.resetStateMachineReactively(
                                    new DefaultStateMachineContext<>(moment.state(), null, null, null))
                            .block());
            spring.startReactively().block();
            spring.sendEvent(Mono.just(
                            MessageBuilder.<Class<?>>withPayload(moment.event().getClass())
                                    .build()))
                    .blockLast();
            return turn.taken;
        };
    }

    /** One decision under way. The first row whose guards hold claims it, and no later guard is asked. */
    @SuppressWarnings("NullAway.Init") // Set by begin.
    private static final class Turn {
        Life.Moment moment;

        @Nullable
        Row<Status, PipelineFacts, Event, Effect> chosen;

        @Nullable
        Decision<Status, PipelineFacts, Effect> taken;

        void begin(Life.Moment next) {
            moment = next;
            chosen = null;
            taken = null;
        }

        boolean claim(Row<Status, PipelineFacts, Event, Effect> row) {
            if (chosen == null && Insides.holds(row, moment.facts(), moment.event())) {
                chosen = row;
            }
            return isChosen(row);
        }

        boolean isChosen(Row<Status, PipelineFacts, Event, Effect> row) {
            return chosen == row;
        }

        void take(BiFunction<PipelineFacts, Event, Decision<Status, PipelineFacts, Effect>> action) {
            taken = action.apply(moment.facts(), moment.event());
        }
    }
}
