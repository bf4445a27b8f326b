package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.docs.Diagram.Edge;
import dev.sluice.docs.Diagram.Node;
import dev.sluice.docs.Player.State;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class NestedDiagramTest {
    private final Diagram detail = Diagram.detail(Player.MACHINE);
    private final Diagram overview = Diagram.overview(Player.MACHINE);

    @Test
    void aParentIsABoxWhoseRowsAndEffectsAreDrawnOnce() {
        assertThat(Diagram.overview(Washer.MACHINE).toMermaid()).isEqualTo("""
                stateDiagram-v2
                    state "IDLE" as s0
                    state "RUNNING" as s1 {
                        [*] --> s2
                        state "RUNNING" as s1_text
                        s1_text: entry / lock door<br>exit / unlock door<br>owns timer overrun
                        state "WEIGHING" as s2
                        s2: entry / ask weigh
                        state "WASHING" as s3
                        s3: entry / fill<br>exit / drain
                        state "RINSING" as s4
                        state "DRYING" as s5
                        state "anywhere in RUNNING" as s1_any
                    }
                    state "DONE" as s6
                    [*] --> s0
                    s0 --> s1: start#58; START
                    s1 --> s0: stop#58; STOP<br>overrun#58; after 2h
                    s1_any --> s4: skip#58; RINSE
                    s2 --> s3: weighed#58; Weighed answers weigh
                    s3 --> s4: rinse#58; after 30m
                    s4 --> s5: dry#58; after 10m
                    s5 --> s6: light load#58; at once<br>dried#58; after 20m
                    s6 --> [*]
                    classDef sluice_standin fill:none,stroke-dasharray:1 3,font-style:italic
                    class s1_any sluice_standin
                    classDef sluice_effects fill:none,stroke:none
                    class s1_text sluice_effects
                """);
    }

    @Test
    void theSamplesShowAllTheirWords() throws IOException {
        Samples.write("washer-overview", Diagram.overview(Washer.MACHINE), List.of("anywhere in RUNNING"));
        Samples.write("washer-detail", Diagram.detail(Washer.MACHINE), List.of("/ light drum"));
        Samples.write("player-overview", overview, List.of("any of MENU, PAUSED", "hint: after 30s"));
        Samples.write("player-detail", detail, List.of("re-enter ACTIVE", "owns request load", "owns timer doze"));
        Samples.write("player-leaving", detail.leaving("PLAYING"), List.of("any of PLAYING, PAUSED"));
    }

    @Test
    void eachKindOfRowHasItsKindOfEdge() {
        assertThat(detail.edges())
                .extracting(edge -> edge.from() + " " + edge.kind() + " " + edge.to() + " " + edge.rows())
                .containsExactly(
                        "ON REENTRY ON [reset]",
                        "MENU STAY MENU [hint]",
                        "MENU ACROSS ACTIVE [play]",
                        "ACTIVE INWARD PAUSED [hold]",
                        "ACTIVE ACROSS JAMMED [jam]",
                        "LOADING ACROSS PLAYING [loaded]",
                        "PLAYING REENTRY PLAYING [replay]",
                        "PLAYING STAY PLAYING [louder]",
                        "PLAYING ACROSS PAUSED [pause]",
                        "PAUSED REENTRY ACTIVE [reload]",
                        "PAUSED ACROSS PLAYING [play]",
                        "quiet ACROSS OFF [sleep]",
                        "seated ACROSS MENU [eject]");
        assertThat(rows(overview)).contains("replay", "hint").doesNotContain("louder");
    }

    @Test
    void nodesSayWhereTheyAreAndWhatTheyDo() {
        assertThat(detail.nodes())
                .contains(
                        new Node(
                                "ACTIVE",
                                Node.Kind.PARENT,
                                Optional.of("ON"),
                                Optional.of("LOADING"),
                                List.of(),
                                false,
                                false,
                                List.of("spin up"),
                                List.of("spin down"),
                                List.of("request load")),
                        new Node(
                                "quiet",
                                Node.Kind.GROUP,
                                Optional.empty(),
                                Optional.empty(),
                                List.of("MENU", "PAUSED"),
                                false,
                                false,
                                List.of("start doze (5m)"),
                                List.of(),
                                List.of("timer doze")));
        assertThat(detail.nodes())
                .filteredOn(Node::initial)
                .extracting(Node::name)
                .containsExactly("PAUSED");
        assertThat(detail.nodes())
                .filteredOn(Node::terminal)
                .extracting(Node::name)
                .containsExactly("OFF", "JAMMED");
    }

    @Test
    void mermaidMarksStartsAndEndsInTheirOwnScope() {
        assertThat(detail.toMermaid())
                .contains("\n    [*] --> s7\n", "\n            [*] --> s5\n", "\n        s8 --> [*]\n    }")
                .contains("s2 --> s2: reset", "s6 --> s6: replay", "s7 --> s4_again: reload", "s4_any --> s7: hold")
                .contains("s6: entry / unmute<br>louder", "class s9,s10 sluice_group");
    }

    @Test
    void dotCutsAParentsLinesOffAtItsCluster() {
        assertThat(detail.toDot())
                .contains(
                        "compound=true",
                        "\n        subgraph cluster_s4 {\n            graph [label=\"ACTIVE\\n\\n entry / spin up\\l",
                        "s4 -> s5;",
                        "\n    start -> s7;",
                        "\n        s3_to_s4 [label=\" play: play\\l\", shape=plain, fontsize=10];\n    }",
                        "s3_to_s4 -> s4 [lhead=cluster_s4];",
                        "\n    s4_to_s8 [label=\" jam: jam\\l\"",
                        "s4 -> s4_to_s8 [ltail=cluster_s4, arrowhead=none];\n    s4_to_s8 -> s8;",
                        "s2 -> s2_to_s2 [ltail=cluster_s2, arrowhead=none];\n    s2_to_s2 -> s2 [lhead=cluster_s2];",
                        "s4_any -> s7 [label=\" hold: hold\\l / cancel load\\l\"];",
                        "s8 [label=\"JAMMED\", peripheries=2];",
                        "exit / save place\\l\", style=\"rounded,dashed\"];");
    }

    @Test
    void rowsThatShareANameAreEachDescribed() {
        assertThat(detail.edges())
                .filteredOn(edge -> edge.rows().contains("play"))
                .extracting(Edge::label)
                .containsExactly(List.of("play: play"), List.of("play: play or pause", "[has disc]"));
    }

    @Test
    void aHeadlineNeverHidesATimersRow() {
        Diagram merged = Diagram.overview(Washer.MACHINE, state -> state == Washer.State.IDLE ? "idle" : "busy");

        assertThat(merged.headlining(List.of("overrun", "stop")).edges())
                .flatExtracting(Edge::label)
                .containsExactly("start: START", "stop: STOP", "overrun: after 2h");
    }

    @Test
    void aPartHasTheRowsThatItsNodeInheritsOrHolds() {
        assertThat(rows(detail.leaving("LOADING"))).containsExactly("reset", "hold", "jam", "loaded");
        assertThat(rows(detail.leaving("MENU"))).containsExactly("reset", "hint", "play", "sleep");
        assertThat(rows(detail.leaving("ACTIVE")))
                .contains("reset", "pause", "eject")
                .doesNotContain("hint");
        assertThat(rows(detail.leaving("seated")))
                .contains("eject", "pause", "jam")
                .doesNotContain("loaded");
    }

    @Test
    void aLeafThatOnlyInheritsRowsStaysInTheDiagram() {
        Diagram jamOnly = detail.withoutRows(row -> !row.equals("jam"));

        assertThat(names(jamOnly)).contains("ON", "ACTIVE", "PLAYING", "PAUSED", "JAMMED");
        assertThat(names(jamOnly.leaving("PLAYING")))
                .contains("PLAYING", "seated")
                .doesNotContain("PAUSED");
    }

    @Test
    void aParentTakesItsChildrenWithItAndAGroupLeavesItsMembers() {
        assertThat(names(detail.withoutNode("ACTIVE"))).containsExactly("DOWN", "OFF", "ON", "MENU", "quiet", "seated");
        assertThat(names(detail.withoutNode("seated")))
                .contains("PLAYING", "PAUSED")
                .doesNotContain("seated");
        assertThat(rows(detail.withoutNode("seated"))).doesNotContain("eject");
    }

    @Test
    void aParentCanLoseItsChildren() throws IOException {
        Diagram emptied = detail.withoutNode("LOADING").withoutNode("PLAYING").withoutNode("PAUSED");

        assertThat(node(emptied, "ACTIVE").initialChild()).isEmpty();
        assertThat(emptied.toMermaid()).doesNotContainPattern("ACTIVE\" as s\\d+ \\{");
        Samples.write("player-emptied", emptied, List.of("entry / spin up"));
    }

    @Test
    void aParentIsFoldedAwayByGivingItsNameToAllInIt() throws IOException {
        Diagram folded = Diagram.overview(
                Player.MACHINE, state -> Player.MACHINE.nesting().isIn(state, State.ACTIVE) ? "Active" : state.name());

        assertThat(node(folded, "Active"))
                .extracting(Node::kind, Node::parent, Node::initial, Node::entryEffects)
                .containsExactly(
                        Node.Kind.STATE,
                        Optional.of("ON"),
                        true,
                        List.of("spin up", "ask load (LOADING)", "unmute (PLAYING)"));
        assertThat(folded.edges())
                .filteredOn(edge -> edge.from().equals("Active"))
                .extracting(Edge::kind, Edge::rows)
                .containsExactly(tuple(Edge.Kind.REENTRY, List.of("reload")), tuple(Edge.Kind.ACROSS, List.of("jam")));
        Samples.write("player-folded", folded, List.of("any of MENU, Active"));
    }

    @Test
    void aParentWhoseBorderANameCrossesIsDrawnAsAGroup() throws IOException {
        Diagram crossed = Diagram.overview(
                Player.MACHINE, state -> Player.QUIET.states().contains(state) ? "quiet" : state.name());

        assertThat(node(crossed, "ACTIVE"))
                .extracting(Node::kind, Node::members)
                .containsExactly(Node.Kind.GROUP, List.of("LOADING", "PLAYING", "quiet"));
        assertThat(node(crossed, "PLAYING").parent()).contains("ON");
        assertThat(node(crossed, "quiet (group)").kind()).isEqualTo(Node.Kind.GROUP);
        assertThat(crossed.edges())
                .extracting(Edge::from, Edge::to, Edge::rows)
                .contains(
                        tuple("quiet", "LOADING", List.of("play", "reload")),
                        tuple("ACTIVE", "JAMMED", List.of("jam")));
        Samples.write("player-crossed", crossed, List.of());
    }

    private static Node node(Diagram diagram, String name) {
        return diagram.nodes().stream()
                .filter(node -> node.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> names(Diagram diagram) {
        return diagram.nodes().stream().map(Node::name).toList();
    }

    private static List<String> rows(Diagram diagram) {
        return diagram.edges().stream().flatMap(edge -> edge.rows().stream()).toList();
    }
}
