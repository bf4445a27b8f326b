package dev.sluice.runner.internal.log;

import java.util.Optional;

/**
 * One thing that a job said or did. Once a {@link LogFile} has given it out, it holds no secret or terminal code.
 *
 * @param label a word or two for what it is, such as a tool's name
 * @param subject one line on what it concerns, such as a command or a file
 * @param text what was said, or what a tool was given beyond the subject
 * @param step present for a tool's call
 * @param delegated whether it is a sub-agent's
 */
public record LogEntry(Kind kind, String label, String subject, String text, Optional<Step> step, boolean delegated) {
    public enum Kind {
        /** Lines that are no event, each with its line break. */
        TEXT,
        SAID,
        THOUGHT,
        COMMAND,
        READ,
        EDIT,
        TOOL,
        SUBAGENT,
        NOTICE,
        /** A retry or a rate limit. */
        WARNING,
        ANSWER,
        ERROR,
        /** An event that Sluice doesn't know, as it was printed. */
        UNKNOWN
    }

    public enum State {
        OPEN,
        DONE,
        FAILED
    }

    /**
     * How a tool's call stands. One that is open at the end of a stretch comes again, with the same id, once it has ended.
     *
     * @param outcome a few words, such as {@code exit 3}, or none
     */
    public record Step(String id, State state, String outcome, String result) {}

    static LogEntry of(Kind kind, String label, String subject, String text) {
        return new LogEntry(kind, label, subject, text, Optional.empty(), false);
    }

    static LogEntry of(Kind kind, String text) {
        return of(kind, "", "", text);
    }

    /** Most commands fit their subject. */
    static LogEntry command(String command) {
        return of(Kind.COMMAND, "$", command, command);
    }

    LogEntry with(Step step) {
        return new LogEntry(kind, label, subject, text, Optional.of(step), delegated);
    }

    LogEntry delegated(boolean bySubagent) {
        return new LogEntry(kind, label, subject, text, step, bySubagent);
    }

    public boolean is(State state) {
        return step.filter(call -> call.state() == state).isPresent();
    }
}
