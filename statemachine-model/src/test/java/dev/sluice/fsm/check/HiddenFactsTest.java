package dev.sluice.fsm.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Result.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenFactsTest {
    private static final String KEY = "the key hides nothing";

    private enum State {
        SHUT,
        LIT,
        OPEN
    }

    /** Lighting the hall starts the knocks again. The world is a serial number, and nothing reads the bells. */
    private record Facts(int knocks, int bells) {}

    private static Machine<State, Facts, String, String> door(IntPredicate opens) {
        return Machine.<State, Facts, String, String>builder("door", State.SHUT)
                .finalStates(State.OPEN)
                .row("ring")
                .from(State.SHUT, State.LIT)
                .on("ring")
                .stay()
                .update((facts, event) -> new Facts(facts.knocks(), facts.bells() + 1))
                .emit(Emit.onFacts("bell", facts -> "bell " + facts.bells()))
                .row("light")
                .from(State.SHUT)
                .on("switch")
                .to(State.LIT)
                .update((facts, event) -> new Facts(0, facts.bells()))
                .row("darken")
                .from(State.LIT)
                .on("switch")
                .to(State.SHUT)
                .row("knock")
                .from(State.SHUT)
                .on("knock")
                .stay()
                .update((facts, event) -> new Facts(facts.knocks() + 1, facts.bells()))
                .row("open")
                .from(State.SHUT)
                .on("push")
                .when(Guard.onFacts("enough knocks", facts -> opens.test(facts.knocks())))
                .to(State.OPEN)
                .build();
    }

    private record Visitor(List<String> deeds, Function<Situation<State, Facts, Integer>, Object> keys)
            implements Environment<State, Facts, String, String, Integer> {
        @Override
        public Integer initialWorld() {
            return 0;
        }

        @Override
        public List<Action<String, Integer>> actions(Situation<State, Facts, Integer> now) {
            List<Action<String, Integer>> actions = new ArrayList<>();
            int serial = now.world() + 1;
            deeds.forEach(deed -> actions.add(Action.sending("visitor", deed + " #" + serial, deed, serial)));
            if (serial % 3 == 0) {
                actions.add(Action.sending("visitor", "mutters", "mutter", now.world()));
            }
            return actions;
        }

        @Override
        public Object key(Situation<State, Facts, Integer> now) {
            return keys.apply(now);
        }
    }

    private static Checker<State, Facts, String, String, Integer> checker(
            IntPredicate opens, Function<Situation<State, Facts, Integer>, Object> key) {
        return Checker.of(door(opens), new Facts(0, 0), new Visitor(List.of("ring", "switch", "knock", "push"), key));
    }

    private static Trace counterexample(Report report, String property) {
        return report.result(property).counterexample().orElseThrow(() -> new AssertionError(report));
    }

    @Test
    void aFactThatOnlyAPropertyReadsIsNotHidden() {
        Report report = checker(knocks -> true, Situation::state)
                .always("few knocks", now -> now.facts().knocks() < 2)
                .run();

        assertThat(counterexample(report, "few knocks").rows()).containsExactly("knock", "knock");
        assertThat(report.result(KEY)).hasToString("""
                FAILS    the key hides nothing
                         A and B share a key, but differ.
                         A is Situation[state=SHUT, facts=Facts[knocks=0, bells=0], world=0]
                           at the start
                         B is Situation[state=SHUT, facts=Facts[knocks=2, bells=0], world=2]
                           1. visitor: knock #1 => 'knock'
                           2. visitor: knock #2 => 'knock'
                         Only in B: 'few knocks' is broken""");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 25, 200})
    void aCounterThatOnlyAGuardReadsIsNotHidden(int needed) {
        Report report = checker(knocks -> knocks == needed, Situation::state)
                .always("stays shut", now -> now.state() != State.OPEN)
                .everyStep("never opens", step -> step.after().state() != State.OPEN)
                .run();

        assertThat(report.result(KEY)).asString().startsWith("FAILS").contains("Only in B: visitor: push", "'open'");
        assertThat(counterexample(report, "stays shut").rows()).endsWith("open");
        assertThat(counterexample(report, "never opens").length()).isGreaterThan(needed);
    }

    @Test
    void onceTheKeyHidesSomethingOnlyARealTraceDecidesAProperty() {
        Report report = checker(knocks -> knocks > 1, Situation::state)
                .always("unbroken", now -> true)
                .sometimes("unmet", now -> false)
                .sometimes("opens", now -> now.state() == State.OPEN)
                .covers(
                        "every state",
                        List.of(State.values()),
                        step -> step.after().state())
                .everyRowFires()
                .noDeadEnds()
                .run();

        assertThat(report).asString().contains("the key HIDES something");
        assertThat(report.results())
                .filteredOn(result -> result.outcome() != Outcome.UNKNOWN)
                .extracting(result -> result.outcome() + " " + result.property())
                .containsExactly("HOLDS opens", "HOLDS every state", "HOLDS every row fires", "FAILS " + KEY);
    }

    @Test
    void aDeadEndOrACycleThatOnlyTheKeyMakesIsNoCounterexample() {
        var knocking = new Visitor(List.of("knock", "push"), Situation::state);

        Report report = Checker.of(door(knocks -> knocks > 1), new Facts(0, 0), knocking)
                .noDeadEnds()
                .noCycle("one first knock", step -> true, step -> step.before().world() == 0)
                .noCycle("few knocks", step -> true, step -> step.rows().contains("knock"))
                .run();

        assertThat(report.result("no dead ends").outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(report.result("one first knock").outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(counterexample(report, "few knocks").loops())
                .as("a real cycle")
                .isTrue();
    }

    @Test
    void whatOnlyACyclesPredicatesReadIsNotHidden() {
        var checker = checker(knocks -> true, Situation::state);

        assertThat(checker.noCycle(
                                "cheap",
                                step -> true,
                                step -> step.before().facts().bells() > 2)
                        .run()
                        .result(KEY))
                .asString()
                .contains("Only in B: 'cheap' forbids a cycle through");
        assertThat(checker.settles("rests", step -> false, now -> now.facts().bells() < 2)
                        .run()
                        .result("rests")
                        .counterexample()
                        .orElseThrow()
                        .rows())
                .containsExactly("ring", "ring");
    }

    @Test
    void aHiddenExceptionIsACounterexample() {
        Report report =
                checker(knocks -> 1 / (knocks - 3) > 5, Situation::state).run();

        assertThat(counterexample(report, "no step throws")).asString().contains("4. visitor: push #4 => threw");
        assertThat(report.result(KEY).outcome()).isEqualTo(Outcome.FAILS);
    }

    @Test
    void serialNumbersInLabelsAndEffectsAndExtraRefusalsAreNoAlarm() {
        Report report = checker(
                        knocks -> knocks >= 25,
                        now -> List.of(now.state(), Math.min(now.facts().knocks(), 25)))
                .everyRowFires()
                .noDeadEnds()
                .run();

        report.assertPassed();
        assertThat(report.result(KEY)).asString().contains("in 5,000 samples, which is no proof");
    }

    @Test
    void aKeyThatIsWholeInSomeSituationsOnlyIsTestedToo() {
        Report report = checker(knocks -> knocks > 3, now -> now.world() < 2 ? now : now.state())
                .run();

        assertThat(report.result(KEY).outcome()).isEqualTo(Outcome.FAILS);
    }

    @Test
    void theKeyCanBeTestedAloneWithMoreOrLessEffortAndTheSameResultEachTime() {
        var checker = checker(knocks -> knocks == 2000, Situation::state)
                .always("stays shut", now -> now.state() != State.OPEN)
                .always("unbroken", now -> true);

        checker.checkKey().assertPassed();
        Report thorough = checker.keySamples(100_000).checkKey();

        assertThat(thorough.results()).extracting(Result::property).containsExactly("stays shut", KEY);
        assertThat(thorough).hasToString(checker.keySamples(100_000).checkKey().toString());
        assertThatThrownBy(() -> checker.keySamples(0)).hasMessageContaining("at least 1");
    }
}
