package dev.sluice.fsm;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An immutable table of rows, safe to share between threads. It holds no current state: the caller, or an {@code
 * Instance}, keeps the state and the facts, and carries out the effects. Every method is pure. An exception from a guard,
 * an update or an effect's recipe reaches the caller.
 *
 * @param <S> the states
 * @param <F> the facts: immutable data kept beside the state
 * @param <E> the events
 * @param <X> the effects: values that say what to do
 */
public final class Machine<S extends Enum<S>, F, E, X> {
    private static final int MOST_EVENTLESS_ROWS = 1000;

    final Chart<S, F, E, X> chart;
    final FlatTable<S, F, E, X> table;
    private final List<S> states;
    private final @Nullable Function<? super E, Instant> eventTime;

    Machine(Chart<S, F, E, X> chart, @Nullable Function<? super E, Instant> eventTime) {
        this.eventTime = eventTime;
        this.chart = chart;
        this.table = new FlatTable<>(chart);
        this.states = chart.leaves();
    }

    /** Starts a machine whose states are all the constants of {@code initial}'s enum. */
    public static <S extends Enum<S>, F, E, X> MachineBuilder<S, F, E, X> builder(String name, S initial) {
        return new MachineBuilder<>(name, initial);
    }

    /** Enters the initial state, and settles. The decision's row is called {@code (start)}. */
    public Decision.Taken<S, F, X> start(F facts, Instant now) {
        Moment moment = new Moment(now);
        return settled(table.start(facts, moment), moment);
    }

    /**
     * Takes the first row that fits the state and the event and whose guards all hold, then any eventless rows that follow.
     *
     * @throws IllegalStateException if the machine has timers, which need the time, or never settles
     */
    public Decision<S, F, X> step(S state, F facts, E event) {
        if (needsTime()) {
            throw new IllegalStateException(
                    "machine '" + this + "' has timers, so call step(state, facts, event, now)");
        }
        return step(state, facts, event, Tick.NO_TIME);
    }

    /** Steps at a time, from which the timers that it starts count. It fires none: {@link #wake} first. */
    public Decision<S, F, X> step(S state, F facts, E event, Instant now) {
        Moment moment = new Moment(eventTime == null ? now : eventTime.apply(event));
        return settle(table.onEvent(state, facts, event, moment), moment);
    }

    /** Whether it has timers, and its events don't {@link MachineBuilder#timedBy carry their time}. */
    public boolean needsTime() {
        return eventTime == null && !chart.timers.isEmpty();
    }

    /** When the machine next wants {@link #wake waking}. */
    public Optional<Instant> wakeAt(F facts) {
        return waits(facts).next().map(Waits.Deadline::at);
    }

    /** Fires the timer that is due first, if it is due by now. Call it until it is empty. */
    public Optional<Decision.Taken<S, F, X>> wake(S state, F facts, Instant now) {
        return waits(facts)
                .next()
                .filter(deadline -> !deadline.at().isAfter(now))
                .map(deadline -> fire(state, facts, deadline.timer(), now));
    }

    /**
     * Fires a running timer, due or not, and settles. If no row takes it, it ends in a decision whose row is called {@code
     * (NAME lapsed)}.
     */
    public Decision.Taken<S, F, X> fire(S state, F facts, String timer, Instant now) {
        Waits.Deadline running = waits(facts).timers().stream()
                .filter(deadline -> deadline.timer().equals(timer))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "machine '" + this + "' isn't running a timer named '" + timer + "'"));
        // Where events carry their time, deadlines are real even if the caller has no clock.
        Moment moment = new Moment(eventTime != null && now.equals(Tick.NO_TIME) ? running.at() : now);
        return settled(table.onTimer(state, facts, timer, moment), moment);
    }

    /**
     * Takes eventless rows until none is open. Every other decision does that already, so this is for a position that
     * was stored by another version of the machine, or to learn from the refusal what each eventless row waits for.
     */
    public Decision<S, F, X> settle(S state, F facts, Instant now) {
        Moment moment = new Moment(now);
        return settle(table.withoutEvent(state, facts, moment), moment);
    }

    /**
     * A stored position, once it is known to be one of this machine's.
     *
     * @throws IllegalArgumentException if the machine can't be in the state, or can't have one of the facts' waits there
     */
    public Snapshot<S, F> snapshot(String state, F facts) {
        S known = chart.nesting.all().stream()
                .filter(candidate -> candidate.name().equals(state))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "machine '" + this + "' has no state '" + state + "', only " + states));
        if (!states.contains(known)) {
            throw table.notALeaf(known);
        }
        Snapshot<S, F> snapshot = new Snapshot<>(known, facts);
        waits(facts).requests().forEach(open -> requireIn(known, "request", open.request(), chart.requests.keySet()));
        waits(facts).timers().forEach(running -> requireIn(known, "timer", running.timer(), chart.timers.keySet()));
        waits(facts).requireConsistent();
        return snapshot;
    }

    /**
     * This machine as it would be if the guard of this name always held: rows lose the guard, and rows that need its
     * {@link Guard#not opposite} are left out. A property that still holds then doesn't test the guard.
     *
     * @throws IllegalArgumentException if no row has such a guard
     */
    public Machine<S, F, E, X> withoutGuard(String guard) {
        Predicate<String> opposite =
                other -> other.equals(Guard.opposite(guard)) || guard.equals(Guard.opposite(other));
        if (rows().stream().flatMap(row -> row.guards().stream()).noneMatch(opposite.or(guard::equals))) {
            throw new IllegalArgumentException("machine '" + this + "' has no guard named '" + guard + "'");
        }
        return new Machine<>(
                chart.withRows(rows().stream()
                        .filter(row -> row.guards().stream().noneMatch(opposite))
                        .map(row -> row.without(guard))
                        .toList()),
                eventTime);
    }

    public String name() {
        return chart.name;
    }

    /** The leaf that the machine enters first. */
    public S initial() {
        return chart.nesting.landing(chart.initial);
    }

    /** Every state that the machine can be in, which is all but the parents, in the enum's order. */
    public List<S> states() {
        return states;
    }

    /** The leaves that no row leaves. Rows that stay in one are allowed. */
    public Set<S> finalStates() {
        return chart.finalStates;
    }

    /** Every row, in declared order. They are tried in this order, except that a child's come before its parent's. */
    public List<Row<S, F, E, X>> rows() {
        return chart.rows;
    }

    /** The rows of one leaf, in the order in which they are tried. */
    public List<Row<S, F, E, X>> rows(S state) {
        return table.rows(state).stream().map(FlatRow::row).toList();
    }

    /** The row that one {@link Decision.Taken#hops hop} took. The start and a timer's lapse have none. */
    public Optional<Row<S, F, E, X>> row(Decision.Taken<S, ?, ?> hop) {
        return table.rows(hop.from()).stream()
                .map(FlatRow::row)
                .filter(row -> row.name().equals(hop.row()))
                .findFirst();
    }

    /** The names of all that one of a leaf's rows would do from these facts: its exits and entries too, in order. */
    public List<String> effects(Row<S, F, E, ?> row, S state, F facts) {
        return table.rows(state).stream()
                .filter(flat -> flat.row().equals(row))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("row '" + row + "' doesn't apply in " + state))
                .effects(chart.requests.values(), waits(facts));
    }

    public Nesting<S> nesting() {
        return chart.nesting;
    }

    /** The groups that a row, an entry, an exit or an owner names. */
    public List<Group<S>> groups() {
        return chart.groups();
    }

    /** Whether any entry or exit is declared, even one that only updates the facts. */
    public boolean hasEntriesOrExits() {
        return !chart.entriesAndExits.isEmpty();
    }

    /** The names of what is emitted, asked, started and cancelled on entering the place, as declared. */
    public List<String> entryEffects(Place<S> place) {
        return Deed.labels(chart.deeds(place, true));
    }

    /** The names of what is emitted and cancelled on leaving the place, as declared. */
    public List<String> exitEffects(Place<S> place) {
        return Deed.labels(chart.deeds(place, false));
    }

    public List<Request<F, ?, X>> requests() {
        return List.copyOf(chart.requests.values());
    }

    /** Every timer, those of rows declared after a duration included. */
    public List<Timer<F>> timers() {
        return List.copyOf(chart.timers.values());
    }

    /** The places whose leaving cancels the request or the timer. */
    public List<Place<S>> owners(Wait wait) {
        return chart.owners(wait.name());
    }

    /** The open requests and running timers that these facts hold. */
    public Waits waits(F facts) {
        return chart.waits(facts);
    }

    /** The same facts with other waits, for tools that compare or mend positions. */
    public F withWaits(F facts, Waits waits) {
        return chart.withWaits(facts, waits);
    }

    private void requireIn(S state, String kind, String wait, Set<String> known) {
        if (!known.contains(wait) || !chart.nesting.leaves(chart.owners(wait)).contains(state)) {
            throw new IllegalArgumentException(
                    "machine '" + this + "' has no " + kind + " '" + wait + "' in " + state.name());
        }
    }

    private Decision<S, F, X> settle(Decision<S, F, X> first, Moment moment) {
        return first instanceof Decision.Taken<S, F, X> taken ? settled(taken, moment) : first;
    }

    private Decision.Taken<S, F, X> settled(Decision.Taken<S, F, X> first, Moment moment) {
        if (!table.hasEventless(first.to())) {
            return first;
        }
        List<Decision.Taken<S, F, X>> hops = new ArrayList<>(List.of(first));
        Decision.Taken<S, F, X> last = first;
        while (table.withoutEvent(last.to(), last.facts(), moment) instanceof Decision.Taken<S, F, X> next) {
            if (hops.size() > MOST_EVENTLESS_ROWS) {
                throw neverSettles(hops);
            }
            hops.add(next);
            last = next;
        }
        List<X> effects = hops.stream().flatMap(hop -> hop.effects().stream()).toList();
        List<Decision.Asked<F, X>> asked =
                hops.stream().flatMap(hop -> hop.asked().stream()).toList();
        return hops.size() == 1
                ? first
                : new Decision.Taken<>(first.row(), first.from(), last.to(), last.facts(), effects, asked, hops);
    }

    private IllegalStateException neverSettles(List<Decision.Taken<S, F, X>> hops) {
        List<String> loop = hops.stream()
                .skip(hops.size() / 2)
                .map(hop -> "'" + hop.row() + "'")
                .distinct()
                .sorted()
                .toList();
        return new IllegalStateException("machine '" + this + "' never settles after '"
                + hops.get(0).row() + "': " + MOST_EVENTLESS_ROWS + " eventless rows later, it still takes "
                + String.join(", ", loop));
    }

    @Override
    public String toString() {
        return chart.name;
    }
}
