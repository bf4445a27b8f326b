package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In these pages, a comment before each block of code names the example that it is taken from. */
class SnippetsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK =
            Pattern.compile("^([^\n]*)\n```(?:java|mermaid)\n(.*?)^```", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern SOURCE = Pattern.compile("<!-- (examples/\\S+) -->");

    @ParameterizedTest
    @ValueSource(strings = {"library.md", "checking.md", "embedding.md"})
    void everySnippetIsAPieceOfAnExample(String page) throws IOException {
        var blocks = BLOCK.matcher(String.join(
                        "\n", Files.readAllLines(ROOT.resolve("docs").resolve(page))))
                .results()
                .toList();

        assertThat(blocks).isNotEmpty();
        for (var block : blocks) {
            Matcher source = SOURCE.matcher(block.group(1));
            assertThat(source.matches())
                    .as("a comment names the example of:%n%s", block.group(2))
                    .isTrue();
            assertThat(unindented(Files.readString(ROOT.resolve(source.group(1)))))
                    .as(source.group(1))
                    .containsSequence(unindented(block.group(2)));
        }
    }

    private static List<String> unindented(String code) {
        return code.lines().map(String::strip).toList();
    }
}
