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
        /** The search was cut off before it could tell. */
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

    /** The shortest trace that breaks the property. One that fails because something never happens has none. */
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
