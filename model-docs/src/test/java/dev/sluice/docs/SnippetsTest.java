package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A comment before each Java block in the docs names the example that it is taken from. The block starts with the imports
 * that it needs and that its page hasn't shown yet, and a blank line. A diagram with such a comment is compared too.
 */
class SnippetsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK =
            Pattern.compile("^(?:([^\n]*)\n)? *```(java|mermaid)\n(.*?)^ *```", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern SOURCE = Pattern.compile(" *<!-- (examples/\\S+) -->");
    private static final Pattern TEXT_OR_COMMENT =
            Pattern.compile("\"\"\".*?\"\"\"|\"(?:\\\\.|[^\"\\\\])*+\"|'\\\\?.'|//[^\n]*|/\\*.*?\\*/", Pattern.DOTALL);
    private static final Pattern UNQUALIFIED_NAME = Pattern.compile("(?<![\\w.]|::)\\w+");

    static List<String> pages() throws IOException {
        List<String> pages = new ArrayList<>();
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            for (Path file : Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
                    .toList()) {
                if (file.toString().endsWith(".md") && Files.readString(file).contains("```java")) {
                    pages.add(ROOT.relativize(file).toString());
                }
            }
        }
        return pages;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pages")
    void everySnippetIsAPieceOfAnExampleAndNamesItsImports(String page) throws IOException {
        List<String> faults = faults(ROOT, Files.readString(ROOT.resolve(page)));

        assertThat(faults)
                .withFailMessage(() -> page + "\n" + String.join("\n\n", faults))
                .isEmpty();
    }

    private static List<String> faults(Path root, String page) throws IOException {
        List<String> faults = new ArrayList<>();
        List<String> shownSoFar = new ArrayList<>();
        String text = page.lines().map(String::stripTrailing).collect(Collectors.joining("\n"));
        for (MatchResult block : BLOCK.matcher(text).results().toList()) {
            String place = "The block at line "
                    + text.substring(0, block.start(2)).lines().count();
            Matcher source = SOURCE.matcher(String.valueOf(block.group(1)));
            if (!source.matches()) {
                if (block.group(2).equals("java")) {
                    faults.add(place + " has no comment that names its example");
                }
                continue;
            }
            List<String> example = unindented(Files.readString(root.resolve(source.group(1))));
            List<String> imports =
                    example.stream().filter(SnippetsTest::isImport).toList();
            List<String> lines = unindented(block.group(3));
            List<String> shown =
                    lines.stream().takeWhile(SnippetsTest::isImport).toList();
            List<String> piece =
                    lines.stream().skip(shown.size()).dropWhile(String::isEmpty).toList();
            shownSoFar.addAll(shown);

            if (piece.isEmpty() || Collections.indexOfSubList(example, piece) < 0) {
                faults.add(place + " is not a piece of " + source.group(1));
            }
            List<String> foreign = shown.stream()
                    .filter(line -> imports.stream().noneMatch(real -> covers(line, real)))
                    .toList();
            if (!foreign.isEmpty()) {
                faults.add(place + " shows imports that its example lacks:\n" + String.join("\n", foreign));
            }
            List<String> missing = needed(imports, piece).stream()
                    .filter(real -> shownSoFar.stream().noneMatch(line -> covers(line, real)))
                    .toList();
            if (!missing.isEmpty()) {
                faults.add(place + " must start with:\n" + String.join("\n", missing));
                shownSoFar.addAll(missing);
            }
        }
        return faults;
    }

    /** An example's own wildcard always counts as needed, since its text doesn't say which names it brings. */
    private static List<String> needed(List<String> imports, List<String> piece) {
        String code = TEXT_OR_COMMENT.matcher(String.join("\n", piece)).replaceAll(" ");
        Set<String> names =
                UNQUALIFIED_NAME.matcher(code).results().map(MatchResult::group).collect(Collectors.toSet());
        return imports.stream()
                .filter(line -> line.endsWith("*;")
                        || names.contains(line.substring(line.lastIndexOf('.') + 1, line.indexOf(';'))))
                .toList();
    }

    private static boolean covers(String shown, String real) {
        return shown.equals(real) || shown.equals(real.substring(0, real.lastIndexOf('.')) + ".*;");
    }

    private static boolean isImport(String line) {
        return line.startsWith("import ");
    }

    private static List<String> unindented(String code) {
        return code.lines().map(String::strip).toList();
    }

    @Nested
    class TheRules {
        private static final String LIST = "import java.util.List;\n";
        private static final String MAX = "import static java.lang.Math.max;\n";
        private static final String PIECE = "var sizes = List.of(max(1, 2));\n";
        private static final String LOOKALIKES = "var name = other.max(\"List\"); // Not a Set.\n";

        @TempDir
        Path root;

        @BeforeEach
        void writeAnExample() throws IOException {
            Files.writeString(
                    Files.createDirectory(root.resolve("examples")).resolve("A.java"),
                    MAX + LIST + "import java.util.Set;\n\n    " + PIECE + LOOKALIKES);
        }

        @Test
        void missingImportsAreSpelledOut() throws IOException {
            assertThat(faults(root, block(PIECE)))
                    .containsExactly("The block at line 2 must start with:\n" + MAX + LIST.strip());
        }

        @Test
        void anEarlierBlocksImportsCountAndALaterOnesDoNot() throws IOException {
            String complete = block(MAX + LIST + "\n" + PIECE);

            assertThat(faults(root, complete + block(PIECE))).isEmpty();
            assertThat(faults(root, block(PIECE) + complete)).hasSize(1);
        }

        @Test
        void aWildcardCoversItsOwnPackageOnly() throws IOException {
            assertThat(faults(root, block("import static java.lang.Math.*;\nimport java.util.*;\n\n" + PIECE)))
                    .isEmpty();
            assertThat(faults(root, block(MAX + "import java.*;\n\n" + PIECE)))
                    .containsExactly(
                            "The block at line 2 shows imports that its example lacks:\nimport java.*;",
                            "The block at line 2 must start with:\n" + LIST.strip());
        }

        @Test
        void textCommentsAndQualifiedNamesNeedNoImport() throws IOException {
            assertThat(faults(root, block(LOOKALIKES))).isEmpty();
        }

        @Test
        void codeFromNoExampleFails() throws IOException {
            assertThat(faults(root, block("var other = 1;\n")))
                    .containsExactly("The block at line 2 is not a piece of examples/A.java");
            assertThat(faults(root, "```java\n" + PIECE + "```\n"))
                    .containsExactly("The block at line 1 has no comment that names its example");
        }

        private static String block(String code) {
            return "<!-- examples/A.java -->\n```java\n" + code + "```\n";
        }
    }
}
