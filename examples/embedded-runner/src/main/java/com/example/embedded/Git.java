package com.example.embedded;

import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Runs git commands that print little, and reports their failures as a service should. */
record Git(Path repository) {
    String run(String... arguments) {
        return ask(arguments).orElseThrow(() -> new ServiceException(Kind.UNAVAILABLE, "git " + arguments[0] + " failed"));
    }

    /** What git printed, or empty if it answered no, which is exit code 1. */
    Optional<String> ask(String... arguments) {
        List<String> command = new ArrayList<>(List.of("git", "-c", "user.name=Forge", "-c", "user.email=forge@example.com"));
        command.addAll(List.of(arguments));
        try {
            Process git = new ProcessBuilder(command).directory(repository.toFile()).redirectErrorStream(true).start();
            if (!git.waitFor(30, TimeUnit.SECONDS)) {
                git.destroy();
                throw new ServiceException(Kind.TIMED_OUT, "git " + arguments[0] + " didn't end");
            }
            String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            return switch (git.exitValue()) {
                case 0 -> Optional.of(output);
                case 1 -> Optional.empty();
                default -> throw new ServiceException(Kind.UNAVAILABLE, output);
            };
        } catch (IOException e) {
            throw new ServiceException(Kind.UNAVAILABLE, "git can't run: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServiceException(Kind.TIMED_OUT, "git " + arguments[0] + " was interrupted", e);
        }
    }
}
