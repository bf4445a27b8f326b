package dev.sluice.docs.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.docs.Diagram;
import dev.sluice.fsm.check.Report;
import dev.sluice.verify.internal.Scenario;
import dev.sluice.verify.internal.Scenarios;
import dev.sluice.verify.internal.Trouble;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MachinesTest {
    private final StringWriter printed = new StringWriter();
    private final PrintWriter out = new PrintWriter(printed);

    @Test
    void everyPropertyHoldsForBothMachines() {
        boolean passed = Machines.check(out, 0, false);

        assertThat(passed).as("%s", printed).isTrue();
        assertThat(printed.toString()).containsPattern("Every property holds: [\\d,]{7,} states");
        assertThat(printed.toString().lines().filter(line -> line.endsWith(Scenario.EVERY_PAIR)))
                .hasSize(2);
    }

    @Test
    void aSearchThatLeavesRowsUnfiredIsNoPass() {
        boolean passed = new ScenarioRuns(out, false).run(List.of(Scenarios.pipeline(false, Set.of(), 0)));

        assertThat(passed).isFalse();
        assertThat(printed.toString()).contains("these never do: ", "pause gate", "FAILED: ");
    }

    @Test
    void aCounterexampleFailsTheCheckAndCanBePrintedAsASequenceDiagram() throws IOException {
        var sound = Scenarios.pipeline(false, Set.of(Trouble.DYING_JOBS, Trouble.STALE_READS), Scenario.UNLIMITED);
        Report broken =
                sound.checker(sound.machine().withoutGuard("read is fresh")).run();

        boolean passed = new ScenarioRuns(out, true)
                .print(List.of(
                        new ScenarioRuns.Searched(sound, sound.run()), new ScenarioRuns.Searched(sound, broken)));

        assertThat(passed).isFalse();
        assertThat(printed.toString())
                .containsSubsequence(
                        "FAILS    " + Scenario.NO_PAID_LOOP, "```mermaid\nsequenceDiagram", "loop for ever");
        // CI has Mermaid draw what is left here.
        Files.writeString(
                Files.createDirectories(Path.of("target", "diagrams")).resolve("counterexample.md"),
                printed.toString());
    }

    @Test
    void theLifecyclesOverviewShowsItsColumns() {
        assertThat(Machines.subject(" Lifecycle").overview().nodes())
                .extracting(Diagram.Node::name)
                .containsExactly(
                        "Ready",
                        "Planning",
                        "In progress",
                        "AI reviewing",
                        "Building & Deploying",
                        "Done",
                        "Needs Human",
                        "Abandoned");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pipeline", "lifecycle"})
    void aGridHasALineForEveryState(String machine) {
        int states = Machines.subject(machine).machine().states().size();

        assertThat(Machines.diagram(machine, "grid", false)).hasLineCount(states + 2);
    }

    @Test
    void anUnknownNameListsTheKnownOnes() {
        assertThatThrownBy(() -> Machines.diagram("pipe", "dot", false)).hasMessageContaining("pipeline, lifecycle");
        assertThatThrownBy(() -> Machines.diagram("pipeline", "svg", false)).hasMessageContaining("mermaid, dot, grid");
    }
}
