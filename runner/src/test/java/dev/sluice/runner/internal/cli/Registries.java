package dev.sluice.runner.internal.cli;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Shell;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The files of an npm, a pip and a Maven registry and of a git server, by the paths at which they are served. */
final class Registries {
    private static final String PACKUMENT = """
            {"name": "@shop/greeting", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0":
              {"name": "@shop/greeting", "version": "1.0.0", "dist": {"tarball": "%snpm/greeting.tgz"}}}}
            """;
    private static final String WHEEL = "greeting-1.0-py3-none-any.whl";

    /** The build's own downloads stand for Maven's registry, so that its real plugins are there. */
    private static final Path MAVEN = Path.of(System.getProperty("localRepository"));

    private final Path folder;

    /** @param folder where the files are made */
    Registries(Path folder) {
        this.folder = folder;
        Disk.write(
                folder.resolve("npm/package/package.json"), "{\"name\": \"@shop/greeting\", \"version\": \"1.0.0\"}");
        Disk.write(folder.resolve("npm/package/index.js"), "console.log('hello from npm')");
        Shell.run(folder.resolve("npm"), "tar czf greeting.tgz package");

        Path wheel = folder.resolve("pip/wheel");
        Disk.write(wheel.resolve("greeting.py"), "print('hello from pip')");
        Disk.write(
                wheel.resolve("greeting-1.0.dist-info/METADATA"),
                "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n");
        Disk.write(wheel.resolve("greeting-1.0.dist-info/WHEEL"), "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n");
        Disk.write(wheel.resolve("greeting-1.0.dist-info/RECORD"), "");
        Shell.run(wheel, "python3 -m zipfile -c ../" + WHEEL + " *");

        TestRepository.bare(folder.resolve("library.git")).git("update-server-info");
    }

    /** @param base the server's own URL */
    Optional<byte[]> at(String path, String base) {
        return switch (path) {
            case "/npm/@shop/greeting" -> text(PACKUMENT.formatted(base));
            case "/pip/greeting/" -> text("<!DOCTYPE html><a href=\"../%1$s\">%1$s</a>".formatted(WHEEL));
            default ->
                read(
                        path.startsWith("/maven/")
                                ? MAVEN.resolve(path.substring("/maven/".length()))
                                : folder.resolve(path.substring(1)));
        };
    }

    private static Optional<byte[]> text(String text) {
        return Optional.of(text.getBytes(StandardCharsets.UTF_8));
    }

    private static Optional<byte[]> read(Path file) {
        try {
            return Files.isRegularFile(file) ? Optional.of(Files.readAllBytes(file)) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
