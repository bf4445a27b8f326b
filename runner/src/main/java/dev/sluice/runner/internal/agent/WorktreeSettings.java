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
            "Settings, instructions and ignore lists for coding agents may look empty or missing in your working directory,"
                    + " and git may call them changed or deleted. That is your sandbox's doing, and no part of any change."
                    + " `git show HEAD:PATH` prints what is committed.";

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

    /** These make a program's tools skip the files that they name. */
    private static final Set<String> IGNORE_LISTS = Set.of(".geminiignore", ".ignore", ".rgignore");

    private WorktreeSettings() {}

    /** A stage that may do anything gains nothing by the settings, and may have to edit them. */
    static boolean areHiddenFrom(Stage stage) {
        return stage.access() != Stage.Access.EDIT;
    }

    /**
     * Returns what the sandbox shows empty. A mount can't cover a link, only its target, which may be the code under review.
     * So a reviewer's links are deleted, and come back with the next job's checkout.
     */
    static List<Path> hide(AgentCall call) {
        if (!areHiddenFrom(call.stage())) {
            return List.of();
        }
        Path worktree = Folders.real(call.assignment().worktree());
        List<Path> found = new ArrayList<>(Disk.children(worktree).stream()
                .filter(path -> SETTINGS.contains(name(path)))
                .toList());
        if (call.stage().judgesChange()) {
            steering(worktree).stream()
                    .filter(file -> !isTheBases(file, worktree, call))
                    .forEach(found::add);
            found.stream().filter(Files::isSymbolicLink).forEach(Disk::delete);
        }
        return found.stream()
                .filter(Files::exists)
                .map(Folders::real)
                .filter(path -> path.startsWith(worktree))
                .toList();
    }

    /** The instructions and ignore lists. Links count, as do the files that git ignores. */
    private static List<Path> steering(Path worktree) {
        List<Path> found = new ArrayList<>();
        Deque<Path> left = new ArrayDeque<>(Disk.children(worktree));
        while (!left.isEmpty()) {
            Path path = left.pop();
            if (!Disk.isFolder(path)) {
                if (instructs(path, worktree) || IGNORE_LISTS.contains(name(path))) {
                    found.add(path);
                }
            } else if (!path.endsWith(".git") && !path.endsWith("node_modules") && Files.isReadable(path)) {
                left.addAll(Disk.children(path));
            }
        }
        return found;
    }

    /** Letter case is ignored only at the top: docs/agents.md is more likely a page about agents. */
    private static boolean instructs(Path path, Path worktree) {
        boolean isPage = !worktree.equals(path.getParent()) && path.endsWith(name(path));
        return !isPage && Conventions.NAMES.stream().anyMatch(name(path)::equalsIgnoreCase);
    }

    /** What a file imports may have changed, though the file hasn't. */
    private static boolean isTheBases(Path file, Path worktree, AgentCall call) {
        return Files.isRegularFile(file)
                && Files.isReadable(file)
                && Folders.real(file).startsWith(worktree)
                && file.toFile().length() <= Answers.LIMIT_BYTES
                && call.base()
                        .text(worktree.relativize(file).toString())
                        .filter(text -> IGNORE_LISTS.contains(name(file)) || !Conventions.hasImports(text))
                        .map(text -> text.lines().toList())
                        .filter(Disk.read(file).orElse("").lines().toList()::equals)
                        .isPresent();
    }

    private static String name(Path path) {
        return String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    }
}
