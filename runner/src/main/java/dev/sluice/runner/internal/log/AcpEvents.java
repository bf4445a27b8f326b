package dev.sluice.runner.internal.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.runner.internal.log.LogEntry.Kind;
import dev.sluice.runner.internal.log.LogEntry.State;
import dev.sluice.runner.internal.log.LogEntry.Step;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the JSON lines of the bridge to an Agent Client Protocol program. */
record AcpEvents(Entries entries) {
    /** Returns whether the event is one of the bridge's. */
    boolean add(JsonNode event) {
        String text = event.path("text").asText("");
        switch (event.path("type").asText()) {
            case "acp.session", "acp.usage", "acp.pulse" -> {}
            case "acp.said" -> {
                // The last event repeats the answer.
                if (Events.parse(text).filter(FinalAnswer::is).isEmpty()) {
                    entries.add(LogEntry.of(Kind.SAID, text));
                }
            }
            case "acp.thought" -> entries.add(LogEntry.of(Kind.THOUGHT, "Thought", text, text));
            case "acp.plan" -> entries.add(LogEntry.of(Kind.TOOL, "Plan", "", plan(event)));
            case "acp.reminder" ->
                entries.add(LogEntry.of(Kind.WARNING, "Reminder", "Sluice asked again for the answer", ""));
            case "acp.tool" -> addTool(event);
            case "acp.end" -> entries.add(ending(event, text));
            default -> {
                return false;
            }
        }
        return true;
    }

    private static LogEntry ending(JsonNode event, String text) {
        String ending = Events.words(event.path("ending").asText());
        return FinalAnswer.is(event.path("answer"))
                ? FinalAnswer.of(event.path("answer"))
                : LogEntry.of(Kind.ERROR, ending + (text.isEmpty() ? "" : ": " + text));
    }

    private void addTool(JsonNode event) {
        String id = event.path("id").asText();
        String status = event.path("status").asText();
        String output = event.path("output").asText("");
        switch (status) {
            case "completed" -> entries.end(call(event), new Step(id, State.DONE, "", output));
            case "failed", "refused" -> entries.end(call(event), new Step(id, State.FAILED, status, output));
            default -> entries.begin(id, call(event));
        }
    }

    private LogEntry call(JsonNode event) {
        String title = event.path("title").asText("");
        String files = event.path("paths")
                .valueStream()
                .map(path -> Events.path(path.asText()))
                .collect(Collectors.joining(", "));
        String subject = files.isEmpty() ? title : files;
        return switch (event.path("kind").asText()) {
            case "execute" -> LogEntry.command(title);
            case "read" -> LogEntry.of(Kind.READ, "Read", subject, "");
            case "edit" ->
                LogEntry.of(
                        Kind.EDIT,
                        "Edit",
                        subject,
                        event.path("changes").valueStream().map(this::change).collect(Collectors.joining("\n")));
            case "delete" -> LogEntry.of(Kind.EDIT, "Delete", subject, "");
            case "move" -> LogEntry.of(Kind.EDIT, "Move", subject, "");
            case "search" -> LogEntry.of(Kind.TOOL, "Search", title, "");
            case "fetch" -> LogEntry.of(Kind.TOOL, "Fetch", title, "");
            default -> LogEntry.of(Kind.TOOL, "Tool", title, "");
        };
    }

    /** A program may send the whole file before and after, so the lines that both begin and end with are left out. */
    private String change(JsonNode change) {
        List<String> before = lines(change.path("old"));
        List<String> after = lines(change.path("new"));
        int shorter = Math.min(before.size(), after.size());
        int start = 0;
        while (start < shorter && before.get(start).equals(after.get(start))) {
            start++;
        }
        int end = 0;
        while (start + end < shorter && before.get(before.size() - 1 - end).equals(after.get(after.size() - 1 - end))) {
            end++;
        }
        return Stream.concat(
                        before.subList(start, before.size() - end).stream().map(line -> "-" + line),
                        after.subList(start, after.size() - end).stream().map(line -> "+" + line))
                .collect(Collectors.joining("\n"));
    }

    /** Secrets go first, since the marks would split one that has several lines. */
    private List<String> lines(JsonNode text) {
        return entries.secrets.readable(text.asText("")).lines().toList();
    }

    private static String plan(JsonNode event) {
        return event.path("steps")
                .valueStream()
                .map(step -> (step.path("done").asBoolean() ? "[x] " : "[ ] ")
                        + step.path("text").asText())
                .collect(Collectors.joining("\n"));
    }
}
