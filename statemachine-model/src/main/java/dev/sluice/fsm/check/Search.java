package dev.sluice.fsm.check;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import dev.sluice.fsm.check.Property.Edge;
import dev.sluice.fsm.internal.Outcomes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One breadth-first search. It keeps the first situation found for each key, and the step that led to it. */
final class Search<S extends Enum<S>, F, E, X, W> {
    static final String NO_STEP_THROWS = "no step throws";

    private final Machine<S, F, E, X> machine;
    private final Environment<S, F, E, X, W> environment;
    private final Map<String, Property<S, F, E, X, W>> properties;
    private final List<Property<S, F, E, X, W>> watchers;
    private final int bound;

    private final Map<Object, Integer> ids = new HashMap<>();
    private final List<Situation<S, F, W>> situations = new ArrayList<>();
    private final List<Edge> arrivals = new ArrayList<>();
    private final Set<String> firedRows = new HashSet<>();
    private @Nullable Trace thrown;
    private long steps;
    private int expanded;

    Search(
            Machine<S, F, E, X> machine,
            Environment<S, F, E, X, W> environment,
            Map<String, Property<S, F, E, X, W>> properties,
            int bound) {
        this.machine = machine;
        this.environment = environment;
        this.properties = properties;
        this.watchers = List.copyOf(properties.values());
        this.bound = bound;
    }

    Report from(F facts) {
        idOf(new Situation<>(machine.initial(), facts, environment.initialWorld()), 0, 0);
        while (expanded < size() && size() <= bound) {
            expand(expanded++);
        }
        List<Result> results = new ArrayList<>();
        results.add(Result.unless(NO_STEP_THROWS, Optional.ofNullable(thrown), complete()));
        properties.forEach((name, property) -> results.add(property.judge(name, this)));
        return new Report(machine.name(), size(), steps, complete(), results, unfiredRows());
    }

    int size() {
        return situations.size();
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
        Situation<S, F, W> now = situations.get(from);
        List<Action<E, W>> actions = environment.actions(now);
        for (int i = 0; i < actions.size(); i++) {
            Step<S, F, E, X, W> step = play(from, actions.get(i));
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

    private @Nullable Step<S, F, E, X, W> play(int from, Action<E, W> action) {
        try {
            return Step.play(machine, environment, situations.get(from), action);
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
        situations.add(situation);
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
        List<Trace.Line> lines = new ArrayList<>();
        for (int at = id; at != 0; at = arrivals.get(at).from()) {
            lines.add(line(arrivals.get(at)));
        }
        Collections.reverse(lines);
        return lines;
    }

    private Trace.Line line(Edge edge) {
        Situation<S, F, W> before = situations.get(edge.from());
        Action<E, W> action = environment.actions(before).get(edge.action());
        Step<S, F, E, X, W> step = Step.play(machine, environment, before, action);
        return new Trace.Line(
                action.actor(),
                action.label(),
                action.event().isPresent(),
                step.decision().map(Outcomes::describe).orElse(""),
                step.row(),
                step.effects().stream().map(environment::describe).toList());
    }
}
