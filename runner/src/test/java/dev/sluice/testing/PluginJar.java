package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.plugin.ServiceProvider;
import dev.sluice.workflow.WorkflowProvider;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;

/** Compiles a provider, which no class path has, into a jar. */
public final class PluginJar {
    private PluginJar() {}

    /** A jar whose provider declares {@link SignOff} under this name. */
    public static Path signOff(Path jar, String provider, String name) throws IOException {
        return write(
                jar, provider, "return dev.sluice.testing.SignOff.named(policy, \"" + name + "\");", entries -> {});
    }

    /** A jar whose provider has this body, after a change to its entries. */
    public static Path write(Path jar, String provider, String body, Consumer<Map<String, byte[]>> change)
            throws IOException {
        return compile(
                jar,
                WorkflowProvider.class,
                provider,
                "public Workflow<?, ?> workflow(Policy policy) { " + body + " }",
                change);
    }

    /** A jar whose provider of a board, a forge or a chat has this type, these keys and this {@code create} method. */
    public static Path service(Path jar, Class<? extends ServiceProvider> kind, String type, String keys, String create)
            throws IOException {
        String members = """
        public String type() { return "%s"; }
        public List<String> keys() { return List.of("%s".split(" ")); }
        public %s""".formatted(type, keys, create);
        return compile(jar, kind, "Own" + kind.getSimpleName(), members, entries -> {});
    }

    private static Path compile(
            Path jar, Class<?> kind, String provider, String members, Consumer<Map<String, byte[]>> change)
            throws IOException {
        Path build = Files.createTempDirectory(Files.createDirectories(jar.getParent()), "build");
        Path source =
                Files.writeString(build.resolve(provider + ".java"), """
        import dev.sluice.plugin.*;
        import dev.sluice.port.*;
        import dev.sluice.workflow.*;
        import java.util.*;
        public class %s implements %s { %s }""".formatted(provider, kind.getName(), members));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString()))
                .isZero();
        Map<String, byte[]> entries = new TreeMap<>();
        entries.put(provider + ".class", Files.readAllBytes(build.resolve(provider + ".class")));
        entries.put("META-INF/services/" + kind.getName(), (provider + "\r\n").getBytes(StandardCharsets.UTF_8));
        for (Class<?> type : SignOff.class.getNestMembers()) {
            String file = type.getName().replace('.', '/') + ".class";
            try (InputStream in = type.getResourceAsStream("/" + file)) {
                entries.put(file, in.readAllBytes());
            }
        }
        change.accept(entries);
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return jar;
    }
}
