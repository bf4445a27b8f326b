package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.check.Checker;
import dev.sluice.fsm.check.Environment;
import dev.sluice.fsm.check.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Leaves its diagrams in {@code target/diagrams}, where CI has Mermaid draw each and looks for the name beside it. */
class AwkwardNamesTest {
    private static final Path SAMPLES = Path.of("target", "diagrams");

    static IntStream names() {
        return IntStream.range(0, Door.AWKWARD.size());
    }

    @ParameterizedTest
    @MethodSource("names")
    void aNameReadsBackFromEveryPlaceItIsWritten(int index) throws IOException {
        String name = Door.AWKWARD.get(index);
        var machine = Door.named(name);
        Trace trace = Checker.of(machine, true, Environment.of(List.of(name)))
                .always("shut", now -> now.state() == Door.State.SHUT)
                .run()
                .result("shut")
                .counterexample()
                .orElseThrow();

        sample(
                "node-" + index,
                name,
                Diagram.overview(Door.machine(), state -> state == Door.State.SHUT ? name : "other")
                        .toMermaid());
        sample("edge-" + index, name, Diagram.overview(machine).toMermaid());
        sample("detail-" + index, name, Diagram.detail(machine).toMermaid());
        sample(
                "inside-" + index,
                name,
                Diagram.detail(machine).leaving("BROKEN").toMermaid());
        sample("trace-" + index, name, trace.toMermaid());
    }

    private static void sample(String file, String name, String mermaid) throws IOException {
        Files.createDirectories(SAMPLES);
        Files.writeString(SAMPLES.resolve(file + ".mmd"), mermaid);
        Files.writeString(SAMPLES.resolve(file + ".txt"), name);
        String decoded = Pattern.compile("#(\\d+);")
                .matcher(mermaid)
                .replaceAll(entity -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(entity.group(1)))));
        assertThat(decoded).contains(name);
    }
}
