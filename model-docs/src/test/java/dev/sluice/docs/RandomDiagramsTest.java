package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.docs.Diagram.Edge;
import dev.sluice.docs.Diagram.Node;
import dev.sluice.docs.RandomMachine.State;
import dev.sluice.fsm.Row;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomDiagramsTest {
    static IntStream seeds() {
        return IntStream.range(0, 36);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachRowIsOneEdgeAsItWasDeclared(int seed) throws IOException {
        var machine = RandomMachine.of(seed);
        Diagram detail = Diagram.detail(machine);

        assertThat(detail.edges().stream()
                        .flatMap(edge -> edge.rows().stream().map(row -> List.of(row, edge.from(), edge.to()))))
                .containsExactlyInAnyOrderElementsOf(machine.rows().stream()
                        .map(row -> {
                            String source = row.sources().get(0).name();
                            return List.of(
                                    row.name(),
                                    source,
                                    row.target().map(State::name).orElse(source));
                        })
                        .toList());
        assertThat(detail.withoutRows(row -> false).toMermaid()).isEqualTo(detail.toMermaid());
        assertDrawable(detail);
        Samples.write("random-" + seed, detail, List.of());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aLeafsPartHasTheRowsThatTheMachineTriesThere(int seed) {
        var machine = RandomMachine.of(seed);
        for (State leaf : machine.states()) {
            assertThat(Diagram.detail(machine).leaving(leaf.name()).edges().stream()
                            .flatMap(edge -> edge.rows().stream()))
                    .containsExactlyInAnyOrderElementsOf(
                            machine.rows(leaf).stream().map(Row::name).toList());
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void underAnyNamingEachChangeOfNodeCanBeFollowed(int seed) throws IOException {
        var machine = RandomMachine.of(seed);
        Random random = new Random(seed);
        for (int names = 2; names < 20; names++) {
            List<Integer> numbers =
                    random.ints(State.values().length, 0, names).boxed().toList();
            Function<State, String> naming =
                    state -> "n" + numbers.get(machine.nesting().all().indexOf(state));
            Diagram overview = Diagram.overview(machine, naming);
            Map<String, Node> nodes = assertDrawable(overview);
            for (State leaf : machine.states()) {
                for (var row : machine.rows(leaf)) {
                    String from = naming.apply(leaf);
                    String to = naming.apply(
                            row.target().map(machine.nesting()::landing).orElse(leaf));
                    assertThat(from.equals(to)
                                    || overview.edges().stream()
                                            .anyMatch(edge -> edge.rows().contains(row.name())
                                                    && covers(nodes, edge.from(), from)
                                                    && landing(nodes, edge.to()).equals(to)))
                            .as("%s leads from %s to %s in%n%s", row, from, to, overview.toMermaid())
                            .isTrue();
                }
            }
            for (String node : nodes.keySet()) {
                assertDrawable(overview.withoutNode(node));
                assertDrawable(overview.leaving(node));
            }
            if (names == 12 && seed < 12) {
                Samples.write("random-named-" + seed, overview, List.of());
            }
        }
    }

    /** Names are unique and known, and only the edges that get a stand-in join a box to what is in it. */
    private static Map<String, Node> assertDrawable(Diagram diagram) {
        Map<String, Node> nodes = new HashMap<>();
        diagram.nodes().forEach(node -> assertThat(nodes.put(node.name(), node)).isNull());
        for (Node node : diagram.nodes()) {
            node.parent()
                    .ifPresent(parent -> assertThat(get(nodes, parent).kind()).isEqualTo(Node.Kind.PARENT));
            node.initialChild()
                    .ifPresent(child -> assertThat(get(nodes, child).parent()).contains(node.name()));
        }
        for (Edge edge : diagram.edges()) {
            if (edge.kind() != Edge.Kind.STAY) {
                Edge.Kind kind = isIn(nodes, edge.from(), edge.to())
                        ? Edge.Kind.REENTRY
                        : isIn(nodes, edge.to(), edge.from()) ? Edge.Kind.INWARD : Edge.Kind.ACROSS;
                assertThat(edge.kind()).as("%s", edge).isEqualTo(kind);
                assertThat(get(nodes, edge.to()).kind()).isNotEqualTo(Node.Kind.GROUP);
            }
        }
        return nodes;
    }

    private static boolean covers(Map<String, Node> nodes, String source, String leaf) {
        return isIn(nodes, leaf, source)
                || get(nodes, source).members().stream().anyMatch(member -> covers(nodes, member, leaf));
    }

    private static boolean isIn(Map<String, Node> nodes, String node, String other) {
        return node.equals(other)
                || get(nodes, node)
                        .parent()
                        .filter(parent -> isIn(nodes, parent, other))
                        .isPresent();
    }

    private static String landing(Map<String, Node> nodes, String node) {
        return get(nodes, node)
                .initialChild()
                .map(child -> landing(nodes, child))
                .orElse(node);
    }

    private static Node get(Map<String, Node> nodes, String name) {
        return Objects.requireNonNull(nodes.get(name), name);
    }
}
