package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The surroundings of whoever runs Sluice.
 *
 * @param state the folder that holds all that Sluice keeps
 * @param projectFolders where the configuration and a local repository lie, often beside files of secrets
 */
record Operator(Map<String, String> environment, Path state, List<Path> projectFolders) {
    static Operator of(Project project, Path state) {
        Stream<Path> repository = Stream.of(project.repo().replaceFirst("^file://", ""))
                .filter(repo -> !repo.matches("[^/]+:.*"))
                .map(Path::of);
        return new Operator(
                System.getenv(),
                state,
                Stream.concat(project.folder().stream(), repository)
                        .map(Path::toAbsolutePath)
                        .toList());
    }

    Path home() {
        return named("HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
    }

    /** The absolute path that a variable holds. */
    Optional<Path> named(String variable) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> value.startsWith("/"))
                .map(Path::of);
    }

    /** A relative entry of the PATH leads into the worktree, and needs nothing shown. */
    List<Path> path() {
        return Stream.of(environment.getOrDefault("PATH", "").split(":", -1))
                .filter(entry -> entry.startsWith("/"))
                .map(Path::of)
                .toList();
    }

    /** Whether showing this folder would show the whole of one of the operator's own, or everyone's temporary files. */
    boolean isPrivate(Path folder) {
        Path real = View.real(folder);
        return Stream.concat(Stream.of(home(), state, Path.of("/tmp")), projectFolders.stream())
                .map(View::real)
                .anyMatch(own -> own.startsWith(real));
    }

    /** The files that hold the operator's own logins to the agent programs. */
    List<Path> agentLogins() {
        return List.of(
                named("CLAUDE_CONFIG_DIR").orElse(home().resolve(".claude")).resolve(".credentials.json"),
                named("CODEX_HOME").orElse(home().resolve(".codex")).resolve("auth.json"));
    }
}
