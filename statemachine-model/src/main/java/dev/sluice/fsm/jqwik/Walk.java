package dev.sluice.fsm.jqwik;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import dev.sluice.fsm.check.Step;
import dev.sluice.fsm.internal.RowNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsCollector;

/**
 * Events and timers, and what a machine decided on each, after its start if that did anything. If the machine threw
 * on the way, every method but {@code toString} throws the same exception.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 */
public final class Walk<S extends Enum<S>, F, E, X> {
    /**
     * An event, a timer or the start, and the decision on it.
     *
     * @param sent the event, which a timer and the start lack
     * @param timer the name of the timer that fired, if one did
     */
    public record Move<S, F, E, X>(
            Step.Kind kind, Optional<E> sent, Optional<String> timer, Decision<S, F, X> decision) {
        /**
         * The event.
         *
         * @throws IllegalStateException if the move is a timer's or the start
         */
        public E event() {
            return sent.orElseThrow(() -> new IllegalStateException(
                    "a move of kind " + kind + " has no event; use sent(), which is empty for it"));
        }
    }

    private final Machine<S, F, E, X> machine;
    private final F initialFacts;
    private final Recording<S, F, E, X> recording;

    Walk(Machine<S, F, E, X> machine, F initialFacts, Recording<S, F, E, X> recording) {
        this.machine = machine;
        this.initialFacts = initialFacts;
        this.recording = recording;
    }

    public List<Move<S, F, E, X>> moves() {
        return recording.moves();
    }

    /** The moves' events, replies included. */
    public List<E> events() {
        return moves().stream().flatMap(move -> move.sent().stream()).toList();
    }

    /** Every effect, in order. */
    public List<X> effects() {
        return moves().stream()
                .flatMap(move -> move.decision().effects().stream())
                .toList();
    }

    /** The names of the rows taken, in order, eventless ones included. */
    public List<String> rows() {
        return rowsTaken().map(Row::name).toList();
    }

    /** The state at the end. */
    public S state() {
        return last().map(Decision::state).orElse(machine.initial());
    }

    /** The facts at the end. */
    public F facts() {
        return last().map(Decision::facts).orElse(initialFacts);
    }

    /** Fails the property unless the invariant holds once the machine has started, and after every move. */
    public Walk<S, F, E, X> always(String name, BiPredicate<S, F> invariant) {
        boolean startIsAMove = !moves().isEmpty() && moves().get(0).kind() == Step.Kind.START;
        if (!startIsAMove && !invariant.test(machine.initial(), initialFacts)) {
            throw new AssertionError("'" + name + "' is broken at the start");
        }
        return everyMove(
                name,
                move -> invariant.test(move.decision().state(), move.decision().facts()));
    }

    /** Fails the property unless the condition holds for every move. */
    public Walk<S, F, E, X> everyMove(String name, Predicate<Move<S, F, E, X>> condition) {
        List<Move<S, F, E, X>> moves = moves();
        for (int i = 0; i < moves.size(); i++) {
            if (!condition.test(moves.get(i))) {
                throw new AssertionError("'" + name + "' is broken by:\n" + recording.describe(i + 1));
            }
        }
        return this;
    }

    /**
     * Fails the property, after its last try, unless its walks have between them taken every row but these. A name
     * excepts every row that has it, and {@code "retry (in OPEN)"} just one of them.
     */
    public Walk<S, F, E, X> coverEveryRow(String... except) {
        StatisticsCollector taken = Statistics.label("rows of " + machine.name());
        rowsTaken().forEach(row -> taken.collect(RowNames.distinct(machine, row)));
        taken.coverage(coverage -> {
            List<String> missed = new ArrayList<>(machine.rows().stream()
                    .filter(row -> !List.of(except).contains(row.name()))
                    .map(row -> RowNames.distinct(machine, row))
                    .toList());
            missed.removeAll(List.of(except));
            for (String row : List.copyOf(missed)) {
                coverage.check(row).count(times -> times == 0 || missed.remove(row));
            }
            if (!missed.isEmpty()) {
                throw new AssertionError("no walk took these rows: " + String.join("; ", missed));
            }
        });
        return this;
    }

    private Stream<Row<S, F, E, X>> rowsTaken() {
        return moves().stream()
                .flatMap(move -> move.decision() instanceof Decision.Taken<S, F, X> taken
                        ? taken.hops().stream()
                        : Stream.empty())
                .flatMap(hop -> machine.row(hop).stream());
    }

    private Optional<Decision<S, F, X>> last() {
        return moves().isEmpty()
                ? Optional.empty()
                : Optional.of(moves().get(moves().size() - 1).decision());
    }

    @Override
    public String toString() {
        return recording.toString();
    }
}
