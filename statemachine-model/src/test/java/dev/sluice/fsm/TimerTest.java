package dev.sluice.fsm;

import static dev.sluice.fsm.Courier.NOON;
import static dev.sluice.fsm.TimerTest.State.OFF;
import static dev.sluice.fsm.TimerTest.State.ON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimerTest {
    enum State {
        OFF,
        ON
    }

    record Facts(int level, Waits waits) {}

    private static final Facts DIM = new Facts(3, Waits.NONE);
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Timer<Facts> FADE = Timer.of("fade", facts -> Duration.ofSeconds(facts.level()));

    private final Machine<Courier.State, Courier.Facts, Object, String> courier = Courier.MACHINE;
    private final Decision<Courier.State, Courier.Facts, String> out =
            courier.step(Courier.State.HOME, Courier.Facts.NONE, "go", NOON);

    @Test
    void aTimerFiresAtItsDeadlineAndNotBefore() {
        Instant due = NOON.plus(MINUTE);

        assertThat(courier.wakeAt(out.facts())).contains(due);
        assertThat(courier.wake(out.state(), out.facts(), due.minusNanos(1))).isEmpty();
        assertThat(courier.wake(out.state(), out.facts(), due).orElseThrow().effects())
                .containsExactly("drop #1", "route #2");
    }

    @Test
    void aParentsTimerRunsOnWhileItsChildrenComeAndGoAndLeavingCancelsIt() {
        var driving = courier.step(out.state(), out.facts(), new Courier.Routed(1), NOON.plusSeconds(30));
        var arrived = courier.step(driving.state(), driving.facts(), "arrive", NOON.plusSeconds(40));

        assertThat(driving.facts().waits().timers())
                .containsExactly(new Waits.Deadline("give up", NOON.plusSeconds(3600)));
        assertThat(courier.wakeAt(arrived.facts())).isEmpty();
    }

    @Test
    void timersThatStartTogetherAreListedByDeadlineAndOthersByTheirStart() {
        var again = courier.fire(out.state(), out.facts(), "ask again", NOON);

        assertThat(out.facts().waits().timers())
                .extracting(Waits.Deadline::timer)
                .containsExactly("ask again", "give up");
        assertThat(again.facts().waits().timers())
                .extracting(Waits.Deadline::timer)
                .containsExactly("give up", "ask again");
    }

    @Test
    void aMachineWithTimersNeedsTheTime() {
        assertThatThrownBy(() -> courier.step(Courier.State.HOME, Courier.Facts.NONE, "go"))
                .hasMessage("machine 'courier' has timers, so call step(state, facts, event, now)");
        assertThatThrownBy(() -> courier.fire(Courier.State.HOME, Courier.Facts.NONE, "give up", NOON))
                .hasMessageContaining("isn't running a timer named 'give up'");
    }

    @Test
    void aStoredWaitMustBeOneThatItsStateCanHave() {
        assertThat(courier.snapshot("LOADING", out.facts())).isEqualTo(new Snapshot<>(out.state(), out.facts()));
        assertThatThrownBy(() -> courier.snapshot("DRIVING", out.facts()))
                .hasMessage("machine 'courier' has no request 'route' in DRIVING");
        var renamed = new Courier.Facts(new Waits(0, List.of(), List.of(new Waits.Deadline("old name", NOON))));
        assertThatThrownBy(() -> courier.snapshot("LOADING", renamed))
                .hasMessage("machine 'courier' has no timer 'old name' in LOADING");
    }

    // spotless:off
    private static MachineBuilder<State, Facts, String, String>.Then<String> lamp() {
        return Machine.<State, Facts, String, String>builder("lamp", OFF)
                .waitsIn(Facts::waits, (facts, waits) -> new Facts(facts.level(), waits))
                .row("on").from(OFF).on("on").to(ON);
    }

    @Test
    void aNamedTimerReadsTheFactsWhenItStartsAndMayStartItselfAgain() {
        var machine = lamp().start(FADE)
                .row("fade").from(ON).after(FADE).when(Guard.onFacts("lit", facts -> facts.level() > 2)).stay()
                        .start(FADE).update((facts, tick) -> new Facts(facts.level() - 1, facts.waits()))
                .row("out").from(ON).after(FADE).to(OFF)
                .build();
        var on = machine.step(OFF, DIM, "on", NOON);

        var faded = machine.wake(ON, on.facts(), NOON.plusSeconds(100)).orElseThrow();

        assertThat(on.facts().waits().deadline(FADE)).contains(NOON.plusSeconds(3));
        assertThat(machine.wakeAt(faded.facts())).as("a late timer doesn't fire in a burst").contains(NOON.plusSeconds(102));
        assertThat(machine.wake(ON, faded.facts(), NOON.plusSeconds(102)).orElseThrow().row()).isEqualTo("out");
    }

    @Test
    void aTimerMayRunUntilATimeInTheFacts() {
        Timer<Facts> alarm = Timer.until("alarm", facts -> Instant.ofEpochSecond(facts.level()));
        var machine = lamp().start(alarm).row("off").from(ON).after(alarm).to(OFF).build();

        assertThat(machine.wakeAt(machine.step(OFF, DIM, "on", NOON).facts())).contains(Instant.ofEpochSecond(3));
    }

    @Test
    void aTimerThatNoRowTakesLapsesAndTheMachineSettles() {
        var machine = lamp().start(FADE)
                .row("never").from(ON).after(FADE).when(Guard.onFacts("never", facts -> false)).stay()
                .row("unlit").from(ON).eventless().when(Guard.onFacts("faded", facts -> !facts.waits().has(FADE))).to(OFF)
                .build();

        var lapsed = machine.fire(ON, machine.step(OFF, DIM, "on", NOON).facts(), "fade", NOON);

        assertThat(lapsed.rows()).containsExactly("(fade lapsed)", "unlit");
        assertThat(lapsed.facts()).isEqualTo(DIM);
    }

    @Test
    void eachSourceOfARowStartsItsTimerAfreshButAGroupOnlyOnce() {
        var each = lamp().row("hum").from(OFF, ON).after(MINUTE).stay().build();
        var once = lamp().row("hum").from(Group.of("all", OFF, ON)).after(MINUTE).stay().build();
        Instant later = NOON.plusSeconds(10);

        assertThat(each.wakeAt(each.step(OFF, each.start(DIM, NOON).facts(), "on", later).facts())).contains(later.plus(MINUTE));
        assertThat(once.wakeAt(once.step(OFF, once.start(DIM, NOON).facts(), "on", later).facts())).contains(NOON.plus(MINUTE));
    }

    @Test
    void ofRowsWithOneSourceAndDelayOnlyTheFirstOpenOneIsTaken() {
        var machine = lamp()
                .row("hum").from(ON).after(MINUTE).when(Guard.onFacts("lit", facts -> facts.level() > 0)).stay()
                .row("off").from(ON).after(MINUTE).to(OFF)
                .build();
        Instant due = NOON.plus(MINUTE);

        var lit = machine.wake(ON, machine.step(OFF, DIM, "on", NOON).facts(), due).orElseThrow();
        var dark = machine.wake(ON, machine.step(OFF, new Facts(0, Waits.NONE), "on", NOON).facts(), due).orElseThrow();

        assertThat(List.of(lit.row(), dark.row())).containsExactly("hum", "off");
        assertThat(machine.wakeAt(lit.facts())).isEmpty();
    }

    @Test
    void aPartsRowSharesItsHostsTimer() {
        var machine = lamp()
                .row("hum").from(ON).after(MINUTE).when(Guard.onFacts("lit", facts -> facts.level() > 0)).stay()
                .part(part -> part.row("off").from(ON).after(MINUTE).to(OFF), Facts::level, (facts, level) -> facts)
                .build();

        assertThat(machine.step(OFF, DIM, "on", NOON).facts().waits().timers()).hasSize(1);
    }

    @Test
    void aTimersRowThatCouldNeverBeTakenFailsTheBuild() {
        assertThatThrownBy(lamp().row("beat").from(ON).after(FADE).stay().start(FADE)::build)
                .hasMessageContaining("timer 'fade' is begun only again, by row 'beat'");
        assertThatThrownBy(lamp().onEntry(OFF).start(FADE).row("fade").from(OFF, ON).after(FADE).stay()::build)
                .hasMessageContaining("in ON, row 'fade' waits for timer 'fade' outside its owners [OFF]");
    }

    @Test
    void aTimerNeedsBothAStartAndARow() {
        assertThatThrownBy(lamp().start(FADE)::build)
                .hasMessageEndingWith("row 'on' starts timer 'fade', but no row in ON comes after it");
        assertThatThrownBy(lamp().row("off").from(ON).after(FADE).to(OFF)::build)
                .hasMessageEndingWith("row 'off' waits for timer 'fade', which no row or entry starts");
        assertThatThrownBy(() -> lamp().row("off").from(ON).after(MINUTE.negated())).hasMessageContaining("negative delay");
    }
    // spotless:on

    // spotless:off
    @Test
    void eventsThatCarryTheirTimeStartTimersFromItAndMayNameTheDeadline() {
        Timer<Waits> alarm = Timer.named("alarm");
        var machine = Machine.<State, Waits, Instant, String>builder("lamp", State.OFF).waitsIn(waits -> waits, (old, waits) -> waits)
                .timedBy(event -> event)
                .row("on").from(State.OFF).on(Instant.class).to(State.ON).start(alarm, (waits, at) -> at.plusSeconds(5))
                .row("ring").from(State.ON).after(alarm).stay()
                .row("off").from(State.ON).after(MINUTE).to(State.OFF)
                .build();

        assertThat(machine.step(State.OFF, Waits.NONE, NOON).facts().timers()).containsExactlyInAnyOrder(
                new Waits.Deadline("alarm", NOON.plusSeconds(5)), new Waits.Deadline("off", NOON.plus(MINUTE)));
        assertThat(machine.step(State.OFF, Waits.NONE, NOON, Instant.EPOCH)).isEqualTo(machine.step(State.OFF, Waits.NONE, NOON));
    }

    @Test
    void aNamedTimerMustBeGivenItsDeadline() {
        Timer<Waits> alarm = Timer.named("alarm");
        var machine = Machine.<State, Waits, String, String>builder("lamp", State.OFF).waitsIn(waits -> waits, (old, waits) -> waits)
                .row("on").from(State.OFF).on("on").to(State.ON).start(alarm)
                .row("off").from(State.ON).after(alarm).to(State.OFF)
                .build();

        assertThatThrownBy(() -> machine.step(State.OFF, Waits.NONE, "on", NOON))
                .hasMessageContaining("timer 'alarm' has no deadline of its own");
    }
    // spotless:on
}
