package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Answer;
import dev.sluice.port.ModelUse;
import dev.sluice.workflow.Spend;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a call of Claude Code used: the last total that it stated, and an estimate on the high side for what came after. */
final class ClaudeUsage {
    private static final List<String> API_COUNTS =
            List.of("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");
    private static final List<String> MODEL_COUNTS =
            List.of("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens");
    private static final int OUTPUT = API_COUNTS.indexOf("output_tokens");
    private static final int CACHED = API_COUNTS.indexOf("cache_read_input_tokens");

    /** List prices that none of the usual models exceeds, in the order of {@link #API_COUNTS}. */
    private static final List<Double> USD_PER_MILLION = List.of(5.0, 25.0, 0.5, 10.0);

    private static final Pattern USUAL_MODEL = Pattern.compile("^$|haiku|sonnet|opus-(4-[5-9]|[5-9])");

    /** The dearest model's prices are so many times the usual ones. */
    private static final int DEAREST = 3;

    private static final int CHARACTERS_PER_TOKEN = 3;

    /** The model of a reply that the program wrote itself, such as an error. */
    private static final String NO_MODEL = "<synthetic>";

    /** The model's replies since the last total, by id. Several events tell of each. */
    private final Map<String, Reply> replies = new HashMap<>();

    private Spend stated = Spend.NONE;
    private List<ModelUse> statedByModel = List.of();
    private String session = "";

    /** The model that the session began with. */
    private String model = "";

    /** The id of the reply that is still arriving, which no total holds. */
    private String arriving = "";

    /** Whether a request is out whose reply hasn't begun. It holds at least the conversation that the last one did. */
    private boolean asking;

    private long conversationTokens;

    /** Takes an event of the output, or a line of the session's record. */
    void add(JsonNode event) {
        session = event.path("session_id").asText(session);
        switch (event.path("type").asText()) {
            case "result" -> {
                arriving = "";
                asking = false;
                addTotal(event, event.path("total_cost_usd"));
            }
            case "cost-state" -> addTotal(event, event.path("totalCostUSD"));
            case "assistant" -> addReply(event.path("message"));
            case "stream_event" -> addPart(event.path("event"));
            case "system" -> {
                asking |= event.path("status").asText().equals("requesting");
                model = model.isEmpty() ? event.path("model").asText("") : model;
            }
            default -> {}
        }
    }

    /** The answer, with what the call used and on which models. */
    Answer charge(Answer answer, SessionRecords records) {
        Spend total = total(records);
        return Dialect.charged(answer, total).toBuilder().models(models()).build();
    }

    private List<ModelUse> models() {
        List<ModelUse> models = new ArrayList<>(statedByModel);
        if (models.isEmpty() && !model.isEmpty() && (replies.isEmpty() || !stated.equals(Spend.NONE))) {
            models.add(use(model, stated));
        }
        replies.values().stream()
                .filter(reply -> !reply.model.isEmpty() && !reply.model.equals(NO_MODEL))
                .forEach(reply -> models.add(use(reply.model, reply.estimate())));
        return models;
    }

    /** Totals mark a long context, as in {@code sonnet[1m]}, and replies don't. */
    private static ModelUse use(String model, Spend spend) {
        return new ModelUse(model.replaceFirst("\\[\\w+]$", ""), spend.tokens(), spend.usd());
    }

    /** The output leaves out subagents' counts, and its middle may have been cut, so an unfinished call's record is read too. */
    private Spend total(SessionRecords records) {
        if (!replies.isEmpty() && session.matches("[\\w-]+")) {
            String id = session;
            for (Path record : records.find(
                    records.homes().claude().resolve("projects"), 2, (name, file) -> name.equals(id + ".jsonl"))) {
                List<Path> subagents =
                        records.find(record.resolveSibling(id), 3, (name, file) -> name.endsWith(".jsonl"));
                for (Path subagent : subagents) {
                    EventLog.read(subagent, this::add);
                }
                EventLog.read(record, this::add);
            }
        }
        long resent = asking ? conversationTokens : 0;
        Spend request = new Spend(resent, resent * USD_PER_MILLION.get(CACHED) / 1e6);
        return replies.values().stream().map(Reply::estimate).reduce(stated.plus(request), Spend::plus);
    }

    /** The counts by model include subagents, which the plain ones leave out. */
    private void addTotal(JsonNode total, JsonNode usd) {
        JsonNode models = total.path("modelUsage");
        long tokens = models.isEmpty()
                ? sum(total.path("usage"), API_COUNTS)
                : models.valueStream()
                        .mapToLong(used -> sum(used, MODEL_COUNTS))
                        .sum();
        double dollars = usd(usd);
        // A call that crashes ends with a result of zeros.
        if (tokens > 0 || dollars > 0) {
            if (!models.isEmpty() && tokens >= stated.tokens()) {
                statedByModel = models.propertyStream()
                        .map(used -> use(
                                used.getKey(),
                                new Spend(
                                        sum(used.getValue(), MODEL_COUNTS),
                                        usd(used.getValue().path("costUSD")))))
                        .toList();
            }
            stated = new Spend(Math.max(stated.tokens(), tokens), Math.max(stated.usd(), dollars));
            replies.keySet().removeIf(id -> !id.equals(arriving));
        }
    }

    private String addReply(JsonNode message) {
        String id = message.path("id").asText("reply " + replies.size());
        Reply reply = replies.computeIfAbsent(id, unused -> new Reply());
        reply.dear |= !USUAL_MODEL.matcher(message.path("model").asText("")).find();
        reply.model = message.path("model").asText(reply.model);
        reply.count(message.path("usage"));
        return id;
    }

    private void addPart(JsonNode part) {
        if (part.path("type").asText().equals("message_start")) {
            arriving = addReply(part.path("message"));
            asking = false;
            conversationTokens = sum(part.path("message").path("usage"), API_COUNTS);
        }
        Reply reply = replies.get(arriving);
        if (reply != null && part.path("type").asText().equals("message_delta")) {
            reply.count(part.path("usage"));
            reply.characters = 0;
            arriving = "";
        } else if (reply != null) {
            reply.characters += part.path("delta")
                    .valueStream()
                    .mapToInt(value -> value.asText().length())
                    .max()
                    .orElse(0);
        }
    }

    private static double usd(JsonNode amount) {
        return Double.isFinite(amount.asDouble()) ? amount.asDouble() : 0;
    }

    private static long sum(JsonNode usage, List<String> counts) {
        return counts.stream()
                .mapToLong(count -> Math.max(0, usage.path(count).asLong()))
                .sum();
    }

    private static final class Reply {
        private final long[] counts = new long[API_COUNTS.size()];
        private String model = "";
        private boolean dear;

        /** What has arrived so far, until the reply's end gives the true size. */
        private long characters;

        void count(JsonNode usage) {
            dear |= usage.path("speed").asText().equals("fast");
            for (int i = 0; i < counts.length; i++) {
                counts[i] = Math.max(counts[i], usage.path(API_COUNTS.get(i)).asLong());
            }
        }

        Spend estimate() {
            counts[OUTPUT] = Math.max(counts[OUTPUT], characters / CHARACTERS_PER_TOKEN);
            return IntStream.range(0, counts.length)
                    .mapToObj(
                            i -> new Spend(counts[i], counts[i] * USD_PER_MILLION.get(i) * (dear ? DEAREST : 1) / 1e6))
                    .reduce(Spend.NONE, Spend::plus);
        }
    }
}
