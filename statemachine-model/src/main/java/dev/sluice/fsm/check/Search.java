package dev.sluice.fsm.check;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import dev.sluice.fsm.check.Property.Edge;
import dev.sluice.fsm.internal.Outcomes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One breadth-first search. Of a situation that it has left it keeps only the key and the step that led there. */
final class Search<S extends Enum<S>, F, E, X, W> {
    static final String NO_STEP_THROWS = "no step throws";

    private final Machine<S, F, E, X> machine;
    private final Environment<S, F, E, X, W> environment;
    private final Map<String, Property<S, F, E, X, W>> properties;
    private final List<Property<S, F, E, X, W>> watchers;
    private final int bound;
    private final Situation<S, F, W> start;

    private final Map<Object, Integer> ids = new HashMap<>();
    private final Deque<Situation<S, F, W>> frontier = new ArrayDeque<>();
    private final List<Edge> arrivals = new ArrayList<>();
    private final Set<String> firedRows = new HashSet<>();
    private @Nullable Trace thrown;
    private long steps;
    private int expanded;

    Search(
            Machine<S, F, E, X> machine,
            F facts,
            Environment<S, F, E, X, W> environment,
            Map<String, Property<S, F, E, X, W>> properties,
            int bound) {
        this.machine = machine;
        this.environment = environment;
        this.properties = properties;
        this.watchers = List.copyOf(properties.values());
        this.bound = bound;
        this.start = new Situation<>(machine.initial(), facts, environment.initialWorld());
    }

    Report run() {
        idOf(start, 0, 0);
        while (expanded < size() && size() <= bound) {
            expand(expanded++);
        }
        List<Result> results = new ArrayList<>();
        results.add(Result.unless(NO_STEP_THROWS, Optional.ofNullable(thrown), complete()));
        properties.forEach((name, property) -> results.add(property.judge(name, this)));
        return new Report(machine.name(), size(), steps, complete(), results, unfiredRows());
    }

    int size() {
        return arrivals.size();
    }

    boolean complete() {
        return expanded == size();
    }

    List<String> unfiredRows() {
        return machine.rows().stream()
                .map(Row::name)
                .filter(row -> !firedRows.contains(row))
                .toList();
    }

    private void expand(int from) {
        Situation<S, F, W> now = frontier.remove();
        List<Action<E, W>> actions = environment.actions(now);
        for (int i = 0; i < actions.size(); i++) {
            Step<S, F, E, X, W> step = play(from, now, actions.get(i));
            if (step != null) {
                step.row().ifPresent(firedRows::add);
                Edge edge = new Edge(from, i, changesNothing(step) ? from : idOf(step.after(), from, i));
                for (Property<S, F, E, X, W> watcher : watchers) {
                    watcher.stepped(edge, step);
                }
            }
        }
        steps += actions.size();
        watchers.forEach(watcher -> watcher.expanded(from, now));
    }

    /** Most events are refused, and this spares them a key. */
    private boolean changesNothing(Step<S, F, E, X, W> step) {
        return step.row().isEmpty() && step.after().world() == step.before().world();
    }

    private @Nullable Step<S, F, E, X, W> play(int from, Situation<S, F, W> now, Action<E, W> action) {
        try {
            return Step.play(machine, environment, now, action);
        } catch (RuntimeException e) {
            if (thrown == null) {
                List<Trace.Line> lines = linesTo(from);
                lines.add(new Trace.Line(
                        action.actor(), action.label(), true, "threw " + e, Optional.empty(), List.of()));
                thrown = new Trace(machine.name(), lines, List.of());
            }
            return null;
        }
    }

    private int idOf(Situation<S, F, W> situation, int from, int action) {
        int id = size();
        Integer known = ids.putIfAbsent(environment.key(situation), id);
        if (known != null) {
            return known;
        }
        frontier.add(situation);
        arrivals.add(new Edge(from, action, id));
        watchers.forEach(watcher -> watcher.reached(id, situation));
        return id;
    }

    Trace traceTo(int id) {
        return new Trace(machine.name(), linesTo(id), List.of());
    }

    Trace traceThrough(Edge edge) {
        List<Trace.Line> lines = linesTo(edge.from());
        lines.add(line(edge));
        return new Trace(machine.name(), lines, List.of());
    }

    Trace traceAround(List<Edge> cycle) {
        return new Trace(
                machine.name(),
                linesTo(cycle.get(0).from()),
                cycle.stream().map(this::line).toList());
    }

    private List<Trace.Line> linesTo(int id) {
        return replayTo(id).stream().map(this::line).collect(Collectors.toCollection(ArrayList::new));
    }

    private Trace.Line line(Edge edge) {
        List<Step<S, F, E, X, W>> lead = replayTo(edge.from());
        return line(replay(lead.isEmpty() ? start : lead.get(lead.size() - 1).after(), edge));
    }

    private List<Step<S, F, E, X, W>> replayTo(int id) {
        Deque<Edge> path = new ArrayDeque<>();
        for (int at = id; at != 0; at = arrivals.get(at).from()) {
            path.push(arrivals.get(at));
        }
        List<Step<S, F, E, X, W>> played = new ArrayList<>();
        Situation<S, F, W> now = start;
        for (Edge edge : path) {
            Step<S, F, E, X, W> step = replay(now, edge);
            played.add(step);
            now = step.after();
        }
        return played;
    }

    private Step<S, F, E, X, W> replay(Situation<S, F, W> now, Edge edge) {
        return Step.play(machine, environment, now, environment.actions(now).get(edge.action()));
    }

    private Trace.Line line(Step<S, F, E, X, W> step) {
        Action<E, W> action = step.action();
        return new Trace.Line(
                action.actor(),
                action.label(),
                action.event().isPresent(),
                step.decision().map(Outcomes::describe).orElse(""),
                step.row(),
                step.effects().stream().map(environment::describe).toList());
    }
}
