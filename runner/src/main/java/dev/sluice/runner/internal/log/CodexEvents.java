package dev.sluice.runner.internal.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.runner.internal.log.LogEntry.Kind;
import dev.sluice.runner.internal.log.LogEntry.State;
import dev.sluice.runner.internal.log.LogEntry.Step;
import dev.sluice.workflow.internal.Prose;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the JSON lines of {@code codex exec}. */
record CodexEvents(Entries entries) {
    private static final Pattern SHELL = Pattern.compile("(?:\\S*/)?(?:ba|z|da)?sh -l?c ");

    /** Returns whether the event is one of Codex's that is known. */
    boolean add(JsonNode event) {
        switch (event.path("type").asText()) {
            case "thread.started", "turn.started", "turn.completed" -> {}
            case "item.started", "item.updated" -> {
                JsonNode item = event.path("item");
                call(item).ifPresent(call -> entries.begin(item.path("id").asText(), call));
                return item.isObject();
            }
            case "item.completed" -> {
                return addItem(event.path("item"));
            }
            case "turn.failed" ->
                entries.add(LogEntry.of(
                        Kind.ERROR, event.path("error").path("message").asText("The turn failed")));
            case "error" -> {
                return addError(event);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Another program's error, with members that would be lost, isn't taken for one of these. */
    private boolean addError(JsonNode event) {
        if (!event.path("message").isTextual() || event.size() > 2) {
            return false;
        }
        String message = event.path("message").asText();
        entries.add(
                message.startsWith("Reconnecting")
                        ? LogEntry.of(Kind.WARNING, "Retry", message, message)
                        : LogEntry.of(Kind.ERROR, message));
        return true;
    }

    private boolean addItem(JsonNode item) {
        String text = item.path("text").asText(item.path("message").asText(""));
        switch (item.path("type").asText()) {
            case "agent_message" ->
                entries.add(Events.parse(text)
                        .filter(FinalAnswer::is)
                        .map(FinalAnswer::of)
                        .orElseGet(() -> LogEntry.of(Kind.SAID, text)));
            case "reasoning" -> entries.add(LogEntry.of(Kind.THOUGHT, "Thought", text, text));
            case "error" -> entries.add(LogEntry.of(Kind.WARNING, "Warning", text, text));
            default -> {
                Optional<LogEntry> call = call(item);
                call.ifPresent(it -> entries.end(it, ending(item)));
                return call.isPresent();
            }
        }
        return true;
    }

    private static Optional<LogEntry> call(JsonNode item) {
        return Optional.ofNullable(
                switch (item.path("type").asText()) {
                    case "command_execution" ->
                        LogEntry.command(unwrapped(item.path("command").asText("")));
                    case "file_change" -> edit(item.path("changes"));
                    case "web_search" ->
                        LogEntry.of(Kind.TOOL, "Search", item.path("query").asText(""), "");
                    case "todo_list" -> LogEntry.of(Kind.TOOL, "Plan", "", "");
                    case "mcp_tool_call" ->
                        LogEntry.of(
                                Kind.TOOL,
                                item.path("tool").asText("A tool"),
                                item.path("server").asText(""),
                                item.path("arguments").isEmpty()
                                        ? ""
                                        : item.path("arguments").toPrettyString());
                    case "collab_tool_call" ->
                        LogEntry.of(
                                Kind.SUBAGENT,
                                "Sub-agent",
                                Events.words(item.path("tool").asText("")),
                                item.path("prompt").asText(""));
                    default -> null;
                });
    }

    /** Codex names the files, and doesn't say how they changed. */
    private static LogEntry edit(JsonNode changes) {
        String files = changes.valueStream().map(CodexEvents::file).collect(Collectors.joining(", "));
        return LogEntry.of(Kind.EDIT, "Edit", files, files);
    }

    private static String file(JsonNode change) {
        String path = Events.path(change.path("path").asText(""));
        return switch (change.path("kind").asText()) {
            case "add" -> path + " (new)";
            case "delete" -> path + " (deleted)";
            default -> path;
        };
    }

    private static Step ending(JsonNode item) {
        String status = item.path("status").asText("completed");
        JsonNode exit = item.path("exit_code");
        boolean failed = status.equals("failed") || status.equals("declined") || exit.asInt() != 0;
        String outcome = exit.isNumber() && !status.equals("declined") ? "exit " + exit : failed ? status : "";
        return new Step(item.path("id").asText(), failed ? State.FAILED : State.DONE, outcome, result(item));
    }

    private static String result(JsonNode item) {
        return switch (item.path("type").asText()) {
            case "todo_list" ->
                item.path("items")
                        .valueStream()
                        .map(step -> (step.path("completed").asBoolean() ? "[x] " : "[ ] ")
                                + step.path("text").asText())
                        .collect(Collectors.joining("\n"));
            case "collab_tool_call" ->
                Prose.paragraphs(item.path("agents_states")
                        .valueStream()
                        .map(agent -> agent.path("message").asText(""))
                        .toArray(String[]::new));
            case "mcp_tool_call" ->
                Prose.paragraphs(
                        item.path("error").path("message").asText(""),
                        Events.content(item.path("result").path("content")));
            default -> item.path("aggregated_output").asText("");
        };
    }

    /** What the model asked for, without the shell and the quotes that Codex puts around it. */
    private static String unwrapped(String command) {
        Matcher shell = SHELL.matcher(command);
        if (!shell.lookingAt()) {
            return command;
        }
        StringBuilder script = new StringBuilder();
        char quote = 0;
        boolean escaped = false;
        for (int i = shell.end(); i < command.length(); i++) {
            char next = command.charAt(i);
            if (escaped) {
                script.append(quote == '"' && "$`\"\\".indexOf(next) < 0 ? "\\" : "")
                        .append(next);
                escaped = false;
            } else if (next == '\\' && quote != '\'') {
                escaped = true;
            } else if (quote == 0 ? next == '\'' || next == '"' : next == quote) {
                quote = quote == 0 ? next : 0;
            } else if (quote == 0 && next == ' ') {
                return command;
            } else {
                script.append(next);
            }
        }
        return quote == 0 && !escaped ? script.toString() : command;
    }
}
