package dev.sluice.runner.internal.agent;

import dev.sluice.port.Stage;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Keeps a program that Sluice has no flags for from loading the worktree's settings for agents. They can run commands and
 * approve tools unasked, and a change could instruct its own reviewer.
 */
final class WorktreeSettings {
    static final String NOTE =
            "Settings and instructions for coding agents may look empty in your working directory, and"
                    + " git may call them changed or deleted. That is your sandbox's doing, and no part of any change.";

    private static final Set<String> SETTINGS = Set.of(
            ".agents",
            ".claude",
            ".codex",
            ".cursor",
            ".gemini",
            ".mcp.json",
            ".opencode",
            ".qwen",
            "opencode.json",
            "opencode.jsonc");
    private static final Set<String> INSTRUCTIONS =
            Set.of("agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md", "qwen.md");

    private WorktreeSettings() {}

    /** A stage that may do anything gains nothing by the settings, and may have to edit them. */
    static boolean areHiddenFrom(Stage stage) {
        return stage.access() != Stage.Access.EDIT;
    }

    /** What the sandbox shows empty. */
    static List<Path> toBlank(AgentCall call) {
        if (!areHiddenFrom(call.stage())) {
            return List.of();
        }
        Path worktree = Folders.real(call.assignment().worktree());
        List<Path> found = new ArrayList<>(Disk.children(worktree).stream()
                .filter(path -> SETTINGS.contains(name(path)))
                .toList());
        if (call.stage().judgesChange()) {
            instructions(worktree).stream()
                    .filter(file -> !isTheBases(file, worktree, call))
                    .forEach(found::add);
        }
        return found.stream()
                .filter(Files::exists)
                .map(Folders::real)
                .filter(path -> path.startsWith(worktree))
                .toList();
    }

    /** Links count, as do the files that git ignores. */
    private static List<Path> instructions(Path worktree) {
        List<Path> found = new ArrayList<>();
        Deque<Path> left = new ArrayDeque<>(Disk.children(worktree));
        while (!left.isEmpty()) {
            Path path = left.pop();
            if (!Disk.isFolder(path)) {
                // Letter case is ignored only at the top: docs/agents.md is more likely a page about agents.
                boolean isPage = !worktree.equals(path.getParent()) && path.endsWith(name(path));
                if (INSTRUCTIONS.contains(name(path)) && !isPage && Files.isRegularFile(path)) {
                    found.add(path);
                }
            } else if (!path.endsWith(".git") && !path.endsWith("node_modules") && Files.isReadable(path)) {
                left.addAll(Disk.children(path));
            }
        }
        return found;
    }

    /** What a file imports may have changed, though the file hasn't. */
    private static boolean isTheBases(Path file, Path worktree, AgentCall call) {
        return call.base()
                .text(worktree.relativize(file).toString())
                .filter(text -> !Conventions.hasImports(text))
                .filter(text -> file.toFile().length() <= Answers.LIMIT_BYTES
                        && Files.isReadable(file)
                        && Disk.read(file)
                                .orElse("")
                                .lines()
                                .toList()
                                .equals(text.lines().toList()))
                .isPresent();
    }

    private static String name(Path path) {
        return String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    }
}
