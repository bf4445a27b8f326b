package dev.sluice.fsm;

import static dev.sluice.fsm.EventlessTest.State.EMPTY;
import static dev.sluice.fsm.EventlessTest.State.FULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventlessTest {
    enum State {
        EMPTY,
        FULL
    }

    private static final Guard<Integer, Object> SOME = Guard.onFacts("some left", n -> n > 0);

    // spotless:off
    private static MachineBuilder<State, Integer, Integer, String>.Then<Tick> tank() {
        return Machine.<State, Integer, Integer, String>builder("tank", EMPTY)
                .row("pour").from(EMPTY).on(Integer.class).stay().update(Integer::sum)
                .row("notice").from(EMPTY).eventless().when(SOME).to(FULL);
    }

    private final Machine<State, Integer, Integer, String> draining = tank()
            .row("drip").from(FULL).eventless().when(SOME).stay().update((n, tick) -> n - 1).emit(Emit.of("drip"))
            .row("dry").from(FULL).eventless().to(EMPTY)
            .build();

    @Test
    void aLoopThatNeverSettlesIsAnErrorThatNamesItsRows() {
        var machine = tank().row("forget").from(FULL).eventless().to(EMPTY).build();

        assertThatThrownBy(() -> machine.step(EMPTY, 0, 1)).hasMessage(
                "machine 'tank' never settles after 'pour': 1000 eventless rows later, it still takes 'forget', 'notice'");
    }

    @Test
    void aLoopWithNoGuardFailsTheBuild() {
        assertThatThrownBy(tank().row("spin").from(FULL).eventless().stay()::build)
                .hasMessageEndingWith("it never settles once it takes the unguarded, eventless 'spin'");
    }

    @Test
    void aRowReadsTheTimeOnlyIfItWasGivenOne() {
        var machine = tank().emit(Emit.of("stamp", (n, tick) -> tick.at().toString())).build();

        assertThat(machine.step(EMPTY, 0, 1, Instant.EPOCH).effects()).containsExactly("1970-01-01T00:00:00Z");
        assertThatThrownBy(() -> machine.step(EMPTY, 0, 1)).hasMessageContaining("step(state, facts, event, now)");
    }
    // spotless:on

    @Test
    void aStepGoesOnUntilTheMachineSettles() {
        var taken = (Decision.Taken<State, Integer, String>) draining.step(EMPTY, 0, 2);

        assertThat(taken.row()).isEqualTo("pour");
        assertThat(taken.rows()).containsExactly("pour", "notice", "drip", "drip", "dry");
        assertThat(taken.state()).isEqualTo(EMPTY);
        assertThat(taken.facts()).isZero();
        assertThat(taken.effects()).containsExactly("drip", "drip");
        assertThat(taken.hops().get(2)).isEqualTo(new Decision.Taken<>("drip", FULL, FULL, 1, List.of("drip")));
    }

    @Test
    void theStartSettlesToo() {
        assertThat(draining.start(1, Instant.EPOCH).rows()).containsExactly("(start)", "notice", "drip", "dry");
    }

    @Test
    void settlingASettledMachineSaysWhatEachRowWaitsFor() {
        assertThat(draining.settle(EMPTY, 0, Instant.EPOCH))
                .isEqualTo(new Decision.Refused<>(EMPTY, 0, List.of(new Decision.Blocked("notice", "some left"))));
        assertThat(draining.settle(FULL, 1, Instant.EPOCH).state()).isEqualTo(EMPTY);
    }
}
