package dev.sluice.fsm.spring;

import static dev.sluice.fsm.Courier.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Courier;
import dev.sluice.fsm.Courier.Facts;
import dev.sluice.fsm.Courier.Routed;
import dev.sluice.fsm.Courier.State;
import dev.sluice.fsm.Snapshot;
import dev.sluice.fsm.run.Instance;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.statemachine.StateContext;
import org.springframework.statemachine.StateMachineContext;
import org.springframework.statemachine.StateMachinePersist;
import org.springframework.statemachine.listener.StateMachineListenerAdapter;
import org.springframework.statemachine.persist.DefaultStateMachinePersister;
import org.springframework.statemachine.support.StateMachineInterceptorAdapter;
import org.springframework.statemachine.transition.Transition;

/** A machine with nesting, entries, eventless rows, requests and timers, under Spring. */
class SpringChartTest {
    private volatile Instant now = NOON;
    private final List<String> effects = new ArrayList<>();
    private final SpringMachine<State, Facts, Object, String> courier =
            SpringMachine.start(Courier.MACHINE, Facts.NONE, () -> now).onEffect(effects::add);

    @Test
    void theStartsEffectsReachTheFirstListener() {
        assertThat(effects).containsExactly("rest");
    }

    @Test
    void springsListenersSeeEventlessRowsAndTimers() {
        List<String> rows = new ArrayList<>();
        courier.stateMachine().addStateListener(new StateMachineListenerAdapter<>() {
            @Override
            public void transitionEnded(Transition<State, String> transition) {
                rows.add(transition.getName());
            }
        });

        courier.send("go");
        assertThat(courier.isIn(State.OUT)).isTrue();
        now = NOON.plusSeconds(3600);
        courier.wake();

        assertThat(rows).containsExactly("go", "sorted", "ask again", "give up");
        assertThat(courier.stateMachine().getState().getId()).isEqualTo(State.HOME);
    }

    @Test
    void aVetoOfALaterHopUndoesTheWholeDecision() {
        courier.stateMachine()
                .getStateMachineAccessor()
                .withRegion()
                .addStateMachineInterceptor(new StateMachineInterceptorAdapter<>() {
                    @Override
                    public StateContext<State, String> preTransition(StateContext<State, String> context) {
                        return "sorted".equals(context.getEvent()) && now.equals(NOON) ? null : context;
                    }
                });

        assertThatThrownBy(() -> courier.send("go")).hasMessageContaining("didn't follow row 'sorted'");
        assertThat(courier.snapshot()).isEqualTo(new Snapshot<>(State.HOME, Facts.NONE));
        assertThat(effects).containsExactly("rest");
        now = NOON.plusSeconds(1);
        assertThat(courier.send("go").state()).isEqualTo(State.LOADING);
    }

    @Test
    void aRestoredDeadlineFiresOnTheScheduler() throws Exception {
        courier.send("go");
        var first = new CompletableFuture<String>();
        var scheduler = Executors.newSingleThreadScheduledExecutor();
        try (var restored =
                SpringMachine.restore(Courier.MACHINE, "LOADING", courier.facts(), () -> NOON.plusSeconds(60))) {
            restored.onEffect(first::complete).wakeOn(scheduler, first::completeExceptionally);

            assertThat(first.get(60, TimeUnit.SECONDS)).isEqualTo("drop #1");
        } finally {
            scheduler.shutdownNow();
        }
    }

    @Test
    void aPersisterReplacesTheStartsEffectsAndBringsItsDeadline() throws Exception {
        var stored = new AtomicReference<StateMachineContext<State, String>>();
        var persister = new DefaultStateMachinePersister<>(new StateMachinePersist<State, String, String>() {
            @Override
            public void write(StateMachineContext<State, String> context, String key) {
                stored.set(context);
            }

            @Override
            public StateMachineContext<State, String> read(String key) {
                return stored.get();
            }
        });
        courier.send("go");
        persister.persist(courier.stateMachine(), "van");
        var first = new CompletableFuture<String>();
        var scheduler = Executors.newSingleThreadScheduledExecutor();
        try (var other = SpringMachine.start(Courier.MACHINE, Facts.NONE, () -> NOON.plusSeconds(60))) {
            other.wakeOn(scheduler, first::completeExceptionally);

            persister.restore(other.stateMachine(), "van");
            other.onEffect(first::complete);

            assertThat(first.get(60, TimeUnit.SECONDS)).isEqualTo("drop #1");
        } finally {
            scheduler.shutdownNow();
        }
    }

    @Test
    void effectsThatWakeReturnedAreNotKeptForALaterListener() {
        courier.send("go");
        effects.clear();
        var other = SpringMachine.restore(Courier.MACHINE, State.LOADING, courier.facts(), () -> NOON.plusSeconds(60));

        assertThat(other.wake()).hasSize(1);
        other.onEffect(effects::add);
        assertThat(effects).isEmpty();
    }

    @Test
    void itAgreesWithAnInstanceOnARandomHistory() {
        List<String> expected = new ArrayList<>();
        var plain =
                Instance.of(Courier.MACHINE, () -> now).onEffect(expected::add).start(Facts.NONE);
        Random random = new Random(1);

        for (int i = 0; i < 2000; i++) {
            now = now.plusSeconds(List.of(0, 1, 1, 70, 2000).get(random.nextInt(5)));
            Object event = List.<Object>of(
                            "go", "arrive", new Routed(plain.facts().waits().asked()))
                    .get(random.nextInt(3));
            assertThat(courier.send(event)).isEqualTo(plain.send(event));
            assertThat(courier.snapshot()).isEqualTo(plain.snapshot());
        }

        assertThat(effects).isEqualTo(expected).hasSizeGreaterThan(500);
    }
}
