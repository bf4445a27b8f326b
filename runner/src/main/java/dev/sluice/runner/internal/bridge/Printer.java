package dev.sluice.runner.internal.bridge;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * Prints the bridge's events, one to a line. The chunks of a message or thought are printed as one passage, since a secret
 * that is spread over several events wouldn't be recognised.
 */
final class Printer {
    /** In characters. An answer at its limit of 1 MB fits, with some words before it. */
    private static final int LONGEST_PASSAGE = 1_100_000;

    private static final long PULSE_NANOS = TimeUnit.SECONDS.toNanos(1) / 2;

    private final PrintStream out;
    private final StringBuilder passage = new StringBuilder();
    private String passageType = "";
    private String passageId = "";
    private boolean waiting;
    private long lastPrinted = System.nanoTime();

    Printer(PrintStream out) {
        this.out = out;
    }

    static ObjectNode event(String type) {
        return JsonNodeFactory.instance.objectNode().put("type", "acp." + type);
    }

    /** The end of a text that is too long. It is cut at white space, so that no part of a secret is left. */
    static String endOf(CharSequence text, int characters) {
        if (text.length() <= characters) {
            return text.toString();
        }
        int start = text.length() - characters;
        while (start < text.length() && !Character.isWhitespace(text.charAt(start))) {
            start++;
        }
        return "(the start is left out) …" + text.subSequence(start, text.length());
    }

    /** While a tool runs, each event says so, and the supervisor takes the silence after it for no stall. */
    synchronized void waiting(boolean forTool) {
        waiting = forTool;
    }

    /** Adds to the passage of this type and id, which ends any other. */
    synchronized void chunk(String type, String id, String text) {
        if (!type.equals(passageType) || !id.equals(passageId)) {
            endPassage();
        }
        passageType = type;
        passageId = id;
        passage.append(text);
        if (passage.length() > 2 * LONGEST_PASSAGE) {
            passage.replace(0, passage.length(), endOf(passage, LONGEST_PASSAGE));
        }
        pulse();
    }

    /** Shows the supervisor that the program is alive, though there is nothing to print. */
    synchronized void pulse() {
        if (System.nanoTime() - lastPrinted > PULSE_NANOS) {
            aside(event("pulse"));
        }
    }

    /** Returns the passage if it was a message, and else nothing. */
    synchronized String endPassage() {
        String text = endOf(passage, LONGEST_PASSAGE);
        passage.setLength(0);
        if (!text.isBlank()) {
            aside(event(passageType).put("text", text));
        }
        return passageType.equals("said") ? text : "";
    }

    synchronized void print(ObjectNode event) {
        endPassage();
        aside(event);
    }

    /** Prints an event that may come in the middle of a passage. */
    synchronized void aside(ObjectNode event) {
        out.writeBytes(((waiting ? event.put("waiting", true) : event) + "\n").getBytes(StandardCharsets.UTF_8));
        out.flush();
        lastPrinted = System.nanoTime();
    }

    void end(Ending ending, String text) {
        print(last(ending).put("text", text));
    }

    static ObjectNode last(Ending ending) {
        return event("end").put("ending", ending.name().toLowerCase(Locale.ROOT));
    }
}
