package dev.sluice.runner.internal.config;

import dev.sluice.runner.UsageException;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A configuration file and the environment in which it is read. */
final class Source {
    private final Path file;
    private final FileContent content;
    private final Map<String, String> environment;
    private final Set<String> secretKeys = new HashSet<>();

    private Source(Path file, FileContent content, Map<String, String> environment) {
        this.file = file;
        this.content = content;
        this.environment = environment;
    }

    static Source open(Path file, Map<String, String> environment) {
        Path whole = file.toAbsolutePath().normalize();
        return new Source(whole, FileContent.read(whole), environment);
    }

    Source with(FileContent other) {
        return new Source(file, other, environment);
    }

    Map<String, String> environment() {
        return environment;
    }

    /** The keys that have been read as secrets, since only a plugin knows which of its own are. */
    Set<String> secretKeys() {
        return secretKeys;
    }

    FileContent content() {
        return content;
    }

    Path file() {
        return file;
    }

    Path folder() {
        return Objects.requireNonNullElse(file.getParent(), file);
    }

    /** A variable's value, unless it is unset or blank. */
    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }

    Setting read() {
        byte[] bytes = content.bytes();
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setMaxAliasesForCollections(1000)
                .build();
        try {
            Node root = new Compose(settings)
                    .composeInputStream(new ByteArrayInputStream(bytes))
                    .orElseThrow(() -> new UsageException(file + " is empty. It needs `projects`."));
            return new Setting(this, "", "", lineOf(root), root);
        } catch (MarkedYamlEngineException e) {
            throw syntaxError(e, new String(bytes, StandardCharsets.UTF_8));
        } catch (YamlEngineException e) {
            throw new UsageException(file
                    + (e.getCause() instanceof CharacterCodingException
                            ? " isn't UTF-8 text. Save it as UTF-8."
                            : " isn't valid YAML: " + e.getMessage()));
        } catch (StackOverflowError e) {
            throw new UsageException(file + " is nested too deeply to be a configuration");
        }
    }

    UsageException mistake(int line, String message) {
        return new UsageException(file + ", line " + line + ": " + message);
    }

    static int lineOf(Node node) {
        return lineOf(node.getStartMark());
    }

    static int lineOf(Optional<Mark> mark) {
        return mark.map(at -> at.getLine() + 1).orElse(1);
    }

    /** The parser's own message and the exception itself are left out, because they quote the line, secret and all. */
    private UsageException syntaxError(MarkedYamlEngineException e, String text) {
        int line = lineOf(e.getProblemMark());
        String problem = e.getProblem().replaceFirst("(undefined alias|undefined tag handle) .*", "$1");
        String context = e.getContextMark().isEmpty() || lineOf(e.getContextMark()) == line
                ? ""
                : " (" + e.getContext() + " that starts on line " + lineOf(e.getContextMark()) + ")";

        return mistake(line, "not valid YAML: " + problem + context + ". " + hint(problem, text));
    }

    private static String hint(String problem, String text) {
        int noBreakSpace = text.indexOf('\u00A0');
        if (problem.contains("TAB")) {
            return "Indent with spaces.";
        }
        if (noBreakSpace >= 0) {
            return "Line " + text.substring(0, noBreakSpace + 1).lines().count()
                    + " holds a no-break space, as text copied from a web page may. Type a plain one.";
        }
        return "Check the indentation, and quote a value that holds `: ` or starts with a symbol.";
    }
}
