package dev.sluice.runner.internal.log;

import dev.sluice.runner.internal.log.LogEntry.Kind;
import dev.sluice.runner.internal.log.LogEntry.State;
import dev.sluice.runner.internal.log.LogEntry.Step;
import dev.sluice.workflow.internal.Prose;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gathers entries, and puts each tool's result with its call. */
final class Entries {
    private static final int LONGEST_SUBJECT = 300;

    final LogSecrets secrets;
    private final List<LogEntry> gathered = new ArrayList<>();
    private final StringBuilder lines = new StringBuilder();
    private final Map<String, LogEntry> open = new HashMap<>();

    /** Where the open calls stand among the gathered entries. */
    private final Map<String, Integer> places = new HashMap<>();

    Entries(LogSecrets secrets) {
        this.secrets = secrets;
    }

    void addText(String line) {
        lines.append(line);
    }

    /** An error that repeats the one before it is left out, since both programs report a last error twice. */
    void add(LogEntry entry) {
        endText();
        if (entry.kind() != Kind.ERROR || !last().equals(Optional.of(entry))) {
            gathered.add(entry);
        }
    }

    void begin(String id, LogEntry call) {
        if (open.put(id, call) == null) {
            add(call.with(new Step(id, State.OPEN, "", "")));
            places.put(id, gathered.size() - 1);
        }
    }

    Optional<LogEntry> call(String id) {
        return Optional.ofNullable(open.get(id));
    }

    void end(LogEntry call, Step ending) {
        open.remove(ending.id());
        Integer place = places.remove(ending.id());
        if (place == null) {
            add(call.with(ending));
        } else {
            gathered.set(place, call.with(ending));
        }
    }

    /** What was gathered since the last call, fit to show. */
    List<LogEntry> take() {
        endText();
        List<LogEntry> taken = gathered.stream().map(this::readable).toList();
        discard();
        return taken;
    }

    /** The open calls are remembered. */
    void discard() {
        gathered.clear();
        places.clear();
        lines.setLength(0);
    }

    private Optional<LogEntry> last() {
        return gathered.isEmpty() ? Optional.empty() : Optional.of(gathered.get(gathered.size() - 1));
    }

    private void endText() {
        if (!lines.isEmpty()) {
            gathered.add(LogEntry.of(Kind.TEXT, lines.toString()));
            lines.setLength(0);
        }
    }

    private LogEntry readable(LogEntry entry) {
        String subject = line(entry.subject());
        String text = secrets.readable(entry.text());
        return new LogEntry(
                entry.kind(),
                line(entry.label()),
                subject,
                entry.kind() == Kind.TEXT ? text : text.strip().equals(subject) ? "" : text.stripTrailing(),
                entry.step()
                        .map(step -> new Step(
                                line(step.id()),
                                step.state(),
                                line(step.outcome()),
                                secrets.readable(step.result()).stripTrailing())),
                entry.delegated());
    }

    private String line(String text) {
        return text.isEmpty() ? text : Prose.line(secrets.readable(text), LONGEST_SUBJECT);
    }
}
