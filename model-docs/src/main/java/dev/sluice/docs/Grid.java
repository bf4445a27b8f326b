package dev.sluice.docs;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import dev.sluice.fsm.Tick;
import dev.sluice.fsm.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Markdown table of what a machine does, computed by running it: a line for each starting point, and a column for each
 * series of events and waits. A grid is an immutable value.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 */
public final class Grid<S extends Enum<S>, F, E> {
    private record Start<S, F>(String heading, S state, F facts) {}

    private record Series<S extends Enum<S>, F, E>(String heading, Consumer<Run<S, F, E>> steps) {}

    private final Machine<S, F, E, ?> machine;
    private final @Nullable Instant now;
    private final List<Start<S, F>> starts;
    private final List<Series<S, F, E>> columns;
    private final boolean showsEffects;

    private Grid(
            Machine<S, F, E, ?> machine,
            @Nullable Instant now,
            List<Start<S, F>> starts,
            List<Series<S, F, E>> columns,
            boolean showsEffects) {
        this.machine = machine;
        this.now = now;
        this.starts = starts;
        this.columns = columns;
        this.showsEffects = showsEffects;
    }

    /**
     * A grid with no lines or columns yet.
     *
     * @throws IllegalArgumentException if the machine has timers, which need the time
     */
    public static <S extends Enum<S>, F, E> Grid<S, F, E> of(Machine<S, F, E, ?> machine) {
        if (machine.needsTime()) {
            throw new IllegalArgumentException("machine '" + machine + "' has timers, so call Grid.of(machine, now)");
        }
        return new Grid<>(machine, null, List.of(), List.of(), true);
    }

    /** A grid whose cells each start at this time. */
    public static <S extends Enum<S>, F, E> Grid<S, F, E> of(Machine<S, F, E, ?> machine, Instant now) {
        return new Grid<>(machine, Objects.requireNonNull(now), List.of(), List.of(), true);
    }

    /**
     * Adds a line whose cells each start from this state and these facts. The state isn't entered, so only the requests and
     * timers that the facts hold are under way; take them from a decision of the machine.
     */
    public Grid<S, F, E> line(String heading, S state, F facts) {
        return new Grid<>(machine, now, plus(starts, new Start<>(heading, state, facts)), columns, showsEffects);
    }

    /** Adds a column whose cells each send these events, made from the line's facts, one after the other. */
    public Grid<S, F, E> column(String heading, Function<F, List<E>> events) {
        return column(heading).thenSend(events);
    }

    /** Adds a column that does nothing yet, for a series that begins with a wait. */
    public Grid<S, F, E> column(String heading) {
        return new Grid<>(machine, now, starts, plus(columns, new Series<>(heading, run -> {})), showsEffects);
    }

    /** Continues the last column with events made from the facts as they are by then, such as a request's reply. */
    public Grid<S, F, E> thenSend(Function<F, List<E>> events) {
        return then(run -> run.send(events));
    }

    /** Continues the last column by letting this much time pass. Each timer that falls due fires, at its deadline. */
    public Grid<S, F, E> thenWait(Duration time) {
        if (now == null) {
            throw new IllegalStateException("a grid that waits needs the time, so call Grid.of(machine, now)");
        }
        if (time.isNegative()) {
            throw new IllegalArgumentException("a grid can't wait for the negative time " + time);
        }
        return then(run -> run.pass(time));
    }

    /**
     * Continues the last column by letting time pass until the timer of this name is due, if it is running. Timers that are
     * due earlier fire first. The timer of a row declared {@code after} a duration has the row's name.
     */
    public Grid<S, F, E> thenWaitFor(String timer) {
        Timer<F> known = machine.timers().stream()
                .filter(each -> each.name().equals(timer))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "machine '" + machine + "' has no timer '" + timer + "'; its timers are " + machine.timers()));
        return then(run -> run.passUntil(known));
    }

    /** Leaves the effects out, for a grid that would be too wide with them. */
    public Grid<S, F, E> withoutEffects() {
        return new Grid<>(machine, now, starts, columns, false);
    }

    /**
     * Each cell names the rows taken, eventless ones included, with their targets and effects, or holds a dash if none was.
     * The effects include those of the states and groups that a row leaves and enters.
     */
    public String toMarkdown() {
        List<String> headings = Stream.concat(Stream.of(""), columns.stream().map(Series::heading))
                .map(Markdown::escape)
                .toList();
        return Markdown.table(headings, starts.stream().map(this::cells).toList());
    }

    private Grid<S, F, E> then(Consumer<Run<S, F, E>> step) {
        if (columns.isEmpty()) {
            throw new IllegalStateException("the grid has no column to continue; call column(heading) first");
        }
        Series<S, F, E> last = columns.get(columns.size() - 1);
        Series<S, F, E> longer = new Series<>(last.heading(), last.steps().andThen(step));
        return new Grid<>(machine, now, starts, plus(columns.subList(0, columns.size() - 1), longer), showsEffects);
    }

    private List<String> cells(Start<S, F> start) {
        return Stream.concat(
                        Stream.of("**" + Markdown.escape(start.heading()) + "**"),
                        columns.stream().map(series -> cell(start, series)))
                .toList();
    }

    private String cell(Start<S, F> start, Series<S, F, E> series) {
        Run<S, F, E> run = new Run<>(machine, start.state(), start.facts(), now);
        series.steps().accept(run);
        StringJoiner cell = new StringJoiner("<br>").setEmptyValue("–");
        F before = start.facts();
        for (Decision.Taken<S, F, ?> hop : run.hops()) {
            cell.add(describe(hop, before));
            before = hop.facts();
        }
        return cell.toString();
    }

    private String describe(Decision.Taken<S, F, ?> hop, F before) {
        Optional<? extends Row<S, F, E, ?>> taken = machine.row(hop);
        if (taken.isEmpty()) {
            return Markdown.escape(hop.row());
        }
        Row<S, F, E, ?> row = taken.orElseThrow();
        boolean enters = hop.to() != hop.from() || (row.target().isPresent() && Places.enteringMatters(machine));
        List<String> effects = showsEffects ? machine.effects(row, hop.from(), before) : List.of();
        return Markdown.escape(row.eventType() == Tick.class ? Labels.withTrigger(row) : row.name())
                + (enters ? " → " + Markdown.escape(hop.to().name()) : "")
                + (effects.isEmpty() ? "" : " (" + Markdown.list(effects) + ")");
    }

    private static <T> List<T> plus(List<T> items, T item) {
        return Stream.concat(items.stream(), Stream.of(item)).toList();
    }
}
