package dev.sluice.fsm.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;

/** Finds a graph's cycles by Tarjan's algorithm, without recursion, since a path may be as long as the graph is large. */
public final class Cycles {
    private final IntFunction<int[]> successors;
    private final int[] order;
    private final int[] lowest;
    private final BitSet onStack = new BitSet();
    private final Deque<Integer> stack = new ArrayDeque<>();
    private final List<List<Integer>> cycles = new ArrayList<>();
    private int visited;

    private Cycles(int size, IntFunction<int[]> successors) {
        this.successors = successors;
        this.order = new int[size];
        this.lowest = new int[size];
    }

    /** The strongly connected components that hold a cycle, each sorted, among the nodes from 0 up to {@code size}. */
    public static List<List<Integer>> in(int size, IntFunction<int[]> successors) {
        Cycles search = new Cycles(size, successors);
        for (int node = 0; node < size; node++) {
            if (search.order[node] == 0) {
                search.searchFrom(node);
            }
        }
        return search.cycles;
    }

    private void searchFrom(int root) {
        Deque<Visit> path = new ArrayDeque<>();
        path.push(enter(root));
        while (!path.isEmpty()) {
            Visit visit = path.element();
            if (visit.next < visit.targets.length) {
                int target = visit.targets[visit.next++];
                if (order[target] == 0) {
                    path.push(enter(target));
                } else if (onStack.get(target)) {
                    lower(visit.node, order[target]);
                }
            } else {
                leave(path.pop());
                if (!path.isEmpty()) {
                    lower(path.element().node, lowest[visit.node]);
                }
            }
        }
    }

    private Visit enter(int node) {
        order[node] = ++visited;
        lowest[node] = visited;
        stack.push(node);
        onStack.set(node);
        return new Visit(node, successors.apply(node));
    }

    private void lower(int node, int candidate) {
        lowest[node] = Math.min(lowest[node], candidate);
    }

    private void leave(Visit visit) {
        if (lowest[visit.node] != order[visit.node]) {
            return;
        }
        List<Integer> component = new ArrayList<>();
        int member;
        do {
            member = stack.pop();
            onStack.clear(member);
            component.add(member);
        } while (member != visit.node);
        if (component.size() > 1 || Arrays.stream(visit.targets).anyMatch(target -> target == visit.node)) {
            Collections.sort(component);
            cycles.add(component);
        }
    }

    private static final class Visit {
        final int node;
        final int[] targets;
        int next;

        Visit(int node, int[] targets) {
            this.node = node;
            this.targets = targets;
        }
    }
}
