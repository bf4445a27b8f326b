package dev.sluice.fsm.check;

import java.util.List;
import java.util.stream.Collectors;

/** The outcome of one search. Its {@link #toString} is meant for people. */
public final class Report {
    private final String heading;
    private final int states;
    private final long steps;
    private final boolean complete;
    private final List<Result> results;
    private final List<String> unfiredRows;

    Report(String heading, int states, long steps, boolean complete, List<Result> results, List<String> unfiredRows) {
        this.heading = heading;
        this.states = states;
        this.steps = steps;
        this.complete = complete;
        this.results = List.copyOf(results);
        this.unfiredRows = List.copyOf(unfiredRows);
    }

    /** Whether the search was complete and every property holds. */
    public boolean passed() {
        return complete && results.stream().allMatch(result -> result.outcome() == Result.Outcome.HOLDS);
    }

    /** False if the search was cut off at its bound. */
    public boolean complete() {
        return complete;
    }

    /** How many situations with different keys were reached. */
    public int states() {
        return states;
    }

    /** How many actions were played. */
    public long steps() {
        return steps;
    }

    /**
     * The result of "no step throws", then one for each property in the order declared, then those of "every request is
     * answered" and "the key hides nothing" where they apply.
     */
    public List<Result> results() {
        return results;
    }

    /**
     * The result for the property of this name.
     *
     * @throws IllegalArgumentException if there is none
     */
    public Result result(String property) {
        return results.stream()
                .filter(result -> result.property().equals(property))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no property is named '" + property + "'"));
    }

    /** The rows that the search never took, in the table's order. A name that rows share is followed by the states. */
    public List<String> unfiredRows() {
        return unfiredRows;
    }

    /** Throws an {@link AssertionError} with the whole report, unless it {@link #passed}. */
    public void assertPassed() {
        if (!passed()) {
            throw new AssertionError(toString());
        }
    }

    @Override
    public String toString() {
        return heading
                + results.stream()
                        .map(result -> "\n" + result.toString().indent(2).stripTrailing())
                        .collect(Collectors.joining());
    }
}
