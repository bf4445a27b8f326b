package dev.sluice.runner.internal.agent;

import java.util.UUID;

/** Puts other people's text between the tags of one prompt. */
final class Fences {
    /** Chosen after all the text was written, so no text can close its own fence. */
    private final String mark = UUID.randomUUID().toString().substring(0, 8);

    String mark() {
        return mark;
    }

    /** Blank text gets no fence. */
    String around(String name, String text) {
        return aroundExactly(name, text.replace("\r\n", "\n").stripTrailing());
    }

    String aroundExactly(String name, String text) {
        String tag = name + "-" + mark;
        return text.isBlank() ? "" : "<" + tag + ">\n" + text + "\n</" + tag + ">";
    }
}
