package dev.sluice.workflow;

/** What agent calls have used. Dollars are the agent's own estimate, and 0 for one that reports none. */
public record Spend(long tokens, double usd) {
    public static final Spend NONE = new Spend(0, 0);

    public Spend plus(Spend more) {
        return new Spend(tokens + more.tokens, usd + more.usd);
    }
}
