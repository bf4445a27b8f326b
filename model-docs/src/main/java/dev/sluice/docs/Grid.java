package dev.sluice.docs;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A Markdown table of what a machine does, computed by running it: a line for each starting point, and a column for each
 * series of events. A grid is an immutable value.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 */
public final class Grid<S extends Enum<S>, F, E> {
    private record Start<S, F>(String heading, S state, F facts) {}

    private record Series<F, E>(String heading, Function<F, List<E>> events) {}

    private final Machine<S, F, E, ?> machine;
    private final List<Start<S, F>> starts;
    private final List<Series<F, E>> columns;
    private final boolean showsEffects;

    private Grid(
            Machine<S, F, E, ?> machine, List<Start<S, F>> starts, List<Series<F, E>> columns, boolean showsEffects) {
        this.showsEffects = showsEffects;
        this.machine = machine;
        this.starts = starts;
        this.columns = columns;
    }

    /** A grid with no lines or columns yet. */
    public static <S extends Enum<S>, F, E> Grid<S, F, E> of(Machine<S, F, E, ?> machine) {
        return new Grid<>(machine, List.of(), List.of(), true);
    }

    /** Adds a line whose cells each start from this state and these facts. */
    public Grid<S, F, E> line(String heading, S state, F facts) {
        return new Grid<>(machine, plus(starts, new Start<>(heading, state, facts)), columns, showsEffects);
    }

    /** Adds a column whose cells each send these events, made from the line's facts, one after the other. */
    public Grid<S, F, E> column(String heading, Function<F, List<E>> events) {
        return new Grid<>(machine, starts, plus(columns, new Series<>(heading, events)), showsEffects);
    }

    /** Leaves the effects out, for a grid that would be too wide with them. */
    public Grid<S, F, E> withoutEffects() {
        return new Grid<>(machine, starts, columns, false);
    }

    /** Each cell names the rows taken, with their targets and effects, or holds a dash if every event was refused. */
    public String toMarkdown() {
        List<String> headings = Stream.concat(Stream.of(""), columns.stream().map(Series::heading))
                .map(Markdown::escape)
                .toList();
        return Markdown.table(headings, starts.stream().map(this::cells).toList());
    }

    private List<String> cells(Start<S, F> start) {
        return Stream.concat(
                        Stream.of("**" + Markdown.escape(start.heading()) + "**"),
                        columns.stream().map(series -> cell(start, series)))
                .toList();
    }

    private String cell(Start<S, F> start, Series<F, E> series) {
        StringJoiner cell = new StringJoiner("<br>").setEmptyValue("–");
        S state = start.state();
        F facts = start.facts();
        for (E event : series.events().apply(facts)) {
            if (machine.step(state, facts, event) instanceof Decision.Taken<S, F, ?> taken) {
                cell.add(describe(taken));
                state = taken.state();
                facts = taken.facts();
            }
        }
        return cell.toString();
    }

    private String describe(Decision.Taken<S, F, ?> taken) {
        List<String> effects = machine.rows().stream()
                .filter(row -> showsEffects && row.name().equals(taken.row()))
                .flatMap(row -> row.effects().stream())
                .toList();
        return Markdown.escape(taken.row())
                + (taken.to() == taken.from()
                        ? ""
                        : " → " + Markdown.escape(taken.to().name()))
                + (effects.isEmpty() ? "" : " (" + Markdown.list(effects) + ")");
    }

    private static <T> List<T> plus(List<T> items, T item) {
        return Stream.concat(items.stream(), Stream.of(item)).toList();
    }
}
