package dev.sluice.runner.internal.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.runner.internal.log.LogEntry.Kind;
import java.util.List;
import java.util.Optional;

/** Turns an agent's lines into entries. Each line is taken for what it is, so a wrapper may mix events and text. */
final class EntryReader {
    private final Entries entries;
    private final ClaudeEvents claude;
    private final CodexEvents codex;
    private final AcpEvents acp;
    private final boolean expectsEvents;
    private boolean sawEvent;

    /** Without {@code expectsEvents} all is text, as a hook's output is. */
    EntryReader(LogSecrets secrets, boolean expectsEvents) {
        this.entries = new Entries(secrets);
        this.claude = new ClaudeEvents(entries);
        this.codex = new CodexEvents(entries);
        this.acp = new AcpEvents(entries);
        this.expectsEvents = expectsEvents;
    }

    boolean sawEvent() {
        return sawEvent;
    }

    /** Learns from the start of a file whether it holds events. */
    void recognise(String opening) {
        EntryReader trial = new EntryReader(entries.secrets, expectsEvents);
        trial.add(opening);
        sawEvent = trial.sawEvent;
    }

    /** Learns the calls that are open after these lines. */
    void skim(String lines) {
        add(lines);
        entries.discard();
    }

    List<LogEntry> read(String lines) {
        add(lines);
        return entries.take();
    }

    private void add(String lines) {
        for (int start = 0; start < lines.length(); ) {
            int lineBreak = lines.indexOf('\n', start);
            int end = lineBreak < 0 ? lines.length() : lineBreak + 1;
            addLine(lines.substring(start, end));
            start = end;
        }
    }

    private void addLine(String line) {
        if (expectsEvents && line.startsWith(Events.FRAGMENT)) {
            sawEvent = true;
            return;
        }
        Optional<JsonNode> parsed = expectsEvents ? Events.parse(line) : Optional.empty();
        if (parsed.filter(event -> claude.add(event) || codex.add(event) || acp.add(event))
                .isPresent()) {
            sawEvent = true;
        } else if (sawEvent && parsed.isPresent()) {
            entries.add(LogEntry.of(Kind.UNKNOWN, "Event", name(parsed.orElseThrow()), line));
        } else if (!sawEvent || !line.isBlank()) {
            entries.addText(line);
        }
    }

    private static String name(JsonNode event) {
        String detail =
                event.path("subtype").asText(event.path("item").path("type").asText(""));
        return event.path("type").asText("") + " " + detail;
    }
}
