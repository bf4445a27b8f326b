package dev.sluice.runner.internal.config;

import dev.sluice.runner.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Loads configurations from a folder and an environment of the test's own. */
abstract class ConfigFixture {
    @TempDir
    Path folder;

    final Map<String, String> environment = new HashMap<>(Map.of("TOKEN", "secret-value"));

    Project project(String... lines) throws IOException {
        return load("projects:\n  shop:\n    " + String.join("\n    ", lines) + "\n")
                .projects()
                .get(0);
    }

    Config load(String yaml) throws IOException {
        return Config.load(Files.writeString(folder.resolve("sluice.yaml"), yaml), environment, name -> true);
    }
}
