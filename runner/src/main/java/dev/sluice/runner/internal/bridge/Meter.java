package dev.sluice.runner.internal.bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a conversation has used. The protocol requires no figure, so the best that a program gives counts: a turn's
 * total, or else the size of its context at each request, or else an estimate from the text that has passed.
 */
final class Meter {
    /** About the size of a program's own instructions and tools, which each request repeats. */
    private static final long PREAMBLE_TOKENS = 15_000;

    private static final int CHARACTERS_PER_TOKEN = 3;

    /** What a budget in dollars is charged if the program names no cost. */
    private static final double USD_PER_TOKEN = 5e-6;

    private final @Nullable Long remainingTokens;
    private final @Nullable Double remainingUsd;
    private long characters;
    private long earlierTurns;

    /** The contexts of this turn's finished requests, as the program gave them and as estimated. */
    private long reported;

    private long estimated;

    /** The context of the request that the model is answering, if the program has given it. */
    private long current;

    /** This turn's requests before the program's first report. */
    private int unreported;

    private long lastContext;
    private boolean isAnswering;
    private boolean isEstimate;
    private @Nullable Double usd;

    Meter(Terms.@Nullable Task task) {
        this.remainingTokens = task == null ? null : task.remainingTokens();
        this.remainingUsd = task == null ? null : task.remainingUsd();
    }

    /** Text that the model is sent. */
    synchronized void input(long length) {
        characters += length;
    }

    /** Text that the model wrote. */
    synchronized void output(long length) {
        characters += length;
        isAnswering = true;
    }

    /** A program may report one request several times, as it grows. The cost is the session's so far. */
    synchronized void report(JsonNode update) {
        current = Math.max(0, update.path("used").asLong());
        lastContext = current > 0 ? current : lastContext;
        JsonNode cost = update.path("cost");
        if (cost.path("currency").asText().equalsIgnoreCase("USD")
                && cost.path("amount").asDouble() > 0) {
            usd = cost.path("amount").asDouble();
        }
    }

    /** The model has called a tool, or has ended its turn. */
    synchronized void endRequest() {
        if (reported == 0) {
            // A program that reports only as its turn ends had sent no more than that in each request before.
            reported = unreported * current;
            unreported += isAnswering ? 1 : 0;
        }
        reported += current;
        estimated += isAnswering ? estimate() : 0;
        current = 0;
        isAnswering = false;
    }

    /** Some programs state only their last request, so the turn's total never lowers what they reported on the way. */
    synchronized void endTurn(JsonNode usage) {
        endRequest();
        long parts = Stream.of("inputTokens", "outputTokens", "thoughtTokens")
                .mapToLong(name -> usage.path(name).asLong())
                .sum();
        long known =
                Math.max(reported, Math.max(parts, usage.path("totalTokens").asLong()));
        isEstimate |= known == 0 && estimated > 0;
        earlierTurns += known > 0 ? known : estimated;
        reported = 0;
        estimated = 0;
        unreported = 0;
    }

    /** Only the program's own figures stop a call: its cost, or else its tokens at the price that they will be charged. */
    synchronized boolean isOverBudget() {
        long tokens = earlierTurns + reported + current;
        double spent = usd != null ? usd : tokens * USD_PER_TOKEN;
        return (remainingTokens != null && !isEstimate && tokens >= remainingTokens)
                || (remainingUsd != null && (usd != null || !isEstimate) && spent >= remainingUsd);
    }

    /** The totals so far, and the size of one more request, which may be under way when the call is cut off. */
    synchronized ObjectNode event() {
        long known = reported + current;
        long tokens = earlierTurns + (known > 0 ? known : estimated);
        ObjectNode event =
                Printer.event("usage").put("tokens", tokens).put("request", lastContext > 0 ? lastContext : estimate());
        if (usd != null) {
            event.put("costUsd", usd);
        } else if (remainingUsd != null) {
            event.put("usdPerToken", USD_PER_TOKEN);
        }
        return event;
    }

    private long estimate() {
        return PREAMBLE_TOKENS + characters / CHARACTERS_PER_TOKEN;
    }
}
