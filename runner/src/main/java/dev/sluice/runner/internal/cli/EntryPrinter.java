package dev.sluice.runner.internal.cli;

import dev.sluice.runner.internal.cli.Terminal.Colour;
import dev.sluice.runner.internal.log.LogEntry;
import dev.sluice.runner.internal.log.LogEntry.Kind;
import dev.sluice.runner.internal.log.LogEntry.State;
import dev.sluice.runner.internal.log.LogEntry.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a log's entries for a terminal. */
final class EntryPrinter {
    private static final String INDENT = "    ";

    /** Of what is there to glance at: an edit, a thought, or what a tool other than the shell was given or returned. */
    private static final int GLANCE_LINES = 20;

    private final Terminal terminal;
    private final Map<String, LogEntry> open = new LinkedHashMap<>();

    /** The open call that was printed last, whose result can follow it without a new heading. */
    private String awaited = "";

    private boolean midLine;
    private boolean afterWords;

    EntryPrinter(Terminal terminal) {
        this.terminal = terminal;
    }

    static String heading(LogEntry entry) {
        boolean isSentence = entry.step().isEmpty()
                && !entry.label().isEmpty()
                && !entry.subject().isEmpty();
        return (entry.label() + (isSentence ? ": " : " ") + entry.subject()).strip();
    }

    void print(LogEntry entry) {
        if (entry.kind() == Kind.TEXT) {
            terminal.out().print(entry.text());
            midLine = entry.text().isEmpty() ? midLine : !entry.text().endsWith("\n");
            awaited = "";
            return;
        }
        entry.step().ifPresentOrElse(step -> printStep(entry, step), () -> printWords(entry));
    }

    void note(String line) {
        startEntry(false);
        line("", Colour.DIM, line);
    }

    void finish(boolean running) {
        for (Map.Entry<String, LogEntry> call : List.copyOf(open.entrySet())) {
            print(call.getValue(), new Step(call.getKey(), State.OPEN, running ? "still running" : "no result", ""));
        }
        endLine();
    }

    private void printWords(LogEntry entry) {
        String margin = margin(entry);
        startEntry(entry.kind() == Kind.SAID || entry.kind() == Kind.ANSWER);
        switch (entry.kind()) {
            case SAID -> block(margin, entry.text(), Integer.MAX_VALUE);
            case ERROR -> line(margin, Colour.RED, "Error: " + entry.text());
            case ANSWER -> {
                line(margin, Colour.BOLD, heading(entry));
                block(margin, entry.text(), Integer.MAX_VALUE);
            }
            case UNKNOWN -> {
                line(margin, Colour.DIM, heading(entry));
                block(margin + INDENT, entry.text(), GLANCE_LINES);
            }
            default -> {
                Colour colour = entry.kind() == Kind.WARNING ? Colour.YELLOW : Colour.DIM;
                line(margin, colour, entry.text().isEmpty() ? heading(entry) : entry.label() + ":");
                block(margin + INDENT, entry.text(), GLANCE_LINES);
            }
        }
    }

    private void printStep(LogEntry entry, Step step) {
        if (step.state() == State.OPEN) {
            printCall(entry);
            open.put(step.id(), entry);
            awaited = step.id();
        } else {
            print(open.getOrDefault(step.id(), entry), step);
        }
    }

    private void print(LogEntry call, Step ending) {
        boolean wasPrinted = open.remove(ending.id()) != null;
        if (!wasPrinted) {
            printCall(call);
        } else if (!awaited.equals(ending.id())) {
            startEntry(false);
            line(margin(call), Colour.DIM, heading(call) + " (continued)");
        }
        awaited = "";
        String margin = margin(call) + INDENT;
        boolean failed = ending.state() == State.FAILED;
        if (failed || call.kind() == Kind.COMMAND || call.kind() == Kind.SUBAGENT) {
            block(margin, ending.result(), Integer.MAX_VALUE);
        } else if (call.kind() != Kind.READ) {
            block(margin, ending.result(), GLANCE_LINES);
        }
        if (!ending.outcome().isEmpty()) {
            line(margin, failed ? Colour.RED : Colour.DIM, "[" + ending.outcome() + "]");
        }
    }

    private void printCall(LogEntry call) {
        startEntry(false);
        String margin = margin(call);
        if (call.kind() == Kind.COMMAND && !call.text().isEmpty()) {
            line(margin, Colour.CYAN, "$ " + call.text().replace("\n", "\n" + margin + "> "));
        } else {
            line(margin, Colour.CYAN, heading(call));
            block(margin + INDENT, call.text(), GLANCE_LINES);
        }
    }

    /** What the agent says stands apart from what it does. */
    private void startEntry(boolean words) {
        endLine();
        terminal.out().print(words || afterWords ? "\n" : "");
        afterWords = words;
        awaited = "";
    }

    private void endLine() {
        terminal.out().print(midLine ? "\n" : "");
        midLine = false;
    }

    private void line(String margin, Colour colour, String text) {
        terminal.out().print(margin);
        terminal.print(colour, text);
        terminal.out().print('\n');
    }

    private void block(String margin, String text, int mostLines) {
        List<String> lines = text.lines().toList();
        lines.stream()
                .limit(mostLines)
                .forEach(line -> terminal.out().print((line.isEmpty() ? "" : margin + line) + "\n"));
        if (lines.size() > mostLines) {
            line(margin, Colour.DIM, "[" + (lines.size() - mostLines) + " more lines; --raw has them]");
        }
    }

    private static String margin(LogEntry entry) {
        return entry.delegated() ? INDENT : "";
    }
}
