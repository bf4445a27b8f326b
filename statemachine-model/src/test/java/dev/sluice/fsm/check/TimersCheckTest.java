package dev.sluice.fsm.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Timer;
import dev.sluice.fsm.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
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

    /** Its world is the hour, which it can move on without end. Its key is only the state. */
    private static class Hours implements Environment<State, Waits, String, String, Integer> {
        @Override
        public Integer initialWorld() {
            return 100;
        }

        @Override
        public List<Action<String, Integer>> actions(Situation<State, Waits, Integer> now) {
            return List.of(
                    Action.unseen("clock", "strikes", now.world() + 1),
                    Action.sending("seller", "nudges", "nudge", now.world()));
        }

        @Override
        public Instant now(Integer hour) {
            return Instant.EPOCH.plus(Duration.ofHours(hour));
        }

        @Override
        public Object key(Situation<State, Waits, Integer> now) {
            return now.state();
        }
    }

    @Test
    void withAClockATimerFiresExactlyWhenItIsDue() {
        var machine = race(after("soon", 2), after("late", 5));
        Hours hours = new Hours();

        Checker.of(machine, Waits.NONE, hours)
                .everyStep(
                        "fires when due, and only then",
                        step -> step.timer().isPresent()
                                == machine.wakeAt(step.before().facts())
                                        .equals(Optional.of(
                                                hours.now(step.before().world()))))
                .everyRowFires()
                .run()
                .assertPassed();
    }

    // spotless:off
    @Test
    void withNoClockARowThatReadsTheTimeIsNoPassUnlessTheTimeIsIgnored() {
        var machine = builder()
                .row("expire").from(State.OPEN).after(Duration.ofHours(1))
                        .when(Guard.of("late in the day", (waits, tick) -> tick.at().isAfter(Instant.EPOCH))).to(State.EXPIRED)
                .row("remind").from(State.OPEN).after(Duration.ofHours(1)).to(State.REMINDED)
                .build();
        var blind = checker(machine).always("never expires", now -> now.state() != State.EXPIRED);

        assertThat(blind.run().result("no step throws").counterexample().orElseThrow()).asString().contains("reads the time");
        assertThat(blind.ignoringTime().run().passed()).isTrue();
        assertThat(Checker.of(machine, Waits.NONE, new Hours()).run().unfiredRows()).containsExactly("remind");
    }

    @Test
    void timersThatEventlessRowsStartCountAsStartingTogether() {
        var soon = after("soon", 1);
        var machine = builder()
                .row("expire").from(State.OPEN).after(Duration.ofHours(24)).to(State.EXPIRED)
                .row("arm").from(State.OPEN).eventless().when(Guard.onFacts("unarmed", waits -> !waits.has(soon))).stay().start(soon)
                .row("remind").from(State.OPEN).after(soon).to(State.REMINDED)
                .build();

        assertThat(checker(machine).run().unfiredRows()).containsExactly("expire");
    }

    @Test
    void noEventOvertakesATimerThatIsDueAtOnce() {
        assertThat(checker(race(after("soon", 0), after("late", 24)), "nudge").run().unfiredRows())
                .containsExactly("nudge", "expire");
    }

    @Test
    void aTimeOutThatEachPollStartsAgainEndsNothing() {
        var poll = after("poll", 1);
        var limit = after("limit", 24);
        var machine = builder()
                .onEntry(State.OPEN).start(poll).start(limit)
                .row("poll").from(State.OPEN).after(poll).stay().start(limit).start(poll).emit(Emit.of("poll"))
                .row("remind").from(State.OPEN).on("remind").to(State.REMINDED)
                .row("expire").from(State.OPEN).after(limit).to(State.EXPIRED)
                .build();

        assertThat(checker(machine).settles("ends", step -> true, now -> true).run().result("ends").outcome())
                .isEqualTo(Result.Outcome.FAILS);
    }

    private static Result polling(String... events) {
        var poll = after("poll", 1);
        var limit = after("limit", 24);
        var machine = builder()
                .onEntry(State.OPEN).start(poll).start(limit)
                .row("poll").from(State.OPEN).after(poll).stay().start(poll).emit(Emit.of("poll"))
                .row("extend").from(State.OPEN).on("extend").stay().start(limit)
                .row("remind").from(State.OPEN).on("remind").to(State.REMINDED)
                .row("expire").from(State.OPEN).after(limit).to(State.EXPIRED)
                .build();
        return checker(machine, events)
                .noCycle("polling ends", step -> true, step -> !step.effects().isEmpty())
                .run()
                .result("polling ends");
    }
    // spotless:on

    @Test
    void pollingEndsUnderATimeOutUnlessThatCanBeStartedAgain() {
        assertThat(polling().outcome()).isEqualTo(Result.Outcome.HOLDS);
        assertThat(polling("extend").outcome()).isEqualTo(Result.Outcome.FAILS);
    }

    @Test
    void aCoarserKeyForTheTimeLeftMakesTheSearchSmaller() {
        var machine = race(after("soon", 20), after("late", 50));
        Hours roughly = new Hours() {
            @Override
            public Object timeKey(Duration left) {
                return left.compareTo(Duration.ZERO) > 0;
            }
        };

        assertThat(Checker.of(machine, Waits.NONE, roughly).run().states())
                .isLessThan(Checker.of(machine, Waits.NONE, new Hours()).run().states());
    }
}
