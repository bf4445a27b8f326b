package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.ShippedJar;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Writes the files that a sandbox starts from. A job has its own copies, so an upgrade changes none that is running. */
final class BoxFiles {
    static final ShippedJar PROXY = new ShippedJar(BoxFiles.class, "proxy");

    private BoxFiles() {}

    static void write(Box box, BoxLayout layout, Needs needs) {
        Disk.delete(box.folder());
        List.of(box.home(), box.temporary(), box.out()).forEach(Disk::makeFolder);
        for (String script : List.of("outside.sh", "inside.sh", "connect.sh")) {
            Disk.write(box.run().resolve(script), new String(resource(script), StandardCharsets.UTF_8));
        }
        Disk.write(box.run().resolve("passwd"), SandboxUser.ofJobs().passwd(layout.home()));
        for (Path path : needs.blanks()) {
            if (Files.isDirectory(path)) {
                Disk.makeFolder(box.blankFor(path));
            } else {
                Disk.write(box.blankFor(path), "");
            }
        }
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

    private static byte[] resource(String name) {
        try (InputStream bytes = Objects.requireNonNull(BoxFiles.class.getResourceAsStream(name), name)) {
            return bytes.readAllBytes();
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }
}
