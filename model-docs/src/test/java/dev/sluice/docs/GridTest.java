package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.docs.Washer.Button;
import dev.sluice.docs.Washer.Facts;
import dev.sluice.docs.Washer.State;
import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class GridTest {
    private static final Instant NOON = Instant.parse("2025-01-01T12:00:00Z");

    private final Facts started =
            Washer.MACHINE.step(State.IDLE, Washer.EMPTY, Button.START, NOON).facts();
    private final Grid<State, Facts, Object> weighing =
            Grid.of(Washer.MACHINE, NOON).line("weighing", State.WEIGHING, started);

    @Test
    void aCellShowsRepliesTimersEventlessRowsAndWhatEnteringAndLeavingDo() {
        var grid = Grid.of(Washer.MACHINE, NOON)
                .line("idle", State.IDLE, Washer.EMPTY)
                .column("a light load", facts -> List.of(Button.START))
                .thenSend(weighed(1))
                .thenWait(Duration.ofMinutes(40));

        assertThat(cell(grid))
                .containsExactly(
                        "start → WEIGHING (lock door, ask weigh)",
                        "weighed → WASHING (fill)",
                        "rinse: after 30m → RINSING (drain)",
                        "dry: after 10m → DRYING",
                        "light load: at once → DONE (unlock door)");
    }

    @Test
    void aTimerFiresOnlyOnceItIsDue() {
        var washing = weighing.withoutEffects().column("wash", weighed(5)).thenWait(Duration.ofMinutes(29));

        assertThat(cell(washing)).containsExactly("weighed → WASHING");
        assertThat(cell(washing.thenWait(Duration.ofMinutes(1)))).endsWith("rinse: after 30m → RINSING");
    }

    @Test
    void waitingForATimerFiresEarlierOnesWhichMayCancelIt() {
        assertThat(cell(weighing.column("no reply").thenWaitFor("overrun")))
                .containsExactly("overrun: after 2h → IDLE (cancel weigh, unlock door)");
        assertThat(cell(weighing.column("reply", weighed(5)).thenWaitFor("overrun")))
                .endsWith("dried: after 20m → DONE (unlock door)");
        assertThat(cell(weighing.column("not running").thenWaitFor("dry"))).containsExactly("–");
    }

    @Test
    void anOverdueTimerFiresBeforeTheFirstEvent() {
        var late = Grid.of(Washer.MACHINE, NOON.plus(Duration.ofHours(3))).line("late", State.WEIGHING, started);

        assertThat(cell(late.withoutEffects().column("stop", facts -> List.of(Button.STOP))))
                .containsExactly("overrun: after 2h → IDLE");
    }

    @Test
    void aReentryHasATargetAndARowThatStaysHasNone() {
        var grid = Grid.of(Player.MACHINE, NOON)
                .line("paused", Player.State.PAUSED, Waits.NONE)
                .column("keys", waits -> List.of("play", "back", 1));

        assertThat(cell(grid)).containsExactly("play → PLAYING (unmute)", "replay → PLAYING (unmute)", "louder");
    }

    @Test
    void aTimerThatNoRowTakesLapsesAndOneThatNeverEndsIsAnError() {
        assertThat(cell(ticking(false).thenWait(Duration.ofDays(1)))).containsExactly("(tick lapsed)");
        assertThatThrownBy(ticking(true).thenWait(Duration.ofDays(1))::toMarkdown)
                .hasMessage("machine 'clock' fires over 1000 timers in one wait of a grid, the last of them in ON");
    }

    @Test
    void mistakesAreNamed() {
        assertThatThrownBy(() -> Grid.of(Washer.MACHINE)).hasMessageContaining("Grid.of(machine, now)");
        assertThatThrownBy(() -> Grid.of(Door.machine()).column("c").thenWait(Duration.ZERO))
                .hasMessageContaining("Grid.of(machine, now)");
        assertThatThrownBy(() -> weighing.thenWaitFor("dry")).hasMessageContaining("no column");
        assertThatThrownBy(() -> weighing.column("c").thenWaitFor("spin")).hasMessageContaining("no timer 'spin'");
        assertThatThrownBy(() -> weighing.column("c").thenWait(Duration.ofSeconds(-1)))
                .hasMessageContaining("negative");
    }

    @Test
    void theEffectsNamedAreThoseThatRandomMachinesEmit() {
        int cancellations = 0;
        for (int seed = 0; seed < 200; seed++) {
            var machine = RandomMachine.of(seed);
            Random random = new Random(seed);
            Decision<RandomMachine.State, Waits, String> at = machine.start(Waits.NONE, NOON);
            for (int step = 0; step < 60; step++) {
                int number = random.nextInt(16);
                Object event = number == 15 ? new RandomMachine.Reply(at.facts().asked()) : number;
                var grid = Grid.of(machine, NOON)
                        .line("at", at.state(), at.facts())
                        .column("on", waits -> List.of(event));
                at = machine.step(at.state(), at.facts(), event, NOON);

                assertThat(cell(grid).get(0).replaceFirst("^[^(]*", ""))
                        .as("seed %d, step %d", seed, step)
                        .isEqualTo(at.effects().isEmpty() ? "" : "(" + String.join(", ", at.effects()) + ")");
                cancellations += at.effects().contains("cancel job") ? 1 : 0;
            }
        }
        assertThat(cancellations).isPositive();
    }

    private enum Clock {
        ON
    }

    private static Grid<Clock, Waits, Object> ticking(boolean wound) {
        var machine = Machine.<Clock, Waits, Object, String>builder("clock", Clock.ON)
                .waitsIn(waits -> waits, (old, waits) -> waits)
                .row("tick")
                .from(Clock.ON)
                .after(Duration.ofSeconds(1))
                .when(Guard.onFacts("wound", waits -> wound))
                .to(Clock.ON)
                .build();
        return Grid.of(machine, NOON)
                .line("on", Clock.ON, machine.start(Waits.NONE, NOON).facts())
                .column("a day");
    }

    private static Function<Facts, List<Object>> weighed(int kilos) {
        return facts ->
                List.of(new Washer.Weighed(facts.waits().number(Washer.WEIGH).orElseThrow(), kilos));
    }

    /** The lines of the only cell. */
    private static List<String> cell(Grid<?, ?, ?> grid) {
        String line = grid.toMarkdown().lines().toList().get(2);
        return List.of(
                line.substring(line.indexOf("** | ") + 5, line.length() - 2).split("<br>"));
    }
}
