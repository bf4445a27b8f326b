package dev.sluice.runner.internal.engine.act;

import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Spend;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/**
 * What one job may use: the rest of its ticket's budget or its share of the rest of the day's, whichever is less.
 *
 * @param sharers how many of the project's jobs are under way or starting, this one included
 */
record Allowance(Budget budget, Spend ticket, Spend day, int sharers) {

    /** Empty only if no cap is set in dollars. */
    OptionalDouble usd() {
        return DoubleStream.concat(
                        budget.usdPerTicket().stream().map(cap -> cap - ticket.usd()),
                        budget.usdPerDay().stream().map(cap -> (cap - day.usd()) / sharers))
                .map(left -> Math.max(left, 0))
                .min();
    }

    /** Empty only if no cap is set in tokens. A share is rounded up, so that it is 0 only when nothing is left. */
    OptionalLong tokens() {
        return LongStream.concat(
                        budget.tokensPerTicket().stream().map(cap -> cap - ticket.tokens()),
                        budget.tokensPerDay().stream().map(cap -> -Math.floorDiv(day.tokens() - cap, sharers)))
                .map(left -> Math.max(left, 0))
                .min();
    }
}
