package dev.sluice.runner.internal.config;

import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.rules.Breach;
import dev.sluice.runner.internal.rules.Rule;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** One value in the file, which knows its key and line. Each reading of it either succeeds or names the mistake. */
final class Setting {
    private static final Pattern VARIABLE = Pattern.compile("\\$([A-Za-z_]\\w*)|\\$\\{([A-Za-z_]\\w*)}");
    private static final Pattern WHOLE = Pattern.compile("\\+?\\d[\\d_]{0,24}(\\.0)?");
    private static final Pattern DECIMAL = Pattern.compile("\\+?(\\d[\\d_]{0,12}(\\.\\d{0,12})?|\\.\\d{1,12})");
    /** Too short and plain to be a token that was pasted in the wrong place. */
    private static final Pattern SAFE_TO_QUOTE = Pattern.compile("[^\\p{Cntrl}:=@]{1,20}");

    private final Source source;
    private final String path;
    private final String name;
    private final int line;
    private final Node node;

    Setting(Source source, String path, String name, int line, Node node) {
        this.source = source;
        this.path = path;
        this.name = name;
        this.line = line;
        this.node = node;
    }

    /** The last part of the key, as typed. */
    String name() {
        return name;
    }

    /** The key and its line, for a message about another setting. */
    String place() {
        return path + " (line " + line + ")";
    }

    int line() {
        return line;
    }

    Path folder() {
        return source.folder();
    }

    UsageException mistake(String predicate) {
        return source.mistake(line, (path.isEmpty() ? "the file" : path) + " " + predicate);
    }

    /** Builds a value that checks itself, and gives its complaint this key and line. */
    <T> T checked(Supplier<T> build) {
        try {
            return build.get();
        } catch (UsageException e) {
            throw mistake(
                    e.getCause() instanceof Breach breach
                            ? String.valueOf(breach.getMessage())
                            : "is wrong: " + e.getMessage());
        }
    }

    /** Whether the key has no value, which counts as leaving it out. */
    boolean isBlank() {
        return node instanceof ScalarNode scalar
                && (Tag.NULL.equals(node.getTag())
                        || Names.trim(scalar.getValue()).isEmpty());
    }

    boolean isNull() {
        return Tag.NULL.equals(node.getTag());
    }

    boolean isScalar() {
        return node instanceof ScalarNode;
    }

    boolean isMapping() {
        return node instanceof MappingNode;
    }

    /** Whether the value takes several lines, with no bracket to show which is the last. */
    boolean isWrittenAsLines() {
        return node instanceof SequenceNode list
                ? list.getFlowStyle() == FlowStyle.BLOCK
                : isScalar() && Source.lineOf(node.getEndMark()) > Source.lineOf(node);
    }

    Section section(String... known) {
        return section(List.of(known));
    }

    Section section(List<String> known) {
        return new Section(this, known);
    }

    /** Keeps the value out of every report of what the file sets. */
    void markSecret() {
        source.secretKeys().add(path);
    }

    boolean isSecret() {
        return source.secretKeys().contains(path);
    }

    List<Setting> entries() {
        if (isBlank()) {
            return List.of();
        }
        if (!(node instanceof MappingNode mapping)) {
            throw mistake("must hold keys with values, as in `key: value`, not " + (isScalar() ? "text" : "a list"));
        }
        Map<String, Setting> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            Setting entry = entry(tuple);
            Setting earlier = entries.put(Names.fold(entry.name), entry);
            if (earlier != null) {
                throw entry.mistake("is set twice, here and on line " + earlier.line);
            }
        }
        return List.copyOf(entries.values());
    }

    /** The value of one key, if this is a mapping that sets it, whatever its other keys are. */
    Optional<Setting> entry(String key) {
        return isMapping()
                ? entries().stream()
                        .filter(entry -> Names.fold(entry.name).equals(key) && !entry.isBlank())
                        .findFirst()
                : Optional.empty();
    }

    private Setting entry(NodeTuple tuple) {
        int at = Source.lineOf(tuple.getKeyNode());
        if (!(tuple.getKeyNode() instanceof ScalarNode scalar)) {
            throw source.mistake(at, "a key must be a plain name");
        }
        String key = Names.trim(scalar.getValue());
        // With a colon or its space forgotten, the value becomes part of the key, and it may be a secret.
        String shown = key.replaceFirst("(?s)([\\s:=]).*", "$1...");
        return new Setting(source, path.isEmpty() ? shown : path + "." + shown, key, at, tuple.getValueNode());
    }

    /** A list's items. A single value counts as a list of one. */
    List<Setting> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> new Setting(source, path, name, Source.lineOf(item), item))
                    .toList();
        }
        if (isScalar()) {
            return List.of(this);
        }
        throw mistake("must be a list, as in [one, two]");
    }

    List<String> texts() {
        return items().stream().map(Setting::text).toList();
    }

    /** The value as typed, without looking up a variable. */
    String literal() {
        if (!(node instanceof ScalarNode scalar)) {
            throw mistake("must be a single value. Put it in quotes if it starts with a bracket or holds `: `.");
        }
        return Names.trim(scalar.getValue());
    }

    /** The variable that the value stands for, if it is {@code $NAME}. */
    Optional<String> variable() {
        Matcher reference = VARIABLE.matcher(literal());
        return reference.matches()
                ? Optional.of(Objects.requireNonNullElse(reference.group(1), reference.group(2)))
                : Optional.empty();
    }

    /** Whether {@link #text()} has something to give. */
    boolean isAvailable() {
        return variable().map(variable -> source.variable(variable).isPresent()).orElse(true);
    }

    String text() {
        String text = variable()
                .map(variable -> source.variable(variable)
                        .orElseThrow(() -> mistake("reads $" + variable + ", which isn't set in the environment")))
                .orElseGet(this::literal);
        if (text.isEmpty()) {
            throw mistake("has an empty item");
        }
        return Names.trim(text);
    }

    /** Like {@link #text()}, but a program's argument may be empty. */
    String argument() {
        return literal().isEmpty() ? "" : text();
    }

    boolean flag() {
        return switch (Names.fold(text())) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw expected("true or false");
        };
    }

    int integer(Rule<Long> rule) {
        return (int) whole(rule, Integer.MAX_VALUE);
    }

    long whole(Rule<Long> rule, long most) {
        if (!WHOLE.matcher(text()).matches()) {
            throw expected(rule.demand());
        }
        if (number().compareTo(BigDecimal.valueOf(most)) > 0) {
            throw expected("at most " + most);
        }
        return obeying(rule, number().longValue());
    }

    double dollars() {
        if (!DECIMAL.matcher(text()).matches()) {
            throw expected(Rule.DOLLARS.demand());
        }
        return obeying(Rule.DOLLARS, number().doubleValue());
    }

    private <T> T obeying(Rule<T> rule, T value) {
        if (!rule.allows().test(value)) {
            throw expected(rule.demand());
        }
        return value;
    }

    private BigDecimal number() {
        return new BigDecimal(text().replace("_", ""));
    }

    Duration duration() {
        return Durations.parse(text()).orElseThrow(() -> expected("a duration such as 500ms, 30s, 5m or 1h"));
    }

    Duration positiveDuration() {
        return obeying(Rule.TIME, duration());
    }

    /** One of these words, spelled as given here. */
    String oneOf(String... words) {
        List<String> known = List.of(words);
        return Names.find(text(), known).orElseThrow(() -> expected(Names.alternatives(known)));
    }

    /** The file that a path in the configuration names. */
    Path resolve(String path) {
        boolean atHome = path.equals("~") || path.startsWith("~/");
        String home = source.variable("HOME").orElse(System.getProperty("user.home"));
        return (atHome ? Path.of(home, path.substring(1)) : source.folder().resolve(path)).normalize();
    }

    Path path() {
        String text = text();
        try {
            return resolve(text);
        } catch (InvalidPathException e) {
            throw mistake("isn't a path: " + e.getReason());
        }
    }

    /** No mistake quotes the value, since a URL can be a secret. */
    URI url() {
        try {
            URI url = new URI(text());
            if (url.getHost() != null
                    && url.getScheme() != null
                    && url.getScheme().matches("(?i)https?")) {
                return url;
            }
        } catch (URISyntaxException e) {
            throw mistake("isn't a URL: " + e.getReason());
        }
        throw mistake("must be a URL that starts with https://");
    }

    UsageException expected(String what) {
        String found = variable()
                .map(variable -> ", which $" + variable + " isn't")
                .orElse(SAFE_TO_QUOTE.matcher(literal()).matches() ? ", not '" + literal() + "'" : "");
        return mistake("must be " + what + found);
    }
}
