package dev.sluice.runner.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.lifecycle.Step;
import dev.sluice.pipeline.Status;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {
    private static final long FIRST = Long.getLong("simulation.first", 1);
    private static final long SEEDS = Long.getLong("simulation.seeds", 100);

    private static final List<String> TRIAGE_ROWS = List.of(
            "merge the base for red CI",
            "run the checks again",
            "ask the base",
            "the change's own failure",
            "red CI",
            "base is red",
            "base is red, already reported",
            "base mended",
            "text edited",
            "edited by a stranger");
    private static final List<String> PIPELINE_ROWS =
            List.of("red CI at the cap", "reviewed older text", "edited before the PR", "edited while the PR is open");
    private static final List<String> LIFECYCLE_ROWS = List.of(
            "bring up to date",
            "overtaken too often",
            "approval dismissed",
            "leave the line",
            "stop expecting a check",
            "read the gates again",
            "enqueued",
            "red in the merge queue",
            "leave the merge queue",
            "wait for the base",
            "review the new text",
            "start the review again",
            "dragged away before any work");

    /** A hundred seeds take each only a few times, so any change to Sluice may leave one out. */
    private static final List<String> RARE_LIFECYCLE_ROWS = List.of(
            "removed from the merge queue",
            "a gate shut in the merge queue",
            "missing from the merge queue",
            "never seen in the merge queue again",
            "try the merge queue again",
            "held: the host's gate",
            "base recovered",
            "retry on a red base",
            "reviewer has the new text",
            "withdraw the merge");

    @RegisterExtension
    static final Lab LAB = new Lab();

    private final Set<String> reached = ConcurrentHashMap.newKeySet();
    private final Set<String> fired = ConcurrentHashMap.newKeySet();
    private final Set<Fault> struck = ConcurrentHashMap.newKeySet();

    @Test
    void everyPropertyHoldsThroughFaultsAndRestarts() {
        List<String> failures = LongStream.range(FIRST, FIRST + SEEDS)
                .parallel()
                .mapToObj(seed -> tally(run(seed)))
                .filter(outcome -> outcome.breach().isPresent())
                .map(Outcome::report)
                .toList();

        System.out.printf("%d seeds from %d, %d failed%n", SEEDS, FIRST, failures.size());
        assertThat(failures).isEmpty();
        if (SEEDS >= 100) {
            assertThat(struck).containsExactlyInAnyOrder(Fault.values());
            assertThat(reached)
                    .containsAll(names("pipeline", Status.values()))
                    .containsAll(names("lifecycle", Step.values()));
            assertThat(fired)
                    .containsAll(rows("pipeline", TRIAGE_ROWS))
                    .containsAll(rows("pipeline", PIPELINE_ROWS))
                    .containsAll(rows("lifecycle", TRIAGE_ROWS))
                    .containsAll(rows("lifecycle", LIFECYCLE_ROWS));
        }
        if (SEEDS >= 400) {
            assertThat(fired).containsAll(rows("lifecycle", RARE_LIFECYCLE_ROWS));
        }
    }

    /** Races that about one seed in ten thousand meets, such as a move whose report overtakes a job's read of the card. */
    @ParameterizedTest
    @ValueSource(longs = {3825, 3932, 4288, 8876})
    void aRareRaceBreaksNothing(long seed) {
        assertThat(Optional.of(run(seed))
                        .filter(outcome -> outcome.breach().isPresent())
                        .map(Outcome::report))
                .isEmpty();
    }

    @Test
    void oneSeedAlwaysGivesTheSameRun() {
        for (long seed = FIRST; seed < FIRST + 3; seed++) {
            assertThat(run(seed).trace())
                    .hasSizeGreaterThan(50)
                    .isEqualTo(run(seed).trace());
        }
    }

    static Outcome run(long seed) {
        return LAB.run(seed, faults(seed), UnaryOperator.identity());
    }

    /** Telling a late write or a lagging read from a person's move takes a clock, so no run has both. */
    static Set<Fault> faults(long seed) {
        return EnumSet.complementOf(
                seed % 8 == 0 ? EnumSet.of(Fault.LATE_WRITE, Fault.STALE_READ) : EnumSet.of(Fault.CLOCK_JUMP));
    }

    private Outcome tally(Outcome outcome) {
        reached.addAll(outcome.states());
        fired.addAll(outcome.rows());
        struck.addAll(outcome.faults());
        return outcome;
    }

    private static List<String> rows(String workflow, List<String> rows) {
        return rows.stream().map(row -> workflow + ": " + row).toList();
    }

    private static List<String> names(String workflow, Enum<?>[] states) {
        return Stream.of(states)
                .map(state -> workflow + " " + state.name().toLowerCase(Locale.ROOT))
                .toList();
    }
}
