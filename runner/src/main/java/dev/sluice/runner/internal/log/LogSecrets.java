package dev.sluice.runner.internal.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Hides the known secrets in output, also where escapes or a terminal's codes stand inside one. */
public final class LogSecrets {
    private static final String CUT = KnownSecrets.CUT;
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|(.))");

    /** An event may quote a command that quotes JSON. */
    private static final int DEEPEST_QUOTING = 3;

    final KnownSecrets known;
    private final boolean none;

    public LogSecrets(KnownSecrets secrets) {
        this.known = secrets.snapshot();
        this.none = known.all().isEmpty();
    }

    /** As {@link TerminalText#plain plain} text. */
    public String readable(String text) {
        String safe = verbatim(text);
        String plain = TerminalText.plain(safe);
        return plain.length() == safe.length() ? plain : known.redact(plain);
    }

    /** Unchanged, unless it holds a secret. A line of JSON stays one. */
    String verbatim(String text) {
        if (none || text.isEmpty()) {
            return text;
        }
        String safe = masked(text);
        return safe.indexOf('\\') < 0
                ? safe
                : Arrays.stream(safe.split("\n", -1)).map(this::line).collect(Collectors.joining("\n"));
    }

    /** For output that may have ended in the middle of a secret. */
    String unfinished(String text) {
        String safe = masked(text + CUT);
        return safe.endsWith(CUT) ? safe.substring(0, safe.length() - CUT.length()) : safe;
    }

    /** Whether an excerpt holds a secret, or begins or ends with a part of one. */
    boolean touches(String excerpt) {
        String marked = CUT + excerpt + CUT;
        return !verbatim(marked).equals(marked);
    }

    private String line(String line) {
        String safe = withEscapesResolved(line);
        return safe.equals(line)
                ? line
                : Events.parse(line).map(event -> within(event).toString()).orElse(safe);
    }

    private JsonNode within(JsonNode node) {
        if (node.isObject()) {
            ObjectNode safe = JsonNodeFactory.instance.objectNode();
            node.properties().forEach(member -> safe.set(verbatim(member.getKey()), within(member.getValue())));
            return safe;
        }
        if (node.isArray()) {
            ArrayNode safe = JsonNodeFactory.instance.arrayNode();
            node.forEach(element -> safe.add(within(element)));
            return safe;
        }
        return node.isTextual() ? TextNode.valueOf(verbatim(node.asText())) : node;
    }

    /** The line as it is, unless resolving its escapes brings a secret to light. */
    private String withEscapesResolved(String line) {
        String safe = line;
        String form = line;
        for (int depth = 0; depth < DEEPEST_QUOTING && form.indexOf('\\') >= 0; depth++) {
            String resolved = ESCAPE.matcher(form).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape)));
            form = masked(resolved);
            safe = form.equals(resolved) ? safe : form;
        }
        return safe;
    }

    private static String meaning(MatchResult escape) {
        if (escape.group(1) != null) {
            return Character.toString(Integer.parseInt(escape.group(1), 16));
        }
        return switch (escape.group(2)) {
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            default -> escape.group(2);
        };
    }

    /** A search that colours its match puts codes inside a secret. */
    private String masked(String text) {
        String safe = known.redact(text);
        String bare = TerminalText.withoutCodes(safe);
        if (bare.length() == safe.length()) {
            return safe;
        }
        String safer = known.redact(bare);
        return safer.equals(bare) ? safe : safer;
    }
}
