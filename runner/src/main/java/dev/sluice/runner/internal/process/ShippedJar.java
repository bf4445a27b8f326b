package dev.sluice.runner.internal.process;

import dev.sluice.runner.internal.disk.Disk;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A program of Sluice's that is a resource. A host's own class path may lie inside another jar, where Java can't start it. */
public final class ShippedJar {
    private final Class<?> neighbour;
    private final String name;
    private volatile @Nullable String fileName;

    /** The resource is {@code NAME.jar}, beside the class. */
    public ShippedJar(Class<?> neighbour, String name) {
        this.neighbour = neighbour;
        this.name = name;
    }

    /** The Java that runs this process. */
    public static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    /** Its copy in a folder. That is named by its content, so an upgrade changes none that is running. */
    public Path in(Path folder) {
        String known = fileName;
        if (known == null) {
            known = "%s-%08x.jar".formatted(name, Arrays.hashCode(content()));
            fileName = known;
        }
        Path jar = folder.resolve(known);
        if (!Files.exists(jar)) {
            Disk.replace(jar, content());
        }
        return jar;
    }

    private byte[] content() {
        return Disk.io(() -> {
            try (InputStream bytes = Objects.requireNonNull(neighbour.getResourceAsStream(name + ".jar"), name)) {
                return bytes.readAllBytes();
            }
        });
    }
}
