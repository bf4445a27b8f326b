package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.workflow.internal.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Cuts a board's text to size, and keeps account of what was cut. Secrets go first, since a part of one isn't recognised. */
final class Excerpts {
    private final KnownSecrets secrets;
    private final List<String> leftOut = new ArrayList<>();

    Excerpts(KnownSecrets secrets) {
        this.secrets = secrets;
    }

    /** The whole text, the same from any editor. */
    String clean(String text) {
        return secrets.redact(text)
                .replace("\uFEFF", "")
                .replaceAll("\r\n?", "\n")
                .strip();
    }

    /** The start of a text that is {@link #clean} already. */
    String start(String text, int limit, String subject) {
        int length = length(text);
        if (length > limit) {
            leaveOut(String.format(
                    Locale.ROOT, "the last %,d of the %,d characters of %s", length - limit, length, subject));
        }
        return Words.cut(text, limit);
    }

    /** The text on one line, so that it can't pass for another entry of a list. A cut ends in an ellipsis. */
    String line(String text, int limit) {
        return Prose.line(clean(text), limit);
    }

    /** A {@link #line} in quotes that it can't close. */
    String quoted(String text, int limit) {
        return TextNode.valueOf(line(text, limit)).toString();
    }

    /** The first so many. The subject is what they are, in the plural. */
    <T> List<T> first(List<T> items, int limit, String subject) {
        if (items.size() > limit) {
            leaveOut("the last " + (items.size() - limit) + " of the " + items.size() + " " + subject);
        }
        return items.stream().limit(limit).toList();
    }

    /** The words complete "Left out:". */
    void leaveOut(String what) {
        leftOut.add(what);
    }

    List<String> leftOut() {
        return List.copyOf(leftOut);
    }

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }
}
