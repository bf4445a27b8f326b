package dev.sluice.fsm.check;

import dev.sluice.fsm.check.Property.Edge;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One breadth-first search. Of a situation that it has left it keeps only the key and the step that led there. */
final class Search<S extends Enum<S>, F, E, X, W> {
    private final Player<S, F, E, X, W> player;
    private final Playthrough<S, F, E, X, W> start;
    private final Map<String, Property<S, F, E, X, W>> properties;
    private final List<Property<S, F, E, X, W>> watchers;
    private final Findings<S, F, E, X> findings;

    private final Map<Object, Integer> ids = new HashMap<>();
    private final Deque<SearchPoint<S, F, E, W>> frontier = new ArrayDeque<>();
    private final List<Edge> arrivals = new ArrayList<>();
    private long steps;
    private int expanded;
    private boolean keysAreWhole = true;
    private boolean trustsKey = true;

    /** Reaches the start, and goes no further. */
    Search(Player<S, F, E, X, W> player, Step<S, F, E, X, W> start, Map<String, Property<S, F, E, X, W>> properties) {
        this.player = player;
        this.start = new Playthrough<>(player, start);
        this.properties = properties;
        this.watchers = List.copyOf(properties.values());
        this.findings = new Findings<>(player.machine());
        if (start.decision().isPresent()) {
            findings.played(start);
            watchers.forEach(watcher -> watcher.started(start));
        }
        idOf(start.position(), 0, 0);
    }

    void run(int bound) {
        while (expanded < size() && size() <= bound) {
            expand(expanded++);
        }
    }

    int size() {
        return arrivals.size();
    }

    long steps() {
        return steps;
    }

    boolean complete() {
        return expanded == size();
    }

    /** Whether what the search didn't meet can't happen. */
    boolean proves() {
        return complete() && trustsKey;
    }

    /** Whether every key was the situation itself, which can hide nothing. */
    boolean keysAreWhole() {
        return keysAreWhole;
    }

    boolean trustsKey() {
        return trustsKey;
    }

    void distrustKey() {
        trustsKey = false;
    }

    Findings<S, F, E, X> findings() {
        return findings;
    }

    boolean reached(Object key) {
        return ids.containsKey(key);
    }

    /** The route to the one situation that stood for all with this key. */
    Playthrough<S, F, E, X, W> routeToKey(Object key) {
        return routeTo(Objects.requireNonNull(ids.get(key)));
    }

    Playthrough<S, F, E, X, W> routeTo(int id) {
        Deque<Edge> path = new ArrayDeque<>();
        for (int at = id; at != 0; at = arrivals.get(at).from()) {
            path.push(arrivals.get(at));
        }
        Playthrough<S, F, E, X, W> route = start;
        for (Edge edge : path) {
            route = route.then(edge.action());
        }
        return route;
    }

    Playthrough<S, F, E, X, W> routeThrough(Edge edge) {
        return routeTo(edge.from()).then(edge.action());
    }

    Trace traceAround(List<Edge> cycle) {
        return routeTo(cycle.get(0).from())
                .traceAround(cycle.stream()
                        .map(edge -> routeThrough(edge).lastLine())
                        .toList());
    }

    /** Plays every step from the route's end. */
    Sample<S, F, E, X, W> look(Playthrough<S, F, E, X, W> route) {
        return new Sample<>(player, route, new Findings<>(player.machine()));
    }

    /** As {@link #look}, but what is met counts: the properties and the findings see it. */
    Sample<S, F, E, X, W> sample(Playthrough<S, F, E, X, W> route) {
        Sample<S, F, E, X, W> sample = new Sample<>(player, route, findings);
        properties.forEach((name, property) -> property.sampled(name, sample));
        return sample;
    }

    private void expand(int from) {
        SearchPoint<S, F, E, W> now = frontier.remove();
        List<Action<E, W>> actions = player.actions(now);
        for (int i = 0; i < actions.size(); i++) {
            Step<S, F, E, X, W> step = play(from, now, actions.get(i));
            if (step != null) {
                findings.played(step);
                Edge edge = new Edge(from, i, step.isIgnored() ? from : idOf(step.position(), from, i));
                for (Property<S, F, E, X, W> watcher : watchers) {
                    watcher.stepped(edge, step);
                }
            }
        }
        steps += actions.size();
        watchers.forEach(watcher -> watcher.expanded(from, now.situation()));
    }

    private @Nullable Step<S, F, E, X, W> play(int from, SearchPoint<S, F, E, W> now, Action<E, W> action) {
        try {
            return player.play(now, action);
        } catch (RuntimeException e) {
            findings.threw(() -> routeTo(from).traceThrowing(action, e));
            return null;
        }
    }

    private int idOf(SearchPoint<S, F, E, W> position, int from, int action) {
        int id = size();
        Object key = player.key(position);
        keysAreWhole &= key == position.situation();
        Integer known = ids.putIfAbsent(key, id);
        if (known != null) {
            return known;
        }
        frontier.add(position);
        arrivals.add(new Edge(from, action, id));
        watchers.forEach(watcher -> watcher.reached(id, position.situation()));
        return id;
    }
}
