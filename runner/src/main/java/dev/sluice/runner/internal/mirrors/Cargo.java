package dev.sluice.runner.internal.mirrors;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;

/** The registry with which Cargo replaces crates.io. */
final class Cargo {
    private static final String SETTINGS = """
            [source.crates-io]
            replace-with = "%1$s"
            [registries.%1$s]
            index = "%2$s"
            """;

    private Cargo() {}

    static void carry(OperatorHome operator, Carried carried) {
        Path folder = operator.path("CARGO_HOME", ".cargo");
        Path file = folder.resolve(Files.exists(folder.resolve("config")) ? "config" : "config.toml");
        Origin source = operator.file(file);
        String text = carried.read(file, source);
        if (!text.contains("replace-with")) {
            return;
        }
        try {
            JsonNode settings = new TomlMapper().readTree(text);
            String name = settings.at("/source/crates-io/replace-with").asText();
            if (name.matches("[\\w-]+")) {
                String index = settings.at("/source/" + name + "/registry")
                        .asText(settings.at("/registries/" + name + "/index").asText());
                String kind = index.startsWith("sparse+") ? "sparse+" : "";
                carried.url(index.substring(kind.length()), source)
                        .ifPresent(url -> carried.file(".cargo/config.toml", SETTINGS.formatted(name, kind + url)));
            }
        } catch (JsonProcessingException | DateTimeException e) {
            carried.unusable(source, "isn't valid TOML");
        }
    }
}
