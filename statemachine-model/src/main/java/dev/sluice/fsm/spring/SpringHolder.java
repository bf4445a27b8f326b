package dev.sluice.fsm.spring;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Snapshot;
import dev.sluice.fsm.internal.RunningMachine;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.statemachine.StateContext;
import org.springframework.statemachine.StateMachine;
import org.springframework.statemachine.listener.StateMachineListenerAdapter;
import org.springframework.statemachine.state.State;
import org.springframework.statemachine.support.DefaultExtendedState;
import org.springframework.statemachine.support.DefaultStateMachineContext;
import reactor.core.publisher.Mono;

/** Keeps a position in a Spring machine, and drives that along the rows which were decided. */
final class SpringHolder<S extends Enum<S>, F, X> implements RunningMachine.Holder<S, F, X> {
    final StateMachine<S, String> spring;
    private final Machine<S, F, ?, X> machine;

    /** The row that Spring is being driven along. */
    private volatile Decision.@Nullable Taken<S, F, X> chosen;

    private volatile boolean applied;
    private volatile boolean undoing;

    SpringHolder(Machine<S, F, ?, X> machine, Snapshot<S, F> position) {
        this.machine = machine;
        this.spring = Transitions.build(machine, this::isChosen, this::apply);
        reset(position);
    }

    /** Calls the action when someone else starts the Spring machine again, as a persister does to restore it. */
    void onRestart(Runnable action) {
        spring.addStateListener(new StateMachineListenerAdapter<>() {
            @Override
            public void stateMachineStarted(StateMachine<S, String> started) {
                if (!undoing) {
                    action.run();
                }
            }
        });
    }

    boolean isDriving() {
        return chosen != null;
    }

    S state() {
        State<S, String> state = spring.getState();
        if (state == null) {
            throw new IllegalStateException("the Spring machine of '" + machine + "' has no state");
        }
        return state.getId();
    }

    @SuppressWarnings("unchecked") // Only facts of this machine are stored under the key.
    F facts() {
        Object facts = spring.getExtendedState().getVariables().get(SpringMachine.FACTS);
        if (facts == null) {
            throw new IllegalStateException(
                    "the Spring machine of '" + machine + "' has no facts: it was restored without them");
        }
        return (F) facts;
    }

    @Override
    public Snapshot<S, F> position() {
        return new Snapshot<>(state(), facts());
    }

    /** A veto of any hop undoes them all, since the effects of the earlier ones won't be delivered. */
    @Override
    public void adopt(Decision.Taken<S, F, X> taken, @Nullable Object event) {
        Snapshot<S, F> before = position();
        boolean followed = false;
        try {
            Object cause = event;
            for (Decision.Taken<S, F, X> hop : taken.hops()) {
                if (machine.row(hop).isPresent()) {
                    drive(hop, cause);
                } else {
                    store(hop.facts());
                }
                cause = null;
            }
            followed = true;
        } finally {
            if (!followed) {
                undo(before);
            }
        }
    }

    private void drive(Decision.Taken<S, F, X> hop, @Nullable Object event) {
        Message<String> message = MessageBuilder.withPayload(hop.row())
                .setHeader(SpringMachine.EVENT, event)
                .build();
        chosen = hop;
        applied = false;
        try {
            spring.sendEvent(Mono.just(message)).blockLast();
        } finally {
            chosen = null;
        }
        if (!applied || state() != hop.to()) {
            throw new IllegalStateException(
                    "Spring didn't follow row '" + hop.row() + "': it is stopped, or an interceptor vetoed it");
        }
    }

    private void undo(Snapshot<S, F> before) {
        if (state() == before.state()) {
            store(before.facts());
        } else {
            undoing = true;
            try {
                spring.stopReactively().block();
                reset(before);
            } finally {
                undoing = false;
            }
        }
    }

    private void reset(Snapshot<S, F> position) {
        var variables = new DefaultExtendedState(new HashMap<>(Map.of(SpringMachine.FACTS, position.facts())));
        spring.getStateMachineAccessor()
                .doWithAllRegions(region -> region.resetStateMachineReactively(new DefaultStateMachineContext<>(
                                position.state(), null, null, variables, null, machine.name()))
                        .block());
        spring.startReactively().block();
    }

    private void store(F facts) {
        spring.getExtendedState().getVariables().put(SpringMachine.FACTS, facts);
    }

    private boolean isChosen(StateContext<S, String> context) {
        Decision.Taken<S, F, X> hop = chosen;
        return hop != null && !applied && hop.row().equals(context.getEvent());
    }

    private void apply(StateContext<S, String> context) {
        context.getExtendedState()
                .getVariables()
                .put(SpringMachine.FACTS, Objects.requireNonNull(chosen).facts());
        applied = true;
    }
}
