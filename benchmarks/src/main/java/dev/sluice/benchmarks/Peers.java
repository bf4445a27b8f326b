package dev.sluice.benchmarks;

import com.alibaba.cola.statemachine.builder.StateMachineBuilderFactory;
import com.github.oxo42.stateless4j.StateMachine;
import com.github.oxo42.stateless4j.StateMachineConfig;
import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Insides;
import dev.sluice.fsm.Insides.Line;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Tick;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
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
        for (var line : Insides.lines(machine)) {
            builder.externalTransition()
                    .from(line.from)
                    .to(line)
                    .on(line.eventType)
                    .when(turn -> turn.claim(line))
                    .perform((source, target, type, turn) -> turn.take(line));
        }
        var cola = builder.build(machine.name());
        Turn turn = new Turn(machine);
        return turn.sentBy(() -> cola.fireEvent(turn.state, turn.cause.getClass(), turn));
    }

    static Contestant stateless4j(Machine<Status, PipelineFacts, Event, Effect> machine) {
        var config = new StateMachineConfig<Status, Class<?>>();
        Turn turn = new Turn(machine);
        for (var line : Insides.lines(machine)) {
            var from = config.configure(line.from);
            if (line.to == line.from) {
                from.permitInternalIf(line.eventType, () -> turn.claim(line), () -> turn.take(line));
            } else {
                from.permitIf(line.eventType, line.to, () -> turn.claim(line), () -> turn.take(line));
            }
        }
        var stateless = new StateMachine<>(machine.initial(), () -> turn.state, state -> {}, config);
        stateless.onUnhandledTrigger((state, trigger) -> {});
        return turn.sentBy(() -> stateless.fire(turn.cause.getClass()));
    }

    /** Restores the state as Spring's own persister does, then sends. */
    static Contestant spring(Machine<Status, PipelineFacts, Event, Effect> machine) throws Exception {
        StateMachineBuilder.Builder<Status, Class<?>> builder = StateMachineBuilder.builder();
        builder.configureStates().withStates().initial(machine.initial()).states(EnumSet.allOf(Status.class));
        Turn turn = new Turn(machine);
        var lines = Insides.lines(machine);
        for (var line : lines) {
            var transitions = builder.configureTransitions();
            if (line.to == line.from) {
                transitions
                        .withInternal()
                        .source(line.from)
                        .event(line.eventType)
                        .guard(context -> turn.isChosen(line))
                        .action(context -> turn.take(line));
            } else {
                transitions
                        .withExternal()
                        .source(line.from)
                        .target(line.to)
                        .event(line.eventType)
                        .guard(context -> turn.isChosen(line))
                        .action(context -> turn.take(line));
            }
        }
        var spring = builder.build();
        return turn.sentBy(() -> {
            // Spring tries transitions in no fixed order, so the rows' order has to be applied for it.
            for (var line : lines) {
                if (line.from == turn.state && line.eventType.isInstance(turn.cause) && turn.claim(line)) {
                    break;
                }
            }
            // For an eventless row, Spring is in the state already.
            if (!(turn.cause instanceof Tick)) {
                spring.stopReactively().block();
                spring.getStateMachineAccessor()
                        .doWithAllRegions(region -> region.resetStateMachineReactively(
                                        new DefaultStateMachineContext<>(turn.state, null, null, null))
                                .block());
                spring.startReactively().block();
            }
            spring.sendEvent(Mono.just(MessageBuilder.<Class<?>>withPayload(turn.cause.getClass())
                            .build()))
                    .blockLast();
        });
    }

    /** One decision under way. The first row whose guards hold claims its cause, and no later guard is asked. */
    @SuppressWarnings("NullAway.Init") // Set by send.
    private static final class Turn {
        private final Set<Status> withEventless = EnumSet.noneOf(Status.class);
        private Instant now;
        private Status state;
        private PipelineFacts facts;
        private Object cause;
        private @Nullable Line<Status, PipelineFacts, Event, Effect> chosen;
        private Decision.@Nullable Taken<Status, PipelineFacts, Effect> taken;

        Turn(Machine<Status, PipelineFacts, Event, Effect> machine) {
            Insides.lines(machine).stream()
                    .filter(line -> line.eventType == Tick.class)
                    .forEach(line -> withEventless.add(line.from));
        }

        /** Sends the event, then ticks until one is refused, and joins the rows' decisions as the machine does. */
        Contestant sentBy(Runnable peer) {
            return moment -> {
                now = moment.event().at();
                var first = send(peer, moment.state(), moment.facts(), moment.event());
                if (first == null || !withEventless.contains(first.to())) {
                    return first;
                }
                List<Decision.Taken<Status, PipelineFacts, Effect>> hops = new ArrayList<>();
                for (var hop = first; hop != null; hop = send(peer, hop.to(), hop.facts(), Insides.tick(now))) {
                    hops.add(hop);
                }
                if (hops.size() == 1) {
                    return first;
                }
                var effects =
                        hops.stream().flatMap(hop -> hop.effects().stream()).toList();
                var asked = hops.stream().flatMap(hop -> hop.asked().stream()).toList();
                return new Decision.Taken<>(first.row(), first.from(), state, facts, effects, asked, hops);
            };
        }

        private Decision.@Nullable Taken<Status, PipelineFacts, Effect> send(
                Runnable peer, Status from, PipelineFacts known, Object next) {
            state = from;
            facts = known;
            cause = next;
            chosen = null;
            taken = null;
            peer.run();
            return taken;
        }

        boolean claim(Line<Status, PipelineFacts, Event, Effect> line) {
            if (chosen == null && line.holds(facts, cause)) {
                chosen = line;
            }
            return isChosen(line);
        }

        boolean isChosen(Line<Status, PipelineFacts, Event, Effect> line) {
            return chosen == line;
        }

        void take(Line<Status, PipelineFacts, Event, Effect> line) {
            taken = line.take(facts, cause, now);
        }
    }
}
