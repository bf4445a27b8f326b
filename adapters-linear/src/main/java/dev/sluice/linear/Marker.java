package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Text;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Tells Sluice's comments from those of the person whose key it uses. Linear hides no markup, so the marker is a visible
 * signature. It holds the start of the comment's own id, so a copy in another comment marks nothing.
 */
final class Marker {
    private static final int DIGITS = 8;
    private static final Pattern ANY = Pattern.compile("Sluice [0-9a-f]{" + DIGITS + "}");

    /** How the unsigned comments of an older Sluice begin. They are still on people's issues. */
    private static final Pattern UNSIGNED = Pattern.compile("Worker spawned: an agent is planning this ticket\\."
            + "|Sluice needs a person\\. "
            + "|Sluice couldn't finish this ticket\\. "
            + "|Done: (?:pull request \\d+|\\S*://\\S+) was merged"
            + "|\\*\\*Follow-up to \\w+-\\d+: ");

    private Marker() {}

    /** The text and its signature, in at most {@code limit} UTF-16 units. */
    static String sign(UUID commentId, String text, int limit) {
        String ending = ending(commentId.toString());
        return Text.cut(text, limit - ending.length()) + ending;
    }

    /** A signed comment is Sluice's whoever posted it, since the key may have changed hands since. */
    static boolean isOn(JsonNode comment) {
        String body = comment.path("body").asText();
        return body.contains(signature(comment.path("id").asText()))
                || (comment.at("/user/isMe").asBoolean()
                        && !comment.hasNonNull("parentId")
                        && UNSIGNED.matcher(body).lookingAt()
                        && !ANY.matcher(body).find());
    }

    /** A comment's text without its own signature. */
    static String strip(JsonNode comment) {
        return comment.path("body").asText().replace(ending(comment.path("id").asText()), "");
    }

    private static String ending(String commentId) {
        return "\n\n— " + signature(commentId);
    }

    /** The signature holds nothing that Linear would rewrite when it normalises Markdown. */
    private static String signature(String commentId) {
        return "Sluice " + Text.cut(commentId, DIGITS, "");
    }
}
