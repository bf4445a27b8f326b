package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Answer;
import dev.sluice.port.ModelUse;
import dev.sluice.workflow.Spend;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The tokens that a call of Codex used. Its output counts only a completed turn, and no subagent, so they are taken from
 * its records of the session. Where those are out of reach, an unfinished turn is estimated.
 */
final class CodexUsage {
    /** About the size of Codex's own instructions and tools, which each request repeats. */
    private static final long PREAMBLE_TOKENS = 15_000;

    private static final int BYTES_PER_TOKEN = 3;

    private String session = "";
    private boolean completed;
    private boolean failed;
    private long stated;

    /** Each item stands for a request that held all the items before it. */
    private long requests;

    private long itemBytes;
    private long resentBytes;

    void add(JsonNode event) {
        String item = event.path("item").path("type").asText();
        switch (event.path("type").asText()) {
            case "thread.started" -> session = event.path("thread_id").asText("");
            case "turn.failed" -> failed = true;
            case "turn.completed" -> {
                completed = true;
                stated += tokens(event.path("usage"));
            }
            case "item.completed" -> {
                if (!item.equals("error")) {
                    requests++;
                    itemBytes += event.toString().length();
                    resentBytes += itemBytes;
                }
            }
            default -> {}
        }
    }

    /** The answer, with what the call used and on which models. Only the records name those. */
    Answer charge(Answer answer, Ended call) {
        List<ThreadRecord> threads = session.isEmpty() ? List.of() : threads(call);
        return Dialect.charged(answer, total(call, threads)).toBuilder()
                .models(threads.stream()
                        .filter(thread -> !thread.model.isEmpty())
                        .map(thread -> new ModelUse(thread.model, thread.total, 0))
                        .toList())
                .build();
    }

    private List<ThreadRecord> threads(Ended call) {
        long started = call.run().stdin().toFile().lastModified();
        List<ThreadRecord> threads = new ArrayList<>();
        SessionRecords records = SessionRecords.of(call.run());
        for (Path file : records.find(
                records.homes().codex().resolve("sessions"),
                4,
                (name, file) ->
                        name.endsWith(".jsonl") && file.lastModifiedTime().toMillis() >= started)) {
            ThreadRecord thread = new ThreadRecord();
            EventLog.read(file, thread::add);
            if (thread.session.equals(session)) {
                threads.add(thread);
            }
        }
        return threads;
    }

    private Spend total(Ended call, List<ThreadRecord> threads) {
        if (session.isEmpty()) {
            return new Spend(stated, 0);
        }
        long recorded = threads.stream().mapToLong(thread -> thread.total).sum();
        long lastRequest =
                threads.stream().mapToLong(thread -> thread.last).max().orElse(0);
        if (completed) {
            return new Spend(Math.max(stated, recorded), 0);
        }
        // A turn that was ended from outside had one more request under way, or not yet recorded.
        int underWay = failed ? 0 : 1;
        if (recorded > 0) {
            return new Spend(recorded + underWay * lastRequest, 0);
        }
        long request = PREAMBLE_TOKENS + call.run().stdin().toFile().length() / BYTES_PER_TOKEN;
        return new Spend((requests + underWay) * request + resentBytes / BYTES_PER_TOKEN, 0);
    }

    /** Cached and reasoning tokens are parts of these two. */
    private static long tokens(JsonNode usage) {
        return Math.max(
                0,
                usage.path("input_tokens").asLong()
                        + usage.path("output_tokens").asLong());
    }

    /** The record of one thread: the call's own, or a subagent's. */
    private static final class ThreadRecord {
        private String session = "";
        private String model = "";
        private long total;
        private long last;

        void add(JsonNode line) {
            JsonNode payload = line.path("payload");
            if (line.path("type").asText().equals("session_meta") && session.isEmpty()) {
                session = payload.path("session_id").asText(payload.path("id").asText());
            } else if (line.path("type").asText().equals("turn_context")) {
                model = payload.path("model").asText(model);
            } else if (payload.path("info").has("total_token_usage")) {
                total = tokens(payload.path("info").path("total_token_usage"));
                last = tokens(payload.path("info").path("last_token_usage"));
            }
        }
    }
}
