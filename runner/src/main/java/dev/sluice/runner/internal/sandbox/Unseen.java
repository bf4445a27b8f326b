package dev.sluice.runner.internal.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the files of this machine that a command names, and won't see in its sandbox. */
public record Unseen(Confiner confiner) {
    /**
     * Why a shell command that guards something can't be trusted: a test that a file is absent, or lacks a line, would pass
     * for not seeing it. It completes a sentence that begins with the command's name.
     *
     * @param start where relative paths start, unless that is a worktree
     */
    public Optional<String> objection(String script, Optional<Path> start) {
        return confiner.isEnabled() ? in(script, start).stream().findFirst().map(Unseen::describe) : Optional.empty();
    }

    List<Path> in(String script, Optional<Path> start) {
        ScriptPaths paths = confiner.scriptPaths(start);
        return among(paths.all(script).stream(), Needs.of(Purpose.OPERATE).programs(paths.programs(script)));
    }

    List<Path> among(Stream<Path> paths, Needs.Builder needs) {
        return paths.filter(confiner.layout(needs)::lacks).toList();
    }

    static String describe(Path path) {
        return "names " + path
                + ", which jobs don't see. Add it to sandbox.read, or to sandbox.write if they change it.";
    }
}
