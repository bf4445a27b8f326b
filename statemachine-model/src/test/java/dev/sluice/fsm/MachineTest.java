package dev.sluice.fsm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Vending.Button;
import dev.sluice.fsm.Vending.Coin;
import dev.sluice.fsm.Vending.State;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MachineTest {
    enum Switch {
        OFF,
        ON
    }

    private final Machine<State, Integer, Vending.Input, String> vending = Vending.machine();

    private static MachineBuilder<Switch, Integer, Object, String> lamp() {
        return Machine.builder("lamp", Switch.OFF);
    }

    @Test
    void aTakenRowGivesItsTargetFactsAndEffectsInOrder() {
        assertThat(vending.step(State.PAID, 4, Button.POUR))
                .isEqualTo(new Decision.Taken<>("pour", State.PAID, State.POURING, 1, List.of("cup", "drink")));
    }

    @Test
    void aRowMayStayInAFinalState() {
        assertThat(vending.step(State.SCRAPPED, 0, new Coin(1)))
                .isEqualTo(new Decision.Taken<>("return coin", State.SCRAPPED, State.SCRAPPED, 0, List.of("coins")));
    }

    @Test
    void aRefusalNamesEachCandidateAndTheFirstGuardThatStoppedIt() {
        assertThat(vending.step(State.PAID, 2, Button.POUR))
                .isEqualTo(new Decision.Refused<>(
                        State.PAID,
                        2,
                        List.of(
                                new Decision.Blocked("pour", "enough credit"),
                                new Decision.Blocked("refund", "button is REFUND"))));
    }

    @Test
    void anEventWithNoRowIsRefusedWithNoCandidates() {
        assertThat(vending.step(State.SCRAPPED, 0, Button.POUR))
                .isEqualTo(new Decision.Refused<>(State.SCRAPPED, 0, List.of()));
    }

    @Test
    void theFirstRowWhoseGuardsHoldWinsAndARowTakesSubtypesOfItsEvent() {
        var machine = lamp().row("even")
                .from(Switch.OFF)
                .on(Integer.class)
                .when(Guard.of("even", (facts, n) -> n % 2 == 0))
                .to(Switch.ON)
                .row("any number")
                .from(Switch.OFF)
                .on(Number.class)
                .stay()
                .build();

        assertThat(Stream.of(2, 3, 2L).map(event -> machine.step(Switch.OFF, 0, event)))
                .extracting("row")
                .containsExactly("even", "any number", "any number");
    }

    @Test
    void updatesApplyInOrderAndEachEffectSeesTheNotesUpToItsOwn() {
        Emit<Integer, Object, String> numbered =
                Emit.noted("numbered", (facts, event) -> facts + 1, (facts, event) -> "#" + facts);
        var machine = lamp().row("on")
                .from(Switch.OFF)
                .on(String.class)
                .to(Switch.ON)
                .emit(numbered, numbered)
                .update((facts, event) -> facts + 1)
                .update((facts, event) -> facts * 10)
                .build();

        var decision = machine.step(Switch.OFF, 1, "go");

        assertThat(decision.effects()).containsExactly("#21", "#22");
        assertThat(decision.facts()).isEqualTo(22);
    }

    @Test
    void aGuardThatThrowsReachesTheCallerUnlessAnEarlierGuardStoppedTheRow() {
        var machine = lamp().row("on")
                .from(Switch.OFF)
                .on(Integer.class)
                .when(
                        Guard.not(Guard.onFacts("locked", facts -> facts < 0)),
                        Guard.of("divides", (facts, n) -> facts % n == 0))
                .to(Switch.ON)
                .build();

        assertThatThrownBy(() -> machine.step(Switch.OFF, 1, 0)).isInstanceOf(ArithmeticException.class);
        assertThat(machine.step(Switch.OFF, -1, 0))
                .isEqualTo(new Decision.Refused<>(Switch.OFF, -1, List.of(new Decision.Blocked("on", "not locked"))));
    }

    @Test
    void theTableCanBeListedWithoutRunningIt() {
        var pour = vending.rows().get(1);

        assertThat(pour.from()).containsExactly(State.PAID);
        assertThat(pour.eventType()).isEqualTo(Button.class);
        assertThat(pour.guards()).containsExactly("button is POUR", "enough credit");
        assertThat(pour.target()).contains(State.POURING);
        assertThat(pour.effects()).containsExactly("cup", "drink");
        assertThat(vending.finalStates()).containsExactly(State.SCRAPPED);
    }

    @Test
    void aMachineIsUnchangedByLaterUseOfItsBuilder() {
        var builder = lamp();
        var row = builder.row("on").from(Switch.OFF).on(String.class).to(Switch.ON);
        var machine = builder.build();

        row.emit(Emit.of("late", (facts, event) -> "late"));
        builder.finalStates(Switch.ON)
                .row("more")
                .from(Switch.ON)
                .on(String.class)
                .stay();

        assertThat(machine.step(Switch.OFF, 0, "go").effects()).isEmpty();
        assertThat(machine.rows()).hasSize(1);
        assertThat(machine.finalStates()).isEmpty();
    }

    @Test
    void buildListsEveryFaultOfTheTable() {
        var builder = Vending.builder()
                .finalStates(State.SCRAPPED)
                .row("any")
                .from(State.IDLE)
                .on(Vending.Input.class)
                .to(State.SCRAPPED)
                .row("coin")
                .from(State.IDLE)
                .on(Coin.class)
                .to(State.PAID)
                .row("coin")
                .from(State.IDLE, State.SCRAPPED)
                .on(Coin.class)
                .to(State.IDLE);

        assertThatThrownBy(builder::build)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll(
                        "machine 'vending'",
                        "in IDLE, row 'coin' is hidden behind the unguarded 'any'",
                        "two rows are named 'coin'",
                        "row 'coin' leaves the final state SCRAPPED",
                        "no row leads from IDLE to POURING");
    }

    @Test
    void buildRejectsARowWithNoTarget() {
        var builder = lamp();
        builder.row("half").from(Switch.OFF).on(String.class);

        assertThatThrownBy(builder::build).hasMessageContaining("row 'half' needs");
    }

    @Test
    void takingAGuardAwayLeavesTheOtherGuardsAndTheOriginal() {
        var careless = vending.withoutGuard("enough credit");

        assertThat(careless.step(State.PAID, 1, Button.POUR).facts()).isEqualTo(-2);
        assertThat(careless.step(State.PAID, 1, Button.SCRAP)).isInstanceOf(Decision.Refused.class);
        assertThat(vending.step(State.PAID, 1, Button.POUR)).isInstanceOf(Decision.Refused.class);
        assertThatThrownBy(() -> vending.withoutGuard("enough")).hasMessageContaining("no guard named 'enough'");
    }

    @Test
    void takingAnOppositeAwayDropsTheRowsThatNeedItsGuard() {
        var machine = lamp().row("on")
                .from(Switch.OFF)
                .on(String.class)
                .when(Guard.onFacts("powered", facts -> true))
                .to(Switch.ON)
                .build();

        assertThat(machine.withoutGuard("not powered").step(Switch.OFF, 0, "go").state())
                .isEqualTo(Switch.OFF);
    }

    @Test
    void takingAGuardAwayDropsTheRowsThatNeedItsOpposite() {
        var machine = lamp().row("on")
                .from(Switch.OFF)
                .on(String.class)
                .when(Guard.not(Guard.onFacts("broken", facts -> false)))
                .to(Switch.ON)
                .build();

        assertThat(machine.withoutGuard("broken").step(Switch.OFF, 0, "go").state())
                .isEqualTo(Switch.OFF);
    }
}
