package dev.sluice.runner.internal.agent;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A project's own folder for what build tools download, for an agent that may not write to the home folder. The
 * operator's caches stay read-only, so an agent can't plant code in them.
 */
public record Caches(Path folder) {
    /** Each tool's variable, and its part of the folder. Many more tools follow {@code XDG_CACHE_HOME}. */
    private static final Map<String, String> PLACES = Map.ofEntries(
            Map.entry("XDG_CACHE_HOME", "xdg"),
            Map.entry("npm_config_cache", "npm"),
            Map.entry("PNPM_HOME", "pnpm"),
            Map.entry("YARN_GLOBAL_FOLDER", "yarn"),
            Map.entry("BUN_INSTALL_CACHE_DIR", "bun"),
            Map.entry("MAVEN_USER_HOME", "maven"),
            Map.entry("GRADLE_USER_HOME", "gradle"),
            Map.entry("PIP_CACHE_DIR", "pip"),
            Map.entry("UV_CACHE_DIR", "uv"),
            Map.entry("CARGO_HOME", "cargo"),
            Map.entry("GOPATH", "go"),
            Map.entry("GOCACHE", "go-build"),
            Map.entry("NUGET_PACKAGES", "nuget"),
            Map.entry("COMPOSER_CACHE_DIR", "composer"),
            Map.entry("BUNDLE_USER_CACHE", "bundler"),
            Map.entry("PUB_CACHE", "pub"));

    /** Cargo and Gradle keep the operator's mirrors and proxies beside their caches, under these names after a dot. */
    private static final List<String> SETTINGS = List.of(
            "cargo/config",
            "cargo/config.toml",
            "cargo/credentials.toml",
            "gradle/gradle.properties",
            "gradle/init.gradle",
            "gradle/init.gradle.kts",
            "gradle/init.d");

    /** Makes the folder, and returns the variables that send tools there. One that the operator passes is left alone. */
    public Map<String, String> open(List<String> passedNames) {
        Disk.makeFolder(folder);
        SETTINGS.forEach(this::linkSetting);
        Map<String, String> variables = new TreeMap<>();
        PLACES.forEach((name, part) -> variables.put(name, folder.resolve(part).toString()));
        variables.keySet().removeAll(passedNames);
        // Maven splits its variable at spaces. Java's own takes quotes, but has each JVM print a notice.
        String repository = "-Dmaven.repo.local=" + folder.resolve("maven/repository");
        if (!passedNames.contains("MAVEN_OPTS") && !repository.contains(" ")) {
            variables.put("MAVEN_OPTS", repository);
        } else if (!passedNames.contains("JAVA_TOOL_OPTIONS")) {
            variables.put("JAVA_TOOL_OPTIONS", '"' + repository + '"');
        }
        return variables;
    }

    private void linkSetting(String name) {
        Path original = Homes.ofRunner().user().resolve("." + name);
        Path link = folder.resolve(name);
        if (Files.exists(original)) {
            try {
                Files.createDirectories(link.getParent());
                Files.createSymbolicLink(link, original);
            } catch (FileAlreadyExistsException linkedEarlier) {
                // An earlier job made it.
            } catch (IOException e) {
                throw Disk.failure(e);
            }
        }
    }
}
