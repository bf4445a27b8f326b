package dev.sluice.workflow;

import java.util.Locale;

/** What agent calls have used. Dollars are the agent's own estimate, and 0 for one that reports none. */
public record Spend(long tokens, double usd) {
    public static final Spend NONE = new Spend(0, 0);

    public Spend plus(Spend more) {
        return new Spend(tokens + more.tokens, usd + more.usd);
    }

    /** Such as "12,000 tokens, $0.42". */
    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%,d tokens", tokens)
                + (usd > 0 ? String.format(Locale.ROOT, ", $%.2f", usd) : "");
    }
}
