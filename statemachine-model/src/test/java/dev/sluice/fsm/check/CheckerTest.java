package dev.sluice.fsm.check;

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
import dev.sluice.fsm.check.Result.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckerTest {
    private final Machine<State, Integer, Input, String> vending = Vending.machine();

    private static Checker<State, Integer, Input, String, ?> checker(
            Machine<State, Integer, Input, String> machine, List<Input> inputs) {
        return Checker.of(machine, 0, Environment.of(inputs));
    }

    private static Trace counterexample(Report report, String property) {
        assertThat(report.passed()).isFalse();
        return report.result(property).counterexample().orElseThrow();
    }

    @Test
    void aSoundMachinePassesAndEverySituationIsCountedOnce() {
        Report report = checker(vending, Vending.inputs())
                .always("no debt", now -> now.facts() >= 0)
                .sometimes("pours", now -> now.state() == State.POURING)
                .everyRowFires()
                .noDeadEnds()
                .run();

        report.assertPassed();
        // Idle, scrapped, paid with 0 to 5 and pouring with 0 to 2.
        assertThat(report.states()).isEqualTo(11);
        assertThat(report)
                .asString()
                .startsWith("vending: 11 states and 66 steps searched\n")
                .contains("holds    no debt");
    }

    @Test
    void aBrokenInvariantGivesTheShortestTrace() {
        Report report = checker(vending, Vending.inputs())
                .always("never pours", now -> now.state() != State.POURING)
                .run();

        assertThat(counterexample(report, "never pours")).hasToString("""
                1. environment: Coin[value=1] => 'pay' to PAID
                2. environment: Coin[value=2] => 'pay'
                3. environment: POUR => 'pour' to POURING / cup, drink
                """);
        assertThatThrownBy(report::assertPassed)
                .hasMessageContainingAll("FAILS    never pours", "3. environment: POUR");
    }

    @Test
    void theStartItselfIsChecked() {
        Report report = checker(vending, Vending.inputs())
                .always("has credit", now -> now.facts() > 0)
                .run();

        assertThat(counterexample(report, "has credit").length()).isZero();
    }

    @Test
    void aStepBackToAKnownSituationIsCheckedToo() {
        Report report = checker(vending, Vending.inputs())
                .everyStep("keeps coins", step -> !step.effects().contains("coins"))
                .run();

        assertThat(counterexample(report, "keeps coins").rows()).containsExactly("pay", "refund");
    }

    @Test
    void whatNeverHappensIsNamed() {
        Report report = checker(vending, List.of(new Coin(2), Button.REFUND))
                .sometimes("odd credit", now -> now.facts() % 2 == 1)
                .covers("every state", vending.states(), step -> step.after().state())
                .everyRowFires()
                .run();

        assertThat(report.result("odd credit").outcome()).isEqualTo(Outcome.FAILS);
        assertThat(report.result("every state")).asString().contains("never seen: POURING; SCRAPPED");
        assertThat(report.result("every row fires").outcome()).isEqualTo(Outcome.FAILS);
        assertThat(report.unfiredRows()).containsExactly("pour", "poured", "scrap", "return coin");
    }

    @Test
    void aStateThatOnlyLoopsOnItselfIsADeadEnd() {
        Report report =
                checker(vending, List.of(new Coin(3), Button.POUR)).noDeadEnds().run();

        assertThat(counterexample(report, "no dead ends").rows()).containsExactly("pay", "pour");
    }

    @Test
    void aSearchCutOffAtItsBoundIsNoPassButKeepsWhatItFound() {
        Report report = checker(vending.withoutGuard("coin fits"), Vending.inputs())
                .always("no debt", now -> now.facts() >= 0)
                .always("small credit", now -> now.facts() < 6)
                .sometimes("rich", now -> now.facts() > 1000)
                .noDeadEnds()
                .maxStates(50)
                .run();

        assertThat(report.complete()).isFalse();
        assertThat(report.results())
                .extracting(Result::outcome)
                .containsExactly(Outcome.UNKNOWN, Outcome.UNKNOWN, Outcome.FAILS, Outcome.UNKNOWN, Outcome.UNKNOWN);
        assertThat(report).asString().contains("CUT OFF");
        assertThat(checker(vending, Vending.inputs()).maxStates(10).run().passed())
                .isFalse();
        assertThat(checker(vending, Vending.inputs()).maxStates(11).run().passed())
                .isTrue();
    }

    @Test
    void aGuardThatThrowsIsACounterexample() {
        List<Input> inputs = List.of(new Coin(1));
        var machine = Vending.builder()
                .row("pay")
                .from(State.IDLE)
                .on(Coin.class)
                .to(State.PAID)
                .row("pour")
                .from(State.PAID)
                .on(Coin.class)
                .when(Guard.onFacts("divides", credit -> 1 / credit > 0))
                .to(State.POURING)
                .row("scrap")
                .from(State.POURING)
                .on(Coin.class)
                .to(State.SCRAPPED)
                .build();

        assertThat(counterexample(checker(machine, inputs).run(), "no step throws"))
                .asString()
                .contains("2. environment: Coin[value=1] => threw java.lang.ArithmeticException");
    }

    @Test
    void aCostlyCycleIsFoundOnlyAmongTheStepsNamed() {
        Report report = Checker.of(vending, 0, new Shop(true))
                .noCycle("any drinks", step -> true, step -> step.effects().contains("drink"))
                .noCycle(
                        "free drinks",
                        step -> !step.action().actor().equals("customer"),
                        step -> step.effects().contains("drink"))
                .run();

        assertThat(report.result("free drinks").outcome()).isEqualTo(Outcome.HOLDS);
        assertThat(counterexample(report, "any drinks").toMermaid()).isEqualTo("""
                sequenceDiagram
                    participant a0 as customer
                    participant a1 as button
                    participant a2 as pump
                    participant m as vending
                    a0->>m: pays
                    Note over m: 'pay' to PAID
                    loop for ever
                        a1->>m: sticks
                        Note over m: 'pour' to POURING<br>cup<br>drink
                        a2->>m: ends
                        Note over m: 'poured' to PAID
                        a0->>m: pays
                        Note over m: 'pay'
                    end
                """);
    }

    @Test
    void settlingFailsOnTheWrongRestAndOnEndlessMotion() {
        assertThat(settling(vending, new Shop(true)).passed()).isTrue();

        Trace stuck = counterexample(settling(vending, new Shop(false)), "settles");
        assertThat(stuck.loops()).isFalse();
        assertThat(stuck).asString().endsWith("3. pump: fails\n");

        var swinging = checker(vending, List.of(new Coin(1), Button.REFUND))
                .settles("settles", step -> true, now -> true)
                .run();
        assertThat(counterexample(swinging, "settles").loops()).isTrue();
    }

    @Test
    void aStepThatChangesNothingButHasAnEffectIsNotRest() {
        Report report = checker(vending, List.of(Button.SCRAP, new Coin(9)))
                .settles("settles", step -> true, now -> true)
                .run();

        assertThat(counterexample(report, "settles"))
                .asString()
                .contains("for ever:\n2. environment: Coin[value=9] => 'return coin'");
    }

    @Test
    void twoPropertiesCannotShareAName() {
        assertThatThrownBy(() -> checker(vending, Vending.inputs()).noDeadEnds().noDeadEnds())
                .hasMessageContaining("two properties");
    }

    private static Report settling(Machine<State, Integer, Input, String> machine, Shop shop) {
        return Checker.of(machine, 0, shop)
                .settles("settles", step -> step.action().label().equals("ends"), now -> now.state() != State.POURING)
                .run();
    }

    /** {@code served} grows for ever, so the search ends only because the key leaves it out. */
    private record Pump(boolean running, int served) {}

    private record Shop(boolean reliable) implements Environment<State, Integer, Input, String, Pump> {
        @Override
        public Pump initialWorld() {
            return new Pump(false, 0);
        }

        @Override
        public List<Action<Input, Pump>> actions(Situation<State, Integer, Pump> now) {
            Pump stopped = new Pump(false, now.world().served() + 1);
            List<Action<Input, Pump>> actions = new ArrayList<>();
            actions.add(Action.sending("customer", "pays", new Coin(3), now.world()));
            actions.add(Action.sending("button", "sticks", Button.POUR, now.world()));
            if (now.world().running()) {
                actions.add(Action.sending("pump", "ends", Button.POURED, stopped));
            }
            if (now.world().running() && !reliable) {
                actions.add(Action.unseen("pump", "fails", stopped));
            }
            return actions;
        }

        @Override
        public Pump react(Pump pump, Decision.Taken<State, Integer, String> taken) {
            return new Pump(pump.running() || taken.effects().contains("drink"), pump.served());
        }

        @Override
        public Object key(Situation<State, Integer, Pump> now) {
            return List.of(now.state(), now.facts(), now.world().running());
        }
    }
}
