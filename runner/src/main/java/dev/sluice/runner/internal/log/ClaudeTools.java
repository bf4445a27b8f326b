package dev.sluice.runner.internal.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.runner.internal.log.LogEntry.Kind;
import dev.sluice.runner.internal.log.LogEntry.State;
import dev.sluice.runner.internal.log.LogEntry.Step;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads Claude Code's calls of its tools, and their results. */
record ClaudeTools(Entries entries) {
    /** The answer is shown from the result event, which repeats the one that Claude accepted. */
    private static final String ANSWERING = "StructuredOutput";

    private static final String ACCEPTED = "Structured output provided successfully";
    private static final String NO_OUTPUT = "(Bash completed with no output)";
    private static final Pattern EXIT = Pattern.compile("Exit code (\\d+)\\n?");
    private static final Pattern WRAPPING = Pattern.compile("</?tool_use_error>");

    void begin(JsonNode block, boolean delegated) {
        String tool = block.path("name").asText("A tool");
        if (!tool.equals(ANSWERING)) {
            entries.begin(
                    block.path("id").asText(), call(tool, block.path("input")).delegated(delegated));
        }
    }

    /** The details are Claude's own record of the result, which a sub-agent's events lack. */
    void end(JsonNode block, JsonNode details, boolean delegated) {
        String id = block.path("tool_use_id").asText();
        String result = Events.content(block.path("content"));
        if (result.equals(ACCEPTED) && entries.call(id).isEmpty()) {
            return;
        }
        LogEntry call = entries.call(id)
                .orElseGet(() -> LogEntry.of(Kind.TOOL, "Result", "of an earlier step", "")
                        .delegated(delegated));
        if (block.path("is_error").asBoolean()) {
            entries.end(call, failure(id, result));
        } else if (details.has("agentId") && details.path("content").isArray()) {
            // A sub-agent's report belongs after its steps.
            entries.end(call, new Step(id, State.DONE, "", ""));
            entries.add(LogEntry.of(Kind.SAID, Events.content(details.path("content")))
                    .delegated(true));
        } else {
            entries.end(call, success(id, call, result, details));
        }
    }

    private LogEntry call(String tool, JsonNode input) {
        String file = Events.path(
                input.path("file_path").asText(input.path("notebook_path").asText("")));
        return switch (tool) {
            case "Bash" -> LogEntry.command(input.path("command").asText(""));
            case "Read" -> LogEntry.of(Kind.READ, tool, file, "");
            case "Write" -> LogEntry.of(Kind.EDIT, tool, file, marked("+", input.path("content")));
            case "Edit" -> LogEntry.of(Kind.EDIT, tool, file, replacement(input));
            case "MultiEdit" ->
                LogEntry.of(
                        Kind.EDIT,
                        "Edit",
                        file,
                        input.path("edits").valueStream().map(this::replacement).collect(Collectors.joining("\n")));
            case "NotebookEdit" -> LogEntry.of(Kind.EDIT, "Edit", file, marked("+", input.path("new_source")));
            case "Agent", "Task" ->
                LogEntry.of(
                        Kind.SUBAGENT,
                        "Sub-agent",
                        input.path("description").asText(""),
                        input.path("prompt").asText(""));
            default -> other(tool, input);
        };
    }

    private static LogEntry other(String tool, JsonNode input) {
        String subject = Stream.of("pattern", "url", "query", "skill", "description")
                .map(name -> input.path(name).asText(""))
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
        boolean saysAll = input.size() == (subject.isEmpty() ? 0 : 1);
        return LogEntry.of(Kind.TOOL, tool, subject, saysAll ? "" : input.toPrettyString());
    }

    private String replacement(JsonNode edit) {
        return marked("-", edit.path("old_string")) + marked("+", edit.path("new_string"));
    }

    /** Secrets go first, since the marks would split one that has several lines. */
    private String marked(String mark, JsonNode text) {
        return entries.secrets
                .readable(text.asText(""))
                .lines()
                .map(line -> mark + line + "\n")
                .collect(Collectors.joining());
    }

    private static Step failure(String id, String result) {
        Matcher exit = EXIT.matcher(result);
        return exit.lookingAt()
                ? new Step(id, State.FAILED, "exit " + exit.group(1), result.substring(exit.end()))
                : new Step(id, State.FAILED, "failed", WRAPPING.matcher(result).replaceAll(""));
    }

    /** Claude addresses the results of an edit and of a background command to the model. */
    private static Step success(String id, LogEntry call, String result, JsonNode details) {
        if (details.has("backgroundTaskId") || details.path("isAsync").asBoolean()) {
            return new Step(id, State.DONE, "in the background", "");
        }
        if (details.path("interrupted").asBoolean()) {
            return new Step(id, State.FAILED, "interrupted", result);
        }
        // Claude gives no status if it isn't an error, and takes a search that found nothing for none.
        String outcome =
                details.has("stdout") ? details.path("returnCodeInterpretation").asText("exit 0") : "";
        return new Step(id, State.DONE, outcome, call.kind() == Kind.EDIT || result.equals(NO_OUTPUT) ? "" : result);
    }
}
