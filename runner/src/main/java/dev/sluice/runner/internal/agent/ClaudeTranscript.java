package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What matters in Claude Code's stream of events. The last result decides; the exit status is known to mislead. */
final class ClaudeTranscript {
    private static final List<String> API_COUNTS =
            List.of("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");
    private static final List<String> MODEL_COUNTS =
            List.of("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens");

    /** Only a result names the cost. A run that was cut off is charged at a large model's list prices, in the order of {@link #API_COUNTS}. */
    private static final List<Double> USD_PER_MILLION = List.of(5.0, 25.0, 0.5, 6.25);

    private JsonNode result = MissingNode.getInstance();

    /** The API's last complaint, unless a later reply showed that it had passed. */
    private Optional<Failure> trouble = Optional.empty();

    private Optional<Instant> resetsAt = Optional.empty();

    /** For a run that ends without a result. A message is repeated for each of its blocks. */
    private String lastMessage = "";

    private Spend lastMessageSpend = Spend.NONE;
    private Spend earlierSpend = Spend.NONE;

    void add(JsonNode event) {
        switch (event.path("type").asText()) {
            case "result" -> result = event;
            case "assistant" -> addReply(event);
            case "rate_limit_event" -> addQuota(event.path("rate_limit_info"));
            case "system" -> addRetry(event);
            default -> {}
        }
    }

    Answer answer(Ended call, boolean endsTooLong) {
        Answer outcome;
        if (!result.isMissingNode()) {
            outcome = outcome(call);
        } else if (endsTooLong && call.exit().succeeded()) {
            outcome = Answers.tooLong();
        } else {
            outcome = call.unfinished(
                    trouble.map(failure -> Answer.failed(failure, "the agent gave up after an API error")));
        }
        Answer.Builder answer =
                outcome.toBuilder().tokens(tokens()).costUsd(cost()).deniedTools(deniedTools());
        if (outcome.failure().orElse(null) == Failure.RATE_LIMIT) {
            answer.resetsAt(resetsAt.or(outcome::resetsAt));
        }
        return answer.build();
    }

    private void addReply(JsonNode event) {
        trouble =
                named(event.path("error").asText("")).or(() -> event.hasNonNull("error") ? trouble : Optional.empty());
        String id = event.path("message").path("id").asText("");
        if (id.isEmpty() || !id.equals(lastMessage)) {
            earlierSpend = earlierSpend.plus(lastMessageSpend);
        }
        lastMessage = id;
        lastMessageSpend = estimate(event.path("message").path("usage"));
    }

    private static Spend estimate(JsonNode usage) {
        double usd = IntStream.range(0, API_COUNTS.size())
                .mapToDouble(i -> sum(usage, List.of(API_COUNTS.get(i))) * USD_PER_MILLION.get(i) / 1e6)
                .sum();
        return new Spend(sum(usage, API_COUNTS), usd);
    }

    private void addQuota(JsonNode quota) {
        boolean spent = quota.path("status").asText().equals("rejected");
        resetsAt = spent ? ResetTimes.stated(quota.path("resetsAt").asText("")) : Optional.empty();
        if (spent) {
            trouble = Optional.of(Failure.RATE_LIMIT);
        }
    }

    private void addRetry(JsonNode event) {
        if (event.path("subtype").asText().equals("api_retry")) {
            JsonNode status = event.path("error_status");
            trouble = named(event.path("error").asText(""))
                    .or(() -> status.isNumber() ? ofStatus(status.asInt()) : Optional.of(Failure.NETWORK));
        }
    }

    private Answer outcome(Ended call) {
        String subtype = result.path("subtype").asText("success");
        String said = result.path("result").asText("");
        if (subtype.equals("success") && !result.path("is_error").asBoolean()) {
            JsonNode structured = result.path("structured_output");
            Answer answer = Answers.parse(call.stage(), structured.isObject() ? structured.toString() : said);
            return answer.verdict().isPresent() || trouble.isEmpty() ? answer : failure(said, call.now());
        }
        String errors =
                result.path("errors").valueStream().map(JsonNode::asText).collect(Collectors.joining("\n"));
        String message = (said + "\n" + errors).strip();
        return switch (subtype) {
            case "error_max_budget_usd" ->
                Answer.failed(Failure.OVER_BUDGET, "the agent reached what was left of the budget");
            case "error_max_turns" -> Answer.failed(Failure.AGENT_ERROR, "the agent reached its limit of turns");
            case "error_max_structured_output_retries" ->
                Answer.failed(Failure.SCHEMA_INVALID, "the agent couldn't give its answer the required form");
            default ->
                failure(message.isEmpty() ? "the agent reported " + subtype + " with no reason" : message, call.now());
        };
    }

    private Answer failure(String message, Instant now) {
        return ofStatus(result.path("api_error_status").asInt())
                .or(() -> trouble)
                .map(failure -> Answer.failed(failure, Complaints.quote(message)))
                .orElseGet(() -> Complaints.failure(message, now));
    }

    private static Optional<Failure> named(String error) {
        return switch (error) {
            case "rate_limit", "overloaded" -> Optional.of(Failure.RATE_LIMIT);
            case "authentication_failed" -> Optional.of(Failure.AUTH);
            case "billing_error" -> Optional.of(Failure.BILLING);
            case "server_error" -> Optional.of(Failure.NETWORK);
            default -> Optional.empty();
        };
    }

    private static Optional<Failure> ofStatus(int status) {
        return switch (status) {
            case 401 -> Optional.of(Failure.AUTH);
            case 402 -> Optional.of(Failure.BILLING);
            case 429, 529 -> Optional.of(Failure.RATE_LIMIT);
            default -> status >= 500 ? Optional.of(Failure.NETWORK) : Optional.empty();
        };
    }

    /** The counts by model include subagents, which the plain ones leave out. */
    private long tokens() {
        if (result.isMissingNode()) {
            return earlierSpend.plus(lastMessageSpend).tokens();
        }
        JsonNode models = result.path("modelUsage");
        return models.isEmpty()
                ? sum(result.path("usage"), API_COUNTS)
                : models.valueStream()
                        .mapToLong(model -> sum(model, MODEL_COUNTS))
                        .sum();
    }

    private double cost() {
        if (result.isMissingNode()) {
            return earlierSpend.plus(lastMessageSpend).usd();
        }
        double cost = result.path("total_cost_usd").asDouble();
        return Double.isFinite(cost) ? Math.max(0, cost) : 0;
    }

    private List<String> deniedTools() {
        return result.path("permission_denials")
                .valueStream()
                .map(denial -> denial.path("tool_name").asText("a tool"))
                .distinct()
                .toList();
    }

    private static long sum(JsonNode usage, List<String> counts) {
        return counts.stream()
                .mapToLong(count -> Math.max(0, usage.path(count).asLong()))
                .sum();
    }
}
