package dev.sluice.runner.internal.local;

import java.util.Optional;
import java.util.function.UnaryOperator;

/** The rules of a test's local forge. */
public final class Rules {
    /** The forge serves no tickets, so only its check can be against a person's merge. */
    public static final MergeRules CHECK_ONLY =
            new MergeRules(pr -> Optional.empty(), pr -> Optional.empty(), true, UnaryOperator.identity());

    private Rules() {}
}
