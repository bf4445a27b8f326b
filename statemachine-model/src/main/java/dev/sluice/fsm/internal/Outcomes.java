package dev.sluice.fsm.internal;

import dev.sluice.fsm.Decision;

/** Puts a decision into a few words. */
public final class Outcomes {
    private Outcomes() {}

    public static String describe(Decision<?, ?, ?> decision) {
        if (decision instanceof Decision.Taken<?, ?, ?> taken) {
            return "'" + String.join("', then '", taken.rows()) + "'"
                    + (taken.from().equals(taken.to()) ? "" : " to " + taken.to());
        }
        return "refused in " + decision.state();
    }
}
