package dev.sluice.runner.internal.agent;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where the agent programs keep the operator's settings and their records of sessions, by the runner's variables. */
record Homes(Map<String, String> environment) {
    static Homes ofRunner() {
        return new Homes(System.getenv());
    }

    Path user() {
        return named("HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
    }

    Path claude() {
        return named("CLAUDE_CONFIG_DIR").orElseGet(() -> user().resolve(".claude"));
    }

    Path codex() {
        return named("CODEX_HOME").orElseGet(() -> user().resolve(".codex"));
    }

    private Optional<Path> named(String variable) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> !value.isBlank())
                .map(Path::of);
    }
}
