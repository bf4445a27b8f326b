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
    private static final String NO_REGISTRY = SETTINGS.formatted("withheld", Carried.NOWHERE);
    private static final String FILE = ".cargo/config.toml";
    private static final String PUBLIC = "crates-io";

    private Cargo() {}

    static void carry(OperatorHome operator, Carried carried) {
        Path folder = operator.path("CARGO_HOME", ".cargo");
        Path file = folder.resolve(Files.exists(folder.resolve("config")) ? "config" : "config.toml");
        Origin source = operator.file(file);
        String text = carried.read(file, source).orElse(NO_REGISTRY);
        if (!text.contains("replace-with")) {
            return;
        }
        try {
            JsonNode settings = new TomlMapper().readTree(text);
            String name = replacement(settings.path("source"));
            String index = settings.path("source")
                    .path(name)
                    .path("registry")
                    .asText(settings.path("registries").path(name).path("index").asText());
            String kind = index.startsWith("sparse+") ? "sparse+" : "";
            // The name is kept where it can be, since a passed token's variable is named after it.
            String plainName = name.matches("[\\w-]+") ? name : "mirror";
            if (!name.equals(PUBLIC)) {
                carried.url(index.substring(kind.length()), source)
                        .ifPresent(url -> carried.file(FILE, SETTINGS.formatted(plainName, kind + url)));
            }
        } catch (JsonProcessingException | DateTimeException e) {
            carried.broken(source, "isn't valid TOML");
            carried.file(FILE, NO_REGISTRY);
        }
    }

    /** A replacement may be replaced in turn. The count of sources bounds a circle. */
    private static String replacement(JsonNode sources) {
        String name = PUBLIC;
        for (int step = 0; step < sources.size(); step++) {
            name = sources.path(name).path("replace-with").asText(name);
        }
        return name;
    }
}
