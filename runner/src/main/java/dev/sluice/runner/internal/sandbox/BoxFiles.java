package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Writes the files that a sandbox starts from. A job has its own copies, so an upgrade changes none that is running. */
final class BoxFiles {
    private static final String PROXY_JAR = "proxy-%08x.jar".formatted(Arrays.hashCode(resource("proxy.jar")));

    private BoxFiles() {}

    static void write(Box box, BoxLayout layout, Needs needs) {
        Disk.delete(box.folder());
        List.of(box.home(), box.temporary(), box.out()).forEach(Disk::makeFolder);
        for (String script : List.of("outside.sh", "inside.sh", "connect.sh")) {
            Disk.write(box.run().resolve(script), new String(resource(script), StandardCharsets.UTF_8));
        }
        Disk.write(box.run().resolve("passwd"), SandboxUser.ofJobs().passwd(layout.home()));
        needs.homeFiles().forEach((name, text) -> {
            if (layout.keeps(name)) {
                Disk.write(box.home().resolve(name), text);
            }
        });
        needs.homeLinks().forEach((name, target) -> {
            if (layout.keeps(name)) {
                Disk.link(box.home().resolve(name), target);
            }
        });
    }

    /** The proxy's program, named by its content. A host's own class path may lie inside another jar, where Java can't start it. */
    static Path proxyJar(Path folder) {
        Path jar = folder.resolve(PROXY_JAR);
        if (!Files.exists(jar)) {
            Disk.replace(jar, resource("proxy.jar"));
        }
        return jar;
    }

    private static byte[] resource(String name) {
        try (InputStream bytes = Objects.requireNonNull(BoxFiles.class.getResourceAsStream(name), name)) {
            return bytes.readAllBytes();
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }
}
