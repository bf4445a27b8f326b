package dev.sluice.fsm.xstate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One node process that runs charts in XState. */
final class XState implements AutoCloseable {
    private static final Path HOME = Path.of("../.ci/xstate").toAbsolutePath().normalize();

    private final Map<Class<?>, RecordComponent[]> components = new HashMap<>();
    private final Path errors;
    private final Process node;
    private final BufferedReader output;

    XState(Iterable<Statechart> charts, Path scratch) throws IOException, ReflectiveOperationException {
        Path input = scratch.resolve("charts.jsonl");
        try (Writer writer = Files.newBufferedWriter(input)) {
            for (Statechart chart : charts) {
                writer.write(json(chart) + "\n");
            }
        }
        errors = scratch.resolve("errors.txt");
        node = new ProcessBuilder("node", HOME.resolve("run.mjs").toString())
                .redirectInput(input.toFile())
                .redirectError(errors.toFile())
                .start();
        output = node.inputReader(StandardCharsets.UTF_8);
    }

    /** Skips the test without node or XState, except in CI, where it fails. */
    static void require() throws InterruptedException {
        require(hasNode(), "node isn't on the PATH");
        require(
                Files.isDirectory(HOME.resolve("node_modules/xstate")),
                "XState isn't installed. Run: npm ci --prefix .ci/xstate --ignore-scripts");
    }

    /** What held in the next chart after the start and after each input. */
    List<String> next() throws IOException {
        String line = output.readLine();
        if (line == null) {
            throw new AssertionError("node ended early:\n" + Files.readString(errors));
        }
        return List.of(line.split("\t"));
    }

    @Override
    public void close() throws IOException {
        node.destroyForcibly().onExit().join();
        output.close();
    }

    private static void require(boolean isThere, String otherwise) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(isThere).as(otherwise).isTrue();
        }
        assumeTrue(isThere, otherwise);
    }

    private static boolean hasNode() throws InterruptedException {
        try {
            return new ProcessBuilder("node", "--version").start().waitFor() == 0;
        } catch (IOException missing) {
            return false;
        }
    }

    /** No string in a chart needs escaping. */
    private String json(@Nullable Object value) throws ReflectiveOperationException {
        if (value instanceof List<?> list) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            for (Object item : list) {
                items.add(json(item));
            }
            return items.toString();
        }
        if (value instanceof Record) {
            StringJoiner fields = new StringJoiner(",", "{", "}");
            for (RecordComponent field : components.computeIfAbsent(value.getClass(), Class::getRecordComponents)) {
                fields.add(
                        json(field.getName()) + ":" + json(field.getAccessor().invoke(value)));
            }
            return fields.toString();
        }
        return value instanceof String || value instanceof Enum ? "\"" + value + "\"" : String.valueOf(value);
    }
}
