package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.Project;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The surroundings of whoever runs Sluice.
 *
 * @param state the folder that holds all that Sluice keeps
 * @param projectFolders where the configuration and a local repository lie, often beside files of secrets
 * @param hidden what else of Sluice's no job may see, whatever is listed
 */
record Operator(Map<String, String> environment, Path state, List<Path> projectFolders, List<Path> hidden) {
    static Operator of(Project project, Path state, List<Path> hidden) {
        Stream<Path> repository = Stream.of(project.repo().replaceFirst("^file://", ""))
                .filter(repo -> !repo.matches("[^/]+:.*"))
                .flatMap(Operator::parse);
        return new Operator(
                System.getenv(),
                state,
                Stream.concat(project.folder().stream(), repository)
                        .map(Path::toAbsolutePath)
                        .toList(),
                hidden);
    }

    Path home() {
        return named("HOME")
                .or(() -> parse(System.getProperty("user.home")).findFirst())
                .orElse(Path.of("/"));
    }

    /** The absolute path that a variable holds. */
    Optional<Path> named(String variable) {
        return parse(environment.getOrDefault(variable, ""))
                .filter(Path::isAbsolute)
                .findFirst();
    }

    /** A relative entry of the PATH leads into the worktree, and needs nothing shown. */
    List<Path> path() {
        return Stream.of(environment.getOrDefault("PATH", "").split(":", -1))
                .flatMap(Operator::parse)
                .filter(Path::isAbsolute)
                .toList();
    }

    /** Whether showing this folder would show the whole of one of the operator's own, or everyone's temporary files. */
    boolean isPrivate(Path folder) {
        Path real = BoxView.real(folder);
        return Stream.concat(Stream.of(home(), state, Path.of("/tmp")), projectFolders.stream())
                .map(BoxView::real)
                .anyMatch(own -> own.startsWith(real));
    }

    /** The operator's checkouts of the project, which an agent's work reaches once it is merged. */
    Stream<Path> checkouts() {
        Path home = BoxView.real(home());
        return projectFolders.stream()
                .flatMap(folder -> Stream.iterate(BoxView.real(folder), Objects::nonNull, Path::getParent)
                        .filter(above -> !home.startsWith(above) && Files.exists(above.resolve(".git")))
                        .limit(1));
    }

    /** The files that hold the operator's own logins to the agent programs. */
    List<Path> agentLogins() {
        return List.of(
                named("CLAUDE_CONFIG_DIR").orElse(home().resolve(".claude")).resolve(".credentials.json"),
                named("CODEX_HOME").orElse(home().resolve(".codex")).resolve("auth.json"));
    }

    /** Nothing, if Java can't name the path, as in cron's locale it can't one that isn't ASCII. */
    static Stream<Path> parse(String text) {
        try {
            return Stream.of(Path.of(text));
        } catch (InvalidPathException noPath) {
            return Stream.empty();
        }
    }
}
