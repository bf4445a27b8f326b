package dev.sluice.fsm.check;

import dev.sluice.fsm.check.Property.Edge;
import dev.sluice.fsm.internal.Cycles;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Some of a search's steps, a few of them marked. There may be millions, so they are kept as numbers. */
final class Subgraph {
    private int[] sources = new int[1024];
    private int[] actions = new int[1024];
    private int[] targets = new int[1024];
    private final BitSet marked = new BitSet();
    private final BitSet cut = new BitSet();
    private final BitSet waiting = new BitSet();
    private final Map<Integer, Set<String>> untouchedTimers = new HashMap<>();
    private int edges;

    /** Edges must be added in the order of their sources. */
    void add(Edge edge, boolean mark, TimerOrder.Passage passage) {
        if (edge.from() == edge.to() && !mark && !passage.startsTimer()) {
            return;
        }
        if (edges == sources.length) {
            sources = Arrays.copyOf(sources, edges * 2);
            actions = Arrays.copyOf(actions, edges * 2);
            targets = Arrays.copyOf(targets, edges * 2);
        }
        sources[edges] = edge.from();
        actions[edges] = edge.action();
        targets[edges] = edge.to();
        waiting.set(edges, passage.waited());
        if (!passage.untouched().isEmpty()) {
            untouchedTimers.put(edges, passage.untouched());
        }
        marked.set(edges++, mark);
    }

    /** The shortest cycle through the earliest marked edge that lies on any, beginning with that edge. */
    Optional<List<Edge>> markedCycle(int nodes) {
        int[] first = firstEdges(nodes);
        int[] component = components(nodes, first);
        while (cutEndlessWaits(component)) {
            component = components(nodes, first);
        }
        int[] found = component;
        return marked.stream()
                .filter(edge -> isInside(edge, found))
                .mapToObj(edge -> cycleThrough(edge, first))
                .findFirst();
    }

    /** For each node, the number of its strongly connected component, or 0 if it lies on no cycle. */
    private int[] components(int nodes, int[] first) {
        int[] component = new int[nodes];
        int number = 0;
        for (List<Integer> members :
                Cycles.in(nodes, node -> Arrays.copyOfRange(targets, first[node], first[node + 1]))) {
            number++;
            for (int member : members) {
                component[member] = number;
            }
        }
        return component;
    }

    /**
     * A machine can't wait again and again while one timer runs on throughout, since that timer would come due. Turns each
     * such edge into a loop that is cut, which changes no path, and says whether there was any.
     */
    private boolean cutEndlessWaits(int[] component) {
        if (waiting.isEmpty()) {
            return false;
        }
        Map<Integer, Set<String>> throughout = new HashMap<>();
        for (int edge = 0; edge < edges; edge++) {
            if (isInside(edge, component)) {
                Set<String> untouched = untouchedTimers.getOrDefault(edge, Set.of());
                throughout
                        .computeIfAbsent(component[sources[edge]], number -> new HashSet<>(untouched))
                        .retainAll(untouched);
            }
        }
        int[] endless = waiting.stream()
                .filter(edge -> isInside(edge, component)
                        && !throughout
                                .getOrDefault(component[sources[edge]], Set.of())
                                .isEmpty())
                .toArray();
        for (int edge : endless) {
            targets[edge] = sources[edge];
            cut.set(edge);
        }
        return endless.length > 0;
    }

    private boolean isInside(int edge, int[] component) {
        return component[sources[edge]] != 0 && component[sources[edge]] == component[targets[edge]] && !cut.get(edge);
    }

    /** The edges from node {@code n} are those from {@code first[n]} up to {@code first[n + 1]}. */
    private int[] firstEdges(int nodes) {
        int[] first = new int[nodes + 1];
        for (int edge = 0; edge < edges; edge++) {
            first[sources[edge] + 1]++;
        }
        for (int node = 0; node < nodes; node++) {
            first[node + 1] += first[node];
        }
        return first;
    }

    private List<Edge> cycleThrough(int opening, int[] first) {
        int[] reachedBy = new int[first.length];
        Arrays.fill(reachedBy, -1);
        reachedBy[targets[opening]] = opening;
        Deque<Integer> frontier = new ArrayDeque<>(List.of(targets[opening]));
        while (reachedBy[sources[opening]] < 0) {
            int node = frontier.remove();
            for (int edge = first[node]; edge < first[node + 1]; edge++) {
                if (reachedBy[targets[edge]] < 0) {
                    reachedBy[targets[edge]] = edge;
                    frontier.add(targets[edge]);
                }
            }
        }
        Deque<Edge> cycle = new ArrayDeque<>();
        for (int edge = reachedBy[sources[opening]]; edge != opening; edge = reachedBy[sources[edge]]) {
            cycle.push(edge(edge));
        }
        cycle.push(edge(opening));
        return List.copyOf(cycle);
    }

    private Edge edge(int index) {
        return new Edge(sources[index], actions[index], targets[index]);
    }
}
