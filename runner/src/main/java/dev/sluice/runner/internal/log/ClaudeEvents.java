package dev.sluice.runner.internal.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.runner.internal.log.LogEntry.Kind;
import dev.sluice.workflow.internal.Prose;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads Claude Code's stream-json. */
record ClaudeEvents(Entries entries) {
    /** These tell nothing that another event doesn't. */
    private static final Set<String> BOOKKEEPING = Set.of(
            "session_state_changed",
            "status",
            "task_started",
            "task_progress",
            "task_updated",
            "background_tasks_changed",
            "thinking_tokens",
            "hook_started",
            "hook_progress");

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("d MMM, HH:mm", Locale.ENGLISH);

    /** Returns whether the event is one of Claude's that is known. */
    boolean add(JsonNode event) {
        return switch (event.path("type").asText()) {
            case "system" -> addSystem(event);
            case "assistant", "user" -> addMessage(event);
            case "rate_limit_event" -> addQuota(event.path("rate_limit_info"));
            case "result" -> addResult(event);
            case "stream_event", "tool_progress", "keep_alive" -> true;
            default -> false;
        };
    }

    private boolean addSystem(JsonNode event) {
        String subtype = event.path("subtype").asText();
        switch (subtype) {
            case "init" ->
                notice(("Claude Code " + event.path("claude_code_version").asText("")).strip()
                        + (event.hasNonNull("model")
                                ? ", with " + event.path("model").asText()
                                : ""));
            case "api_retry" -> entries.add(LogEntry.of(Kind.WARNING, "Retry", retry(event), ""));
            case "model_fallback" ->
                entries.add(
                        LogEntry.of(Kind.WARNING, "Model", event.path("content").asText(""), ""));
            case "compact_boundary" -> notice("The conversation was summarised to make room");
            case "task_notification" -> addEndOfTask(event);
            default -> {
                return BOOKKEEPING.contains(subtype);
            }
        }
        return true;
    }

    private static String retry(JsonNode event) {
        JsonNode status = event.path("error_status");
        String cause = status.isNumber()
                ? "The API answered " + status + " ("
                        + Events.words(event.path("error").asText("unknown")) + ")"
                : "The API couldn't be reached";
        return "%s. Trying again in %d s, attempt %d of %d"
                .formatted(
                        cause,
                        Math.round(event.path("retry_delay_ms").asDouble() / 1000),
                        event.path("attempt").asInt(),
                        event.path("max_retries").asInt());
    }

    /** A task that is waited for ends with its call's result. */
    private void addEndOfTask(JsonNode event) {
        if (entries.call(event.path("tool_use_id").asText()).isEmpty()) {
            String summary = event.path("summary").asText("");
            String label = "Task " + event.path("status").asText("ended");
            entries.add(LogEntry.of(Kind.NOTICE, label, summary, summary));
        }
    }

    private boolean addMessage(JsonNode event) {
        JsonNode content = event.path("message").path("content");
        if (content.isTextual()) {
            addWords(event, content.asText());
        } else if (content.isArray()) {
            content.forEach(block -> addBlock(event, block));
        }
        return content.isTextual() || content.isArray();
    }

    private void addBlock(JsonNode event, JsonNode block) {
        String type = block.path("type").asText();
        switch (type) {
            case "text" -> addWords(event, block.path("text").asText(""));
            case "thinking", "redacted_thinking" -> {
                String thought = block.path("thinking").asText("");
                if (!thought.isBlank()) {
                    add(event, LogEntry.of(Kind.THOUGHT, "Thought", thought, thought));
                }
            }
            case "tool_use" -> new ClaudeTools(entries).begin(block, isDelegated(event));
            case "tool_result" ->
                new ClaudeTools(entries).end(block, event.path("tool_use_result"), isDelegated(event));
            default -> add(event, LogEntry.of(Kind.UNKNOWN, "Event", type, block.toString()));
        }
    }

    private void addWords(JsonNode event, String text) {
        boolean repeatsCall = entries.call(event.path("parent_tool_use_id").asText())
                .filter(call -> call.text().equals(text))
                .isPresent();
        if (text.isBlank() || repeatsCall) {
            return;
        }
        if (event.path("type").asText().equals("user")) {
            add(event, LogEntry.of(Kind.NOTICE, "Told", text, text));
        } else {
            add(event, LogEntry.of(event.hasNonNull("error") ? Kind.ERROR : Kind.SAID, text.strip()));
        }
    }

    /** A healthy call reports its quota too. */
    private boolean addQuota(JsonNode quota) {
        String status = quota.path("status").asText();
        if (status.equals("rejected") || status.equals("allowed_warning")) {
            int reset = quota.path("resetsAt").asInt();
            String until = reset > 0
                    ? ". It resets " + TIME.format(Instant.ofEpochSecond(reset).atZone(ZoneId.systemDefault()))
                    : "";
            String state = status.equals("rejected") ? "The quota is spent" : "The quota is nearly spent";
            entries.add(LogEntry.of(Kind.WARNING, "Rate limit", state + until, ""));
            return true;
        }
        return status.equals("allowed");
    }

    private boolean addResult(JsonNode event) {
        if (!event.has("subtype") && !event.has("is_error")) {
            return false;
        }
        String subtype = event.path("subtype").asText("success");
        String said = event.path("result").asText("");
        if (event.path("is_error").asBoolean() || !subtype.equals("success")) {
            String errors =
                    event.path("errors").valueStream().map(JsonNode::asText).collect(Collectors.joining("\n"));
            String message = Prose.paragraphs(said, errors);
            entries.add(LogEntry.of(Kind.ERROR, message.isEmpty() ? Events.words(subtype) : message));
        } else if (event.path("structured_output").isObject()) {
            entries.add(FinalAnswer.of(event.path("structured_output")));
        } else if (!said.isBlank()) {
            entries.add(Events.parse(said)
                    .filter(FinalAnswer::is)
                    .map(FinalAnswer::of)
                    .orElseGet(() -> LogEntry.of(Kind.NOTICE, "Ended its turn", said, said)));
        }
        event.path("permission_denials")
                .valueStream()
                .map(denial -> denial.path("tool_name").asText("a tool"))
                .distinct()
                .forEach(tool ->
                        entries.add(LogEntry.of(Kind.WARNING, "Denied", "It wasn't allowed to use " + tool, "")));
        return true;
    }

    private void notice(String line) {
        entries.add(LogEntry.of(Kind.NOTICE, "", line, ""));
    }

    private void add(JsonNode event, LogEntry entry) {
        entries.add(entry.delegated(isDelegated(event)));
    }

    private static boolean isDelegated(JsonNode event) {
        return event.hasNonNull("parent_tool_use_id");
    }
}
