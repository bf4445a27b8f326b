package dev.sluice.fsm.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Timer;
import dev.sluice.fsm.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimersCheckTest {
    private enum State {
        OPEN,
        REMINDED,
        EXPIRED
    }

    private static MachineBuilder<State, Waits, String, String> builder() {
        return Machine.<State, Waits, String, String>builder("offer", State.OPEN)
                .waitsIn(waits -> waits, (old, waits) -> waits)
                .finalStates(State.REMINDED, State.EXPIRED);
    }

    private static Timer<Waits> after(String name, int hours) {
        return Timer.of(name, Duration.ofHours(hours));
    }

    private static Timer<Waits> at(String name, int hour) {
        return Timer.until(name, waits -> Instant.EPOCH.plus(Duration.ofHours(hour)));
    }

    /** Both timers start on entry, and a nudge starts the reminder again. Whichever fires first ends the machine. */
    private static Machine<State, Waits, String, String> race(Timer<Waits> remind, Timer<Waits> expire) {
        return builder()
                .onEntry(State.OPEN)
                .start(expire)
                .start(remind)
                .row("nudge")
                .from(State.OPEN)
                .on("nudge")
                .stay()
                .start(remind)
                .row("remind")
                .from(State.OPEN)
                .after(remind)
                .to(State.REMINDED)
                .row("expire")
                .from(State.OPEN)
                .after(expire)
                .to(State.EXPIRED)
                .build();
    }

    private static Checker<State, Waits, String, String, ?> checker(
            Machine<State, Waits, String, String> machine, String... events) {
        return Checker.of(machine, Waits.NONE, Environment.of(List.of(events)));
    }

    @Test
    void ofTimersThatStartTogetherTheShorterFiresFirst() {
        assertThat(checker(race(after("soon", 1), after("late", 24))).run().unfiredRows())
                .containsExactly("nudge", "expire");
        assertThat(checker(race(after("late", 24), after("soon", 1))).run().unfiredRows())
                .containsExactly("nudge", "remind");
    }

    @Test
    void aShorterTimerThatStartedLaterMayFireFirstOrLast() {
        Report report = checker(race(after("soon", 1), after("late", 24)), "nudge")
                .everyStep(
                        "never expires first", step -> !step.timer().orElse("").equals("late"))
                .everyStep(
                        "the oldest timer fires",
                        step -> step.before().facts().timers().size() < 2
                                || step.kind() != Step.Kind.TIMER
                                || step.before()
                                        .facts()
                                        .timers()
                                        .get(0)
                                        .timer()
                                        .equals(step.timer().orElseThrow()))
                .run();

        assertThat(report.result("never expires first").counterexample().orElseThrow())
                .hasToString("""
                1. host: starts the machine => '(start)'
                2. environment: nudge => 'nudge'
                3. clock: late is due => 'expire' to EXPIRED
                """);
        assertThat(report.result("the oldest timer fires")
                        .counterexample()
                        .orElseThrow()
                        .rows())
                .containsExactly("nudge", "remind");
    }

    @Test
    void absoluteTimersFireByTheirDeadlinesWheneverTheyStarted() {
        assertThat(checker(race(at("soon", 1), at("late", 24)), "nudge").run().unfiredRows())
                .containsExactly("expire");
    }

    @Test
    void anAbsoluteAndARelativeTimerFireInEitherOrder() {
        assertThat(checker(race(after("soon", 1), at("late", 24))).run().unfiredRows())
                .containsExactly("nudge");
        assertThat(checker(race(at("soon", 1), after("late", 24))).run().unfiredRows())
                .containsExactly("nudge");
    }

    @Test
    void aTimerThatLapsesIsNoRowAndMayLeaveADeadEnd() {
        var machine = builder()
                .row("remind")
                .from(State.OPEN)
                .after(Duration.ofHours(1))
                .when(Guard.onFacts("wanted", waits -> false))
                .to(State.REMINDED)
                .row("expire")
                .from(State.OPEN)
                .on("never sent")
                .to(State.EXPIRED)
                .build();

        Report report = checker(machine).noDeadEnds().run();

        Trace trace = report.result("no dead ends").counterexample().orElseThrow();
        assertThat(trace).asString().endsWith("2. clock: remind is due => '(remind lapsed)'\n");
        assertThat(trace.rows()).isEmpty();
        assertThat(report.unfiredRows()).containsExactly("remind", "expire");
    }

    @Test
    void anOwnKeyNeedNotRememberTheTimersAndTheEnvironmentMayKeepTheTime() {
        var nudging = new Environment<State, Waits, String, String, Integer>() {
            @Override
            public Integer initialWorld() {
                return 100;
            }

            @Override
            public List<Action<String, Integer>> actions(Situation<State, Waits, Integer> now) {
                return List.of(Action.sending("seller", "nudges", "nudge", now.world()));
            }

            @Override
            public Instant now(Integer hour) {
                return Instant.EPOCH.plus(Duration.ofHours(hour));
            }

            @Override
            public Object key(Situation<State, Waits, Integer> now) {
                return now.state();
            }
        };
        var machine = race(after("soon", 1), after("late", 24));

        Checker.of(machine, Waits.NONE, nudging)
                .always(
                        "counts from the world's time",
                        now -> machine.wakeAt(now.facts()).stream().allMatch(nudging.now(101)::equals))
                .everyRowFires()
                .run()
                .assertPassed();
    }
}
