package dev.sluice.fsm.xstate;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Waits;
import dev.sluice.fsm.xstate.SluiceChart.Cancelled;
import dev.sluice.fsm.xstate.SluiceChart.Facts;
import dev.sluice.fsm.xstate.SluiceChart.Reply;
import dev.sluice.fsm.xstate.SluiceRun.Cause;
import dev.sluice.fsm.xstate.SluiceRun.Step;
import dev.sluice.fsm.xstate.Statechart.Kind;
import dev.sluice.fsm.xstate.Statechart.Row;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds which features a run really used, as opposed to those that its chart only declares. */
final class Coverage {
    enum Feature {
        EVENT_BY_CONSTANT,
        EVENT_BY_CLASS,
        ROW_OF_SEVERAL_SOURCES,
        PARENTS_ROW,
        CHILDS_ROW_BEFORE_PARENTS_EARLIER_ROW,
        ROW_AFTER_A_FAILED_GUARD,
        HIDDEN_ROW_DROPPED,
        REFUSED_BY_GUARDS,
        REFUSED_WITHOUT_A_ROW,
        STAY,
        LEAF_TO_ITSELF,
        PARENT_TO_ITSELF,
        TO_ANCESTOR,
        TO_DESCENDANT,
        TO_SIBLING_IN_A_PARENT,
        TO_COUSIN,
        TO_INITIAL_CHILD,
        LEFT_TWO_LEVELS,
        LEFT_THREE_LEVELS,
        LEFT_FOUR_LEVELS,
        EVENTLESS_AT_THE_START,
        EVENTLESS_AFTER_A_TIMER,
        EVENTLESS_ON_A_PARENT,
        EVENTLESS_UNGUARDED,
        EVENTLESS_CHAIN_OF_THREE,
        ROWS_TIMER_FIRED,
        NAMED_TIMER_FIRED,
        PARENTS_TIMER_FIRED,
        TIMER_STAYED,
        TIMER_LAPSED,
        TIMERS_TIED,
        TIMER_CANCELLED,
        TIMER_RESTARTED,
        TIMER_OUTLIVED_A_MOVE,
        REPLY_TAKEN,
        STALE_REPLY_REFUSED,
        REQUEST_CANCELLED,
        REQUEST_PASSED_THROUGH
    }

    private final Statechart chart;
    private final List<Row> rows;
    private final Set<Feature> used = EnumSet.noneOf(Feature.class);

    private Coverage(SluiceRun<?> run) {
        chart = run.chart;
        rows = run.rows;
    }

    static Set<Feature> of(SluiceRun<?> run) {
        Coverage coverage = new Coverage(run);
        coverage.note(Feature.HIDDEN_ROW_DROPPED, !run.rows.equals(run.chart.rows()));
        run.steps.forEach(coverage::step);
        return coverage.used;
    }

    private void step(Step step) {
        if (step.decision() instanceof Decision.Refused<?, ?, ?> refused) {
            boolean reply = step.cause() instanceof Reply;
            note(Feature.STALE_REPLY_REFUSED, reply);
            note(refused.candidates().isEmpty() ? Feature.REFUSED_WITHOUT_A_ROW : Feature.REFUSED_BY_GUARDS, !reply);
        } else if (step.decision() instanceof Decision.Taken<?, Facts, ?> taken) {
            int eventless = taken.hops().size() - 1;
            note(Feature.EVENTLESS_AT_THE_START, eventless > 0 && step.cause() == Cause.START);
            note(Feature.EVENTLESS_AFTER_A_TIMER, eventless > 0 && step.cause() == Cause.WAKING);
            note(Feature.EVENTLESS_CHAIN_OF_THREE, eventless >= 3);
            note(Feature.TIMER_LAPSED, taken.row().endsWith(" lapsed)"));
            note(Feature.REQUEST_CANCELLED, taken.effects().stream().anyMatch(Cancelled.class::isInstance));
            note(
                    Feature.REQUEST_PASSED_THROUGH,
                    !SluiceRun.passing(step.decision().effects()).isEmpty());
            timers(step, taken);
            for (Decision.Taken<?, ?, ?> hop : taken.hops()) {
                rows.stream()
                        .filter(row -> row.name().equals(hop.row()))
                        .forEach(row -> row(row, chart.lineage(hop.from().toString()), step.cause()));
            }
        }
    }

    private void timers(Step step, Decision.Taken<?, Facts, ?> taken) {
        List<Waits.Deadline> before = step.before().timers();
        if (step.cause() == Cause.WAKING) {
            List<Instant> times = before.stream().map(Waits.Deadline::at).toList();
            note(Feature.TIMERS_TIED, Collections.frequency(times, Collections.min(times)) > 1);
            return;
        }
        List<Waits.Deadline> after = taken.facts().waits().timers();
        for (Waits.Deadline deadline : before) {
            boolean running = after.stream().anyMatch(other -> other.timer().equals(deadline.timer()));
            note(Feature.TIMER_CANCELLED, !running);
            note(Feature.TIMER_RESTARTED, running && !after.contains(deadline));
            note(
                    Feature.TIMER_OUTLIVED_A_MOVE,
                    after.contains(deadline) && !taken.from().equals(taken.to()));
        }
    }

    private void row(Row row, List<String> lineage, Object cause) {
        int level = level(row, lineage);
        Kind kind = row.on().kind();
        boolean timer = kind == Kind.DELAY || kind == Kind.TIMER;
        note(Feature.EVENT_BY_CONSTANT, kind == Kind.CONSTANTS);
        note(Feature.EVENT_BY_CLASS, kind == Kind.CLASS);
        note(Feature.REPLY_TAKEN, kind == Kind.REPLY);
        note(Feature.ROWS_TIMER_FIRED, kind == Kind.DELAY);
        note(Feature.NAMED_TIMER_FIRED, kind == Kind.TIMER);
        note(Feature.PARENTS_TIMER_FIRED, timer && level > 0);
        note(Feature.TIMER_STAYED, timer && row.target() == null);
        note(Feature.EVENTLESS_ON_A_PARENT, kind == Kind.EVENTLESS && level > 0);
        note(Feature.EVENTLESS_UNGUARDED, kind == Kind.EVENTLESS && row.guards().isEmpty());
        note(Feature.ROW_OF_SEVERAL_SOURCES, row.sources().size() > 1);
        note(Feature.PARENTS_ROW, level > 0);
        note(Feature.STAY, row.target() == null);
        if (!row.on().events().isEmpty()) {
            rivals(row, lineage, cause.toString());
        }
        if (row.target() != null) {
            move(lineage, level, chart.lineage(row.target()));
        }
    }

    /** The earlier rows that were for the same event in the same leaf, and weren't taken. */
    private void rivals(Row row, List<String> lineage, String event) {
        for (Row rival : rows.subList(0, rows.indexOf(row))) {
            if (rival.on().events().contains(event) && !Collections.disjoint(rival.sources(), lineage)) {
                boolean outer = level(rival, lineage) > level(row, lineage);
                note(
                        Feature.CHILDS_ROW_BEFORE_PARENTS_EARLIER_ROW,
                        outer && rival.guards().isEmpty());
                note(Feature.ROW_AFTER_A_FAILED_GUARD, !outer);
            }
        }
    }

    private void move(List<String> from, int level, List<String> to) {
        String source = from.get(level);
        String target = to.get(0);
        String parent = chart.state(source).parent();
        note(Feature.TO_INITIAL_CHILD, !chart.state(target).children().isEmpty());
        if (source.equals(target)) {
            used.add(level == 0 ? Feature.LEAF_TO_ITSELF : Feature.PARENT_TO_ITSELF);
        } else if (to.contains(source)) {
            used.add(Feature.TO_DESCENDANT);
        } else if (from.contains(target)) {
            used.add(Feature.TO_ANCESTOR);
        } else {
            boolean siblings = Objects.equals(parent, chart.state(target).parent());
            note(Feature.TO_SIBLING_IN_A_PARENT, siblings && parent != null);
            note(Feature.TO_COUSIN, !siblings && !Collections.disjoint(from, to));
            long left = from.stream().filter(state -> !to.contains(state)).count();
            note(Feature.LEFT_TWO_LEVELS, left == 2);
            note(Feature.LEFT_THREE_LEVELS, left == 3);
            note(Feature.LEFT_FOUR_LEVELS, left == 4);
        }
    }

    /** How far above the leaf is the innermost of the row's sources. */
    private static int level(Row row, List<String> lineage) {
        return lineage.indexOf(
                lineage.stream().filter(row.sources()::contains).findFirst().orElseThrow());
    }

    private void note(Feature feature, boolean seen) {
        if (seen) {
            used.add(feature);
        }
    }
}
