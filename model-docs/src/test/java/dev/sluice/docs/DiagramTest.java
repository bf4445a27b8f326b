package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.docs.Door.State;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiagramTest {
    private final Machine<State, Boolean, String, String> door = Door.machine();

    @Test
    void anOverviewHasOneEdgeForEachPairOfStatesAndNoLoops() {
        assertThat(Diagram.overview(door).toMermaid()).isEqualTo("""
                stateDiagram-v2
                    state "SHUT" as s0
                    state "OPEN" as s1
                    state "WIDE_OPEN" as s2
                    state "BROKEN" as s3
                    [*] --> s0
                    s0 --> s1: unlock
                    s0 --> s3: ram +2
                    s1 --> s2: swing
                    s1 --> s3: kick in
                    s3 --> [*]
                """);
    }

    @Test
    void statesWithOneNameAreOneNodeAndEdgesKeepAllTheirRows() {
        Diagram grouped = Diagram.overview(door, state -> state == State.BROKEN ? "Broken" : "Whole");

        assertThat(grouped.nodes())
                .extracting(Diagram.Node::name, Diagram.Node::initial, Diagram.Node::terminal)
                .containsExactly(tuple("Whole", true, false), tuple("Broken", false, true));
        assertThat(grouped.edges())
                .extracting(Diagram.Edge::rows)
                .containsExactly(List.of("kick in", "ram", "blow up"));
    }

    @Test
    void theDetailShowsEventsGuardsEffectsAndRowsThatStay() {
        assertThat(Diagram.detail(door).toDot())
                .contains(
                        "s0 [label=\"SHUT\\n\\n knock: String\\l [is knock]\\l / ring, bark\\l\"];",
                        "s0 -> s1 [label=\" unlock: String\\l [is push, has key]\\l / creak\\l\"];",
                        "start -> s0;",
                        "s3 [label=\"BROKEN\", peripheries=2];");
    }

    @Test
    void aPartHoldsOnlyWhatLeavesOneNode() {
        Diagram part = Diagram.detail(door).leaving("OPEN");

        assertThat(part.nodes()).extracting(Diagram.Node::name).containsExactly("OPEN", "WIDE_OPEN", "BROKEN");
        assertThat(part.edges()).extracting(Diagram.Edge::to).containsExactly("WIDE_OPEN", "BROKEN");
        assertThatThrownBy(() -> part.leaving("AJAR")).hasMessageContaining("no node 'AJAR'");
    }

    @Test
    void anOverviewCanBeTidied() {
        Diagram tidy = Diagram.overview(door)
                .headlining(List.of("blow up"))
                .withoutRows("kick in"::equals)
                .withoutNode("WIDE_OPEN");

        assertThat(tidy.nodes()).extracting(Diagram.Node::name).containsExactly("SHUT", "OPEN", "BROKEN");
        assertThat(tidy.edges()).flatExtracting(Diagram.Edge::label).containsExactly("unlock", "blow up +1");
    }

    @Test
    void aRowOnSeveralEdgesIsDescribedOnTheFirstThatShows() {
        assertThat(Diagram.detail(door).toDot())
                .containsOnlyOnce("[is kick]")
                .contains("s1 -> s3 [label=\" kick in\\l\"]");
        assertThat(Diagram.detail(door).leaving("OPEN").toDot()).contains("[is kick]");
    }

    @Test
    void aRowToItsOwnStateIsOneThatStaysIfNoStateHasAnythingToEnter() {
        var machine = Machine.<State, Boolean, String, String>builder("door", State.SHUT)
                .row("slam")
                .from(State.SHUT, State.OPEN)
                .on(String.class)
                .when(Guard.onFacts("windy", windy -> windy))
                .to(State.SHUT)
                .row("push")
                .from(State.SHUT)
                .on(String.class)
                .to(State.OPEN)
                .row("swing")
                .from(State.OPEN)
                .on(String.class)
                .to(State.WIDE_OPEN)
                .row("break")
                .from(State.WIDE_OPEN)
                .on(String.class)
                .to(State.BROKEN)
                .build();

        assertThat(Diagram.overview(machine).toMermaid()).doesNotContain("s0 --> s0");
        assertThat(Diagram.detail(machine).toMermaid())
                .contains("s0: slam#58; String")
                .doesNotContain("s0 --> s0");
        assertThat(Grid.of(machine)
                        .line("windy", State.SHUT, true)
                        .column("gust", windy -> List.of("gust"))
                        .toMarkdown())
                .contains("| slam |");
    }

    @Test
    void awkwardNamesAreEscaped() {
        var machine = Door.named("a \"b\" & c:\nd|e\\");

        assertThat(Diagram.overview(machine).toMermaid()).contains("s0 --> s1: a #34;b#34; #38; c#58; d#124;e#92;\n");
        assertThat(Diagram.overview(machine).toDot()).contains("[label=\" a \\\"b\\\" &amp; c: d|e\\\\\\l\"]");
        assertThat(Markdown.rows(machine)).contains("| a \"b\" & c: d\\|e\\\\ | SHUT |");
    }

    @Test
    void theTableListsEachRow() {
        assertThat(Markdown.rows(door)).startsWith("""
                | Row | From | On | When | To | Effects |
                |---|---|---|---|---|---|
                | unlock | SHUT | String | is push, has key | OPEN | creak |
                """).hasLineCount(8);
    }

    @Test
    void aGridIsComputedByRunningTheMachine() {
        String grid = Grid.of(door)
                .line("with the key", State.SHUT, true)
                .line("without", State.SHUT, false)
                .column("two pushes", key -> List.of("push", "push"))
                .column("a knock", key -> List.of("knock"))
                .toMarkdown();

        assertThat(grid).isEqualTo("""
                |  | two pushes | a knock |
                |---|---|---|
                | **with the key** | unlock → OPEN (creak)<br>swing → WIDE_OPEN | knock (ring, bark) |
                | **without** | – | knock (ring, bark) |
                """);
    }
}
