package dev.sluice.fsm.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.check.Result.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettlingCheckTest {
    private enum State {
        COLD,
        WARM,
        HOT
    }

    private static MachineBuilder<State, Integer, String, String> builder() {
        return Machine.builder("kettle", State.COLD);
    }

    /** It warms up by itself. Two rows are named "cool". */
    private final Machine<State, Integer, String, String> kettle = builder()
            .onEntry(State.COLD)
            .emit(Emit.of("light"))
            .row("warm up")
            .from(State.COLD)
            .eventless()
            .to(State.WARM)
            .row("heat")
            .from(State.WARM)
            .on("heat")
            .to(State.HOT)
            .row("cool")
            .from(State.WARM)
            .on("ice")
            .to(State.COLD)
            .row("cool")
            .from(State.HOT)
            .on("wait")
            .to(State.COLD)
            .build();

    private static Machine<State, Integer, String, String> looping(int from) {
        return builder()
                .row("count")
                .from(State.COLD)
                .on("count")
                .stay()
                .update((count, event) -> count + 1)
                .row("up")
                .from(State.COLD)
                .eventless()
                .when(Guard.onFacts("enough", count -> count >= from))
                .to(State.WARM)
                .row("on")
                .from(State.WARM)
                .eventless()
                .to(State.HOT)
                .row("down")
                .from(State.HOT)
                .eventless()
                .to(State.COLD)
                .build();
    }

    @Test
    void theStartIsAStepWhoseRowsFire() {
        Report report = Checker.of(kettle, 0, Environment.of(List.of()))
                .always("settled", now -> now.state() != State.COLD)
                .covers("warms", List.of(List.of("warm up")), step -> step.rows())
                .everyStep("dark", step -> !step.effects().contains("light"))
                .run();

        assertThat(report.result("settled").outcome()).isEqualTo(Outcome.HOLDS);
        assertThat(report.result("warms").outcome()).isEqualTo(Outcome.HOLDS);
        Trace trace = report.result("dark").counterexample().orElseThrow();
        assertThat(trace).hasToString("1. host: starts the machine => '(start)', then 'warm up' to WARM / light\n");
        assertThat(trace.rows()).containsExactly("warm up");
        assertThat(report.unfiredRows()).containsExactly("heat", "cool (in WARM)", "cool (in HOT)");
    }

    @Test
    void everyRowOfADecisionCountsAndNamesakesCountApart() {
        Report report = Checker.of(kettle, 0, Environment.of(List.of("heat", "wait")))
                .everyStep("stays hot", step -> !step.rows().equals(List.of("cool", "warm up")))
                .everyRowFires()
                .run();

        assertThat(report.result("stays hot").counterexample().orElseThrow().rows())
                .containsExactly("warm up", "heat", "cool", "warm up");
        assertThat(report.result("every row fires")).asString().endsWith("never seen: cool (in WARM)");
    }

    @Test
    void theEnvironmentReactsToTheStartOnlyIfItDidAnything() {
        var listening = new Environment<State, Integer, String, String, List<String>>() {
            @Override
            public List<String> initialWorld() {
                return List.of("nothing heard");
            }

            @Override
            public List<Action<String, List<String>>> actions(Situation<State, Integer, List<String>> now) {
                return List.of();
            }

            @Override
            public List<String> react(List<String> heard, Decision.Taken<State, Integer, String> taken) {
                return taken.effects();
            }
        };

        assertThat(Player.of(kettle, 0).against(listening).start().after().world())
                .containsExactly("light");
        assertThat(Player.of(looping(1), 0).against(listening).start().after().world())
                .containsExactly("nothing heard");
    }

    @Test
    void aMachineThatNeverSettlesIsACounterexample() {
        Report report =
                Checker.of(looping(2), 0, Environment.of(List.of("count"))).run();

        assertThat(report.result("no step throws").counterexample().orElseThrow())
                .asString()
                .contains("2. environment: count => threw", "never settles after 'count'");
    }

    @Test
    void ifTheStartNeverSettlesNothingElseHolds() {
        var checker =
                Checker.of(looping(0), 0, Environment.of(List.of("count"))).always("anything", now -> true);

        Report report = checker.run();

        assertThat(report.result("no step throws").counterexample().orElseThrow())
                .asString()
                .startsWith("1. host: starts the machine => threw")
                .contains("never settles");
        assertThat(report.result("anything").outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(checker.checkKey().passed()).isFalse();
    }
}
