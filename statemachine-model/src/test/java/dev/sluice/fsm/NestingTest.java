package dev.sluice.fsm;

import static dev.sluice.fsm.NestingTest.State.DRY;
import static dev.sluice.fsm.NestingTest.State.OFF;
import static dev.sluice.fsm.NestingTest.State.RINSE;
import static dev.sluice.fsm.NestingTest.State.RUN;
import static dev.sluice.fsm.NestingTest.State.SOAP;
import static dev.sluice.fsm.NestingTest.State.WET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NestingTest {
    enum State {
        OFF,
        RUN,
        WET,
        SOAP,
        RINSE,
        DRY
    }

    private static final Group<State> LATE = Group.of("late", RINSE, DRY);
    private static final Group<State> QUIET = Group.of("quiet", OFF, WET);

    // spotless:off
    private static MachineBuilder<State, Integer, String, String> washer(State initial) {
        var washer = Machine.<State, Integer, String, String>builder("washer", initial)
                .nest(RUN, WET, DRY)
                .nest(WET, SOAP, RINSE);
        for (State state : State.values()) {
            washer.onEntry(state).emit(Emit.of("+" + state)).onExit(state).emit(Emit.of("-" + state));
        }
        washer.row("stop").from(RUN).on("stop").to(OFF)
                .row("start").from(OFF).on("start").to(RUN)
                .row("rinse").from(SOAP).on("next").to(RINSE)
                .row("dry").from(RINSE).on("next").to(DRY);
        return washer;
    }

    @ParameterizedTest
    @CsvSource({
        "RINSE, RINSE, SOAP, -RINSE row +SOAP",
        "RINSE, RINSE, RINSE, -RINSE row +RINSE",
        "RINSE, RINSE, DRY, -RINSE -WET row +DRY",
        "RINSE, RINSE, WET, -RINSE -WET row +WET +SOAP",
        "RINSE, WET, WET, -RINSE -WET row +WET +SOAP",
        "RINSE, WET, RINSE, -RINSE row +RINSE",
        "RINSE, RUN, SOAP, -RINSE -WET row +WET +SOAP",
        "RINSE, RUN, OFF, -RINSE -WET -RUN row +OFF",
        "OFF, OFF, RINSE, -OFF row +RUN +WET +RINSE"
    })
    void aRowLeavesFromTheInsideOutAndEntersFromTheOutsideIn(State at, State source, State target, String effects) {
        var machine = washer(OFF).row("test").from(source).on("test").to(target).emit(Emit.of("row")).build();

        assertThat(machine.step(at, 0, "test").effects()).containsExactly(effects.split(" "));
    }

    @Test
    void aRowThatStaysLeavesAndEntersNothing() {
        var machine = washer(OFF).row("hum").from(RUN).on("hum").stay().emit(Emit.of("row")).build();

        assertThat(machine.step(RINSE, 0, "hum")).isEqualTo(new Decision.Taken<>("hum", RINSE, RINSE, 0, List.of("row")));
    }

    @Test
    void aChildsRowComesFirstAndTheParentsIsTriedWhenItsGuardsFail() {
        var machine = washer(OFF)
                .row("finish first").from(DRY).on("stop").when(Guard.onFacts("hot", heat -> heat > 0)).stay()
                .build();

        assertThat(machine.step(DRY, 1, "stop").state()).isEqualTo(DRY);
        assertThat(machine.step(DRY, 0, "stop").state()).isEqualTo(OFF);
        assertThat(machine.rows(DRY)).extracting(Row::name).containsExactly("finish first", "stop");
    }

    @Test
    void anExitSeesTheFactsBeforeTheRowsUpdatesAndAnEntryThoseAfter() {
        Emit<Integer, Object, String> show = Emit.onFacts("show", String::valueOf);
        var machine = washer(OFF)
                .onExit(SOAP).emit(show).update((n, event) -> n + 1)
                .onEntry(DRY).emit(show).update((n, event) -> n + 3)
                .row("skip").from(SOAP).on("skip").to(DRY).update((n, event) -> n * 10).emit(show)
                .build();

        assertThat(machine.step(SOAP, 1, "skip").effects()).containsExactly("-SOAP", "2", "-WET", "20", "+DRY", "23");
    }

    @Test
    void groupsOverlapAndAreEnteredAndLeftOnlyAtTheirBorders() {
        var machine = washer(OFF)
                .onEntry(LATE).emit(Emit.of("+late")).onExit(LATE).emit(Emit.of("-late"))
                .onEntry(QUIET).emit(Emit.of("+quiet")).onExit(QUIET).emit(Emit.of("-quiet"))
                .row("restart").from(LATE).on("restart").to(RUN)
                .build();

        assertThat(machine.step(SOAP, 0, "next").effects()).containsExactly("-SOAP", "+late", "+RINSE");
        assertThat(machine.step(RINSE, 0, "next").effects()).containsExactly("-RINSE", "-WET", "-quiet", "+DRY");
        assertThat(machine.step(DRY, 0, "restart").effects())
                .containsExactly("-DRY", "-RUN", "-late", "+quiet", "+RUN", "+WET", "+SOAP");
        assertThat(machine.start(0, Instant.EPOCH).effects()).containsExactly("+quiet", "+OFF");
    }
    // spotless:on

    @Test
    void theStartEntersEveryAncestorOfTheInitialLeaf() {
        assertThat(washer(RUN).build().start(0, Instant.EPOCH))
                .isEqualTo(new Decision.Taken<>("(start)", SOAP, SOAP, 0, List.of("+RUN", "+WET", "+SOAP")));
        assertThat(washer(DRY).build().start(0, Instant.EPOCH).effects()).containsExactly("+RUN", "+DRY");
    }

    @Test
    void aParentIsNoPosition() {
        var machine = washer(OFF).build();

        assertThat(machine.states()).containsExactly(OFF, SOAP, RINSE, DRY);
        assertThatThrownBy(() -> machine.step(WET, 0, "stop"))
                .hasMessage("machine 'washer' is never in WET itself, but in one of [SOAP, RINSE]");
        assertThatThrownBy(() -> machine.snapshot("WET", 0)).hasMessageContaining("never in WET itself");
    }

    @Test
    void nestingMustBeATree() {
        assertThatThrownBy(() -> washer(OFF).nest(SOAP, RUN)).hasMessageContaining("RUN would be nested in itself");
        assertThatThrownBy(() -> washer(OFF).nest(OFF, OFF)).hasMessageContaining("OFF would be nested in itself");
        assertThatThrownBy(() -> washer(OFF).nest(OFF, DRY))
                .hasMessageContaining("DRY is nested twice: in RUN and in OFF");
        assertThatThrownBy(() -> washer(OFF).nest(RUN, OFF)).hasMessageContaining("children of RUN are declared twice");
    }

    @Test
    void aParentsRowMayNotLeaveAFinalChild() {
        assertThatThrownBy(() -> washer(OFF).finalStates(DRY).build())
                .hasMessageContaining("row 'stop' leaves the final state DRY");
    }
}
