package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Leaves diagrams in {@code target/diagrams}, where CI has Mermaid draw each and looks for the texts beside it. */
final class Samples {
    private static final Path FOLDER = Path.of("target", "diagrams");

    private Samples() {}

    /** The drawing must show the texts, and all of the diagram's names, effects and labels. The DOT is for people to view. */
    static void write(String file, Diagram diagram, List<String> texts) throws IOException {
        Stream<String> all = Stream.of(
                        texts.stream(),
                        diagram.nodes().stream().map(Diagram.Node::name),
                        diagram.nodes().stream().flatMap(node -> Labels.effects(node).stream()),
                        diagram.edges().stream().flatMap(edge -> edge.label().stream()))
                .flatMap(some -> some);
        write(file, diagram.toMermaid(), all.toList());
        Files.writeString(FOLDER.resolve(file + ".dot"), diagram.toDot());
    }

    static void write(String file, String mermaid, List<String> texts) throws IOException {
        Files.createDirectories(FOLDER);
        Files.writeString(FOLDER.resolve(file + ".mmd"), mermaid);
        Files.writeString(FOLDER.resolve(file + ".txt"), String.join("\n", texts));
        String decoded = Pattern.compile("#(\\d+);")
                .matcher(mermaid)
                .replaceAll(entity -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(entity.group(1)))));
        assertThat(decoded).contains(texts);
    }
}
