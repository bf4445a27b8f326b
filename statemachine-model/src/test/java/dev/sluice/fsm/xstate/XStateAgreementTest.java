package dev.sluice.fsm.xstate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.fsm.xstate.Coverage.Feature;
import dev.sluice.fsm.xstate.RuledExits.Rule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs generated charts in Sluice and in XState, and compares the state, the facts, the effects, the requests and the
 * deadlines after each input. {@code -Dxstate.charts} sets how many, and {@code -Dxstate.seed} the seed of the first.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class XStateAgreementTest {
    private static final int CHARTS = Integer.parseInt(System.getProperty("xstate.charts", "1000"));
    private static final long SEED = Long.parseLong(System.getProperty("xstate.seed", "1"));
    private static final int CHARTS_FOR_OTHER_RULES = 50;

    /** What XState did in the first charts without requests, whose cancellations {@link RuledExits} can't move. */
    private final Map<Statechart, List<String>> sample = new LinkedHashMap<>();

    private final Map<Feature, Integer> chartsUsing = new EnumMap<>(Feature.class);
    private final List<Long> differingSeeds = new ArrayList<>();
    private String firstDifference = "";
    private boolean ran;

    /** Runs the charts once for all tests. A skip before all tests wouldn't be counted in Maven's report. */
    @BeforeEach
    void runTheCharts(@TempDir Path scratch) throws Exception {
        XState.require();
        if (ran) {
            return;
        }
        Iterable<Statechart> charts = () ->
                LongStream.range(SEED, SEED + CHARTS).mapToObj(Generator::chart).iterator();
        try (XState xstate = new XState(charts, scratch)) {
            for (Statechart chart : charts) {
                compare(chart, xstate.next());
            }
        }
        ran = true;
    }

    @Test
    void sluiceAndXStateAgree() {
        assertThat(differingSeeds)
                .withFailMessage("%d of %d charts differ. %s", differingSeeds.size(), CHARTS, firstDifference)
                .isEmpty();
    }

    @Test
    void eachFeatureIsUsedByOneChartInTwenty() {
        assumeManyCharts();
        assertThat(Feature.values())
                .allSatisfy(feature -> assertThat(chartsUsing.getOrDefault(feature, 0))
                        .as("charts that used %s", feature)
                        .isGreaterThanOrEqualTo(CHARTS / 20));
    }

    @ParameterizedTest
    @EnumSource(names = {"OUTERMOST_FIRST", "PARENT_LEFT_BETWEEN_CHILDREN"})
    void aWrongExitRuleFails(Rule rule) {
        assertThat(differencesUnder(rule))
                .isNotEmpty()
                .allSatisfy(
                        difference -> assertThat(difference).contains("-Dxstate.seed=", "XState: state S", "exit S"));
    }

    /** The wrong rules fail for being wrong, not for the way in which they are put in. */
    @Test
    void theRightExitRulePassesInTheirPlace() {
        assertThat(differencesUnder(Rule.INNERMOST_FIRST)).isEmpty();
    }

    private List<String> differencesUnder(Rule rule) {
        assumeManyCharts();
        assertThat(sample).hasSize(CHARTS_FOR_OTHER_RULES);
        return sample.keySet().stream()
                .flatMap(chart -> difference(run(new RuledExits<>(chart, rule)), sample.get(chart)).stream())
                .toList();
    }

    private static void assumeManyCharts() {
        assumeTrue(CHARTS >= 1000, "a short run only compares");
    }

    private void compare(Statechart chart, List<String> xstate) {
        SluiceRun<?> run = run(new SluiceChart<>(chart));
        difference(run, xstate).ifPresent(difference -> {
            if (differingSeeds.isEmpty()) {
                firstDifference = difference;
            }
            differingSeeds.add(chart.seed());
        });
        Coverage.of(run).forEach(feature -> chartsUsing.merge(feature, 1, Integer::sum));
        if (sample.size() < CHARTS_FOR_OTHER_RULES && chart.states().stream().noneMatch(Statechart.State::asks)) {
            sample.put(chart, xstate);
        }
    }

    private static SluiceRun<?> run(SluiceChart<?> declared) {
        try {
            return new SluiceRun<>(declared);
        } catch (RuntimeException failure) {
            throw new AssertionError("Sluice threw. " + describe(declared.chart), failure);
        }
    }

    private static Optional<String> difference(SluiceRun<?> run, List<String> xstate) {
        List<String> sluice = run.observations;
        assertThat(xstate).hasSameSizeAs(sluice);
        for (int i = 0; i < sluice.size(); i++) {
            if (!sluice.get(i).equals(xstate.get(i))) {
                String when = i == 0
                        ? "the start"
                        : "input " + i + ", " + run.chart.inputs().get(i - 1) + "\nBefore: " + sluice.get(i - 1);
                return Optional.of("The first difference is after %s\nXState: %s\nSluice: %s\n%s"
                        .formatted(when, xstate.get(i), sluice.get(i), describe(run.chart)));
            }
        }
        return Optional.empty();
    }

    private static String describe(Statechart chart) {
        return "The chart of -Dxstate.seed=" + chart.seed() + " " + chart;
    }
}
