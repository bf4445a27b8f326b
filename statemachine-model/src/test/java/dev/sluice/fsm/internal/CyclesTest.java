package dev.sluice.fsm.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CyclesTest {
    @Test
    void findsLoopsAndSelfLoopsButNotTheNodesThatLeadToThem() {
        int[][] graph = {{1}, {2}, {3, 4}, {1}, {4}, {0}};

        assertThat(Cycles.in(graph.length, node -> graph[node]))
                .containsExactlyInAnyOrder(List.of(1, 2, 3), List.of(4));
    }

    @Test
    void aVeryLongCycleDoesNotOverflowTheStack() {
        int size = 200_000;

        assertThat(Cycles.in(size, node -> new int[] {(node + 1) % size}).stream()
                        .map(List::size))
                .containsExactly(size);
    }
}
