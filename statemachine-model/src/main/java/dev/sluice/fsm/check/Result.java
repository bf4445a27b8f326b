package dev.sluice.fsm.check;

import java.util.Collection;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a search found out about one property. */
public final class Result {
    /** Whether the property holds. */
    public enum Outcome {
        HOLDS,
        FAILS,
        /** The search couldn't tell: it was cut off, its key hides something, or the machine didn't start. */
        UNKNOWN
    }

    private final String property;
    private final Outcome outcome;
    private final String detail;
    private final @Nullable Trace counterexample;

    private Result(String property, Outcome outcome, String detail, @Nullable Trace counterexample) {
        this.property = property;
        this.outcome = outcome;
        this.detail = detail;
        this.counterexample = counterexample;
    }

    static Result of(String property, Outcome outcome, String detail) {
        return new Result(property, outcome, detail, null);
    }

    /** For a property that one trace refutes, and only a whole search proves. */
    static Result unless(String property, Optional<Trace> counterexample, boolean complete) {
        Outcome unrefuted = complete ? Outcome.HOLDS : Outcome.UNKNOWN;
        return new Result(
                property, counterexample.isPresent() ? Outcome.FAILS : unrefuted, "", counterexample.orElse(null));
    }

    /** For a property that holds once nothing is missing, and that only a whole search refutes. */
    static Result unlessMissing(String property, Collection<?> missing, boolean complete) {
        if (missing.isEmpty()) {
            return new Result(property, Outcome.HOLDS, "", null);
        }
        String names = missing.stream().map(String::valueOf).collect(Collectors.joining("; "));
        return new Result(property, complete ? Outcome.FAILS : Outcome.UNKNOWN, "never seen: " + names, null);
    }

    public String property() {
        return property;
    }

    public Outcome outcome() {
        return outcome;
    }

    /**
     * A trace that breaks the property: a shortest one, unless only the test of the key met it. A property that fails
     * because something never happens has none, and the key's two traces are in {@link #toString}.
     */
    public Optional<Trace> counterexample() {
        return Optional.ofNullable(counterexample);
    }

    @Override
    public String toString() {
        String verdict = switch (outcome) {
            case HOLDS -> "holds    ";
            case FAILS -> "FAILS    ";
            case UNKNOWN -> "unknown  ";
        };
        String evidence = counterexample == null ? detail : counterexample.toString();
        return (verdict + property + "\n" + evidence.indent(verdict.length())).stripTrailing();
    }
}
