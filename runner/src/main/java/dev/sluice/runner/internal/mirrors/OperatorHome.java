package dev.sluice.runner.internal.mirrors;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** Where the operator's settings are. Jobs see {@code etc}, the folder of system-wide ones, as it is. */
record OperatorHome(Path home, Path etc, Map<String, String> environment, Collection<String> passedNames) {
    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    Path path(String typed) {
        try {
            return home.resolve(typed.replaceFirst("^(~|\\$\\{HOME})/+", "")).normalize();
        } catch (InvalidPathException unspellable) {
            return Path.of("/dev/null");
        }
    }

    /** The path in the variable, or else the usual one in the home folder. */
    Path path(String variable, String usual) {
        return path(variable(variable).orElse(usual));
    }

    Origin file(Path file) {
        String name = file.startsWith(home) ? "~/" + home.relativize(file) : file.toString();
        return new Origin(name, "sandbox.read", false);
    }

    Origin named(String variable) {
        return new Origin(variable, "agent.env", passedNames.contains(variable));
    }

    /** The folder above the one that really holds a program on the path. */
    Optional<Path> installation(String program) {
        return Arrays.stream(variable("PATH").orElse("").split(":", -1))
                .map(folder -> new File(folder, program))
                .filter(File::isFile)
                .findFirst()
                .flatMap(file -> {
                    try {
                        return Optional.of(
                                file.toPath().toRealPath().resolve("../..").normalize());
                    } catch (IOException gone) {
                        return Optional.empty();
                    }
                });
    }
}
