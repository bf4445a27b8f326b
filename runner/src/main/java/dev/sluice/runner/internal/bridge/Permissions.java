package dev.sluice.runner.internal.bridge;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Decides whether a stage's rights cover a tool's call. What can't be told to be covered isn't. */
record Permissions(Terms.Rights rights, Path directory) {
    boolean cover(ToolCall call) {
        return switch (call.kind()) {
            case "think" -> true;
            case "read", "search" -> rights.runsAnything() || within(rights.readable(), call);
            case "edit", "delete", "move" -> call.paths().isEmpty() ? rights.usesAnything() : mayEdit(call);
            case "execute" ->
                rights.runsAnything()
                        || rights.commands().contains(call.command().strip());
            case "fetch", "other" -> rights.usesAnything();
            // With switch_mode, the program could stop asking.
            default -> false;
        };
    }

    /** Git's settings name commands, so they are only for a stage that may run any. */
    private boolean mayEdit(ToolCall call) {
        return within(rights.writable(), call)
                && (rights.runsAnything()
                        || call.paths().stream().noneMatch(path -> isIn(directory.resolve(".git"), path)));
    }

    private boolean within(List<String> places, ToolCall call) {
        return places.contains("/")
                || (!call.paths().isEmpty()
                        && call.paths().stream()
                                .allMatch(path -> places.stream().anyMatch(place -> isIn(Path.of(place), path))));
    }

    private boolean isIn(Path place, String path) {
        return real(path).filter(real -> real.startsWith(place)).isPresent();
    }

    /** Where a path leads, though its end may not exist yet. Empty if that is in doubt, as a program may expand a tilde. */
    private Optional<Path> real(String path) {
        try {
            Path whole = directory.resolve(path);
            Path existing = whole;
            while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
                existing = existing.getParent();
            }
            boolean plain = !path.startsWith("~") && !("/" + path + "/").contains("/../");
            return plain ? Optional.of(existing.toRealPath().resolve(existing.relativize(whole))) : Optional.empty();
        } catch (IOException | InvalidPathException nowhere) {
            return Optional.empty();
        }
    }
}
