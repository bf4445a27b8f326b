package dev.sluice.fsm.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Vending;
import dev.sluice.fsm.Vending.Button;
import dev.sluice.fsm.Vending.Coin;
import dev.sluice.fsm.Vending.Input;
import dev.sluice.fsm.Vending.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.statemachine.StateContext;
import org.springframework.statemachine.StateMachineContext;
import org.springframework.statemachine.StateMachinePersist;
import org.springframework.statemachine.listener.StateMachineListenerAdapter;
import org.springframework.statemachine.persist.DefaultStateMachinePersister;
import org.springframework.statemachine.support.StateMachineInterceptorAdapter;
import org.springframework.statemachine.transition.Transition;
import reactor.core.publisher.Mono;

class SpringMachineTest {
    private final Machine<State, Integer, Input, String> vending = Vending.machine();
    private final List<String> effects = new ArrayList<>();
    private final SpringMachine<State, Integer, Input, String> paid =
            SpringMachine.restore(vending, State.PAID, 4).onEffect(effects::add);

    @Test
    void springHoldsTheStateAndTheFactsAndListenersGetTheEffects() {
        assertThat(paid.send(Button.POUR)).isEqualTo(vending.step(State.PAID, 4, Button.POUR));

        assertThat(paid.stateMachine().getState().getId()).isEqualTo(State.POURING);
        assertThat(paid.stateMachine().getExtendedState().get(SpringMachine.FACTS, Integer.class))
                .isEqualTo(1);
        assertThat(effects).containsExactly("cup", "drink");
    }

    @Test
    void anEventThatEveryGuardDeniesIsRefused() {
        assertThat(paid.send(new Coin(2))).isInstanceOf(Decision.Refused.class);
        assertThat(paid.facts()).isEqualTo(4);
    }

    @Test
    void theFirstOfSeveralTrueGuardsWins() {
        var machine = SpringMachine.restore(vending.withoutGuard("button is REFUND"), State.PAID, 4);

        machine.send(Button.POUR);

        assertThat(machine.state()).isEqualTo(State.POURING);
    }

    @Test
    void aGuardsExceptionReachesTheCallerAndChangesNothing() {
        var machine = Vending.builder()
                .row("pay")
                .from(State.IDLE)
                .on(Coin.class)
                .when(Guard.of("divides", (credit, coin) -> 1 / coin.value() > 0))
                .to(State.PAID)
                .row("pour")
                .from(State.PAID)
                .on(Coin.class)
                .to(State.POURING)
                .row("scrap")
                .from(State.POURING)
                .on(Coin.class)
                .to(State.SCRAPPED)
                .build();
        var running = SpringMachine.start(machine, 0);

        assertThatThrownBy(() -> running.send(new Coin(0))).isInstanceOf(ArithmeticException.class);
        assertThat(running.state()).isEqualTo(State.IDLE);
        assertThat(running.send(new Coin(1)).state()).isEqualTo(State.PAID);
    }

    @Test
    void aListenersExceptionReachesTheCallerAndLosesNoEffect() {
        paid.onEffect(effect -> {
            throw new IllegalArgumentException("no " + effect);
        });

        assertThatThrownBy(() -> paid.send(Button.POUR)).hasMessage("no cup");
        assertThat(effects).containsExactly("cup", "drink");
        assertThat(paid.state()).isEqualTo(State.POURING);
    }

    @Test
    void effectsStayInOrderWhenAListenerSendsAnEvent() {
        paid.onEffect(effect -> {
            if (effect.equals("cup")) {
                paid.send(new Coin(1));
            }
        });

        paid.send(Button.POUR);

        assertThat(effects).containsExactly("cup", "drink", "coins");
    }

    @Test
    void anUnknownStoredStateIsAnError() {
        assertThat(SpringMachine.restore(vending, "POURING", 0).state()).isEqualTo(State.POURING);
        assertThatThrownBy(() -> SpringMachine.restore(vending, "BREWING", 0))
                .hasMessageContaining("no state 'BREWING'");
    }

    @Test
    void springsListenersSeeEachRow() {
        List<String> rows = new ArrayList<>();
        paid.stateMachine().addStateListener(new StateMachineListenerAdapter<>() {
            @Override
            public void transitionEnded(Transition<State, String> transition) {
                rows.add(transition.getName());
            }
        });

        paid.send(new Coin(1));
        paid.send(Button.POUR);

        assertThat(rows).containsExactly("pay", "pour");
    }

    @Test
    void springsPersisterCarriesStateAndFactsToAnotherInstance() throws Exception {
        Map<String, StateMachineContext<State, String>> store = new HashMap<>();
        var persister = new DefaultStateMachinePersister<>(new StateMachinePersist<State, String, String>() {
            @Override
            public void write(StateMachineContext<State, String> context, String key) {
                store.put(key, context);
            }

            @Override
            public StateMachineContext<State, String> read(String key) {
                return store.get(key);
            }
        });
        paid.send(Button.POUR);
        persister.persist(paid.stateMachine(), "lobby");
        var other = SpringMachine.start(vending, 0);

        persister.restore(other.stateMachine(), "lobby");

        assertThat(other.send(Button.POURED)).isEqualTo(vending.step(State.POURING, 1, Button.POURED));
        persister.restore(other.stateMachine(), "never stored");
        assertThatThrownBy(() -> other.send(new Coin(1))).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aRowsNameSentStraightToSpringBypassesNoGuard() {
        paid.stateMachine()
                .sendEvent(Mono.just(MessageBuilder.withPayload("pour").build()))
                .blockLast();

        assertThat(paid.state()).isEqualTo(State.PAID);
    }

    @Test
    void aVetoedTransitionIsAnErrorAndHasNoEffects() {
        paid.stateMachine()
                .getStateMachineAccessor()
                .withRegion()
                .addStateMachineInterceptor(new StateMachineInterceptorAdapter<>() {
                    @Override
                    public StateContext<State, String> preTransition(StateContext<State, String> context) {
                        return null;
                    }
                });

        assertThatThrownBy(() -> paid.send(Button.POUR)).hasMessageContaining("didn't follow row 'pour'");
        assertThat(paid.facts()).isEqualTo(4);
        assertThat(effects).isEmpty();
    }

    @Test
    void aClosedMachineTakesNoEvent() {
        paid.close();

        assertThatThrownBy(() -> paid.send(Button.POUR)).isInstanceOf(IllegalStateException.class);
        assertThat(effects).isEmpty();
    }
}
