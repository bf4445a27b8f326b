package dev.sluice.runner.internal.sandbox;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A target of a Makefile, or a script of a {@code package.json}. The rest of such a file has nothing to do with the call.
 *
 * @param name empty for a Makefile's first target
 */
record BuildTarget(Path file, String name) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> PACKAGE_MANAGERS = Set.of("npm", "pnpm", "yarn", "bun");
    private static final Pattern RULE = Pattern.compile("(?m)^(\\w[^:=\\n]*+):(?!=)(.*+)((?:\\R\\t.*+)*+)");
    private static final Pattern DEFINITION = Pattern.compile("(?m)^(\\w++) *+[:?]?= *+(.{0,200}+)$");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$[({](\\w++)[)}]");

    /** Each plain argument is taken for a name. One that is none, such as {@code run}, has no commands. */
    static Stream<BuildTarget> of(List<String> call, Path folder) {
        String program = call.stream().findFirst().orElse("");
        List<String> names = call.stream()
                .skip(1)
                .filter(word -> !word.startsWith("-") && !word.contains("="))
                .toList();
        if (program.equals("make")) {
            return (names.isEmpty() ? Stream.of("") : names.stream())
                    .map(name -> new BuildTarget(folder.resolve("Makefile"), name));
        }
        return PACKAGE_MANAGERS.contains(program)
                ? names.stream().map(name -> new BuildTarget(folder.resolve("package.json"), name))
                : Stream.empty();
    }

    /** The task as a shell script, given its file's text. */
    String script(String text) {
        try {
            return file.endsWith("Makefile")
                    ? recipe(text)
                    : JSON.readTree(text).path("scripts").path(name).asText();
        } catch (JsonProcessingException malformed) {
            return "";
        }
    }

    private String recipe(String makefile) {
        Map<String, String> variables = new HashMap<>(Map.of("MAKE", "make"));
        DEFINITION.matcher(makefile).results().forEach(line -> variables.put(line.group(1), line.group(2)));
        String script = RULE.matcher(makefile)
                .results()
                .filter(rule ->
                        name.isEmpty() || List.of(rule.group(1).split(" ")).contains(name))
                .limit(name.isEmpty() ? 1 : Long.MAX_VALUE)
                .map(rule -> makingOf(rule.group(2)) + rule.group(3).replaceAll("(?m)^\\t[@+-]*", ""))
                .collect(Collectors.joining("\n"));
        return REFERENCE
                .matcher(script)
                .replaceAll(use -> Matcher.quoteReplacement(
                        use.group(1) == null ? "$" : variables.getOrDefault(use.group(1), "${" + use.group(1) + "}")));
    }

    private static String makingOf(String prerequisites) {
        String names = prerequisites.replaceFirst("#.*", "");
        return names.isBlank() ? "" : "make " + names;
    }
}
