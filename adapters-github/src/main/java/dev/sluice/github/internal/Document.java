package dev.sluice.github.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** One GraphQL operation with the fragments that it uses, from the {@code .graphql} files beside this class. */
record Document(String text) {
    private static final Pattern DEFINITION =
            Pattern.compile("^(?:query|mutation|fragment) (\\w+).*?^}", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern SPREAD = Pattern.compile("\\.\\.\\.(\\w+)");
    private static final Map<String, String> DEFINITIONS = load("forge.graphql", "board.graphql", "discussion.graphql");

    static Document named(String name) {
        return of(definition(name));
    }

    static Document of(String operation) {
        Set<String> parts = new LinkedHashSet<>();
        collect(operation, parts);
        return new Document(String.join("\n", parts));
    }

    static List<Document> all() {
        return DEFINITIONS.values().stream()
                .filter(text -> !text.startsWith("fragment"))
                .map(Document::of)
                .toList();
    }

    private static void collect(String text, Set<String> parts) {
        if (parts.add(text)) {
            SPREAD.matcher(text).results().forEach(spread -> collect(definition(spread.group(1)), parts));
        }
    }

    private static String definition(String name) {
        return Objects.requireNonNull(DEFINITIONS.get(name), name);
    }

    private static Map<String, String> load(String... resources) {
        Map<String, String> definitions = new HashMap<>();
        for (String resource : resources) {
            try (InputStream in = Objects.requireNonNull(Document.class.getResourceAsStream(resource), resource)) {
                DEFINITION
                        .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                        .results()
                        .forEach(match -> definitions.put(match.group(1), match.group()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return definitions;
    }
}
