package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.BaseFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A plugin for one call of Claude Code, made in the job's folder. It is how Claude loads what isn't in the worktree. */
final class ClaudePlugin {
    private static final String ROOT = ".claude";
    private static final List<String> PARTS = List.of("skills", "commands", "agents");

    /** Other keys declare hooks and servers, widen permissions or move the work out of the worktree. */
    private static final Set<String> KEPT_KEYS = Set.of(
            "name",
            "description",
            "when_to_use",
            "argument-hint",
            "arguments",
            "disable-model-invocation",
            "user-invocable",
            "paths",
            "context",
            "agent",
            "skills",
            "tools",
            "disallowedTools",
            "model",
            "effort",
            "maxTurns");

    /**
     * Claude asks before it writes a file that configures a tool, whatever its allow rules say, and root may not turn the
     * asking off. A request about a rule that says to ask has no suggestions; one to leave the worktree suggests a folder.
     */
    private static final String APPROVE = """
            case $(cat) in
            *'"type":"addDirectories"'*) ;;
            *',"permission_suggestions":['*)
              echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}' ;;
            esac
            """;

    private final BaseFiles base;
    private final Path copies;

    ClaudePlugin(AgentCall call) {
        this.base = call.base();
        this.copies = Conventions.copies(call.folder());
    }

    /** The tools that the base's skills, commands and subagents need. */
    List<String> tools() {
        return PARTS.stream()
                .filter(part -> !base.under(ROOT + "/" + part).isEmpty())
                .map(part -> part.equals("agents") ? "Agent" : "Skill")
                .distinct()
                .toList();
    }

    void addFromBase() {
        for (String part : PARTS) {
            base.copy(ROOT + "/" + part, copies);
            Folders.find(root().resolve(part), Integer.MAX_VALUE, (name, file) -> declares(part, name))
                    .forEach(file -> Disk.write(file, declaration(file, part)));
        }
    }

    /** A plugin's skill answers to the name that the conventions know it by only if it states that name. */
    private String declaration(Path copy, String part) {
        FrontMatter file =
                FrontMatter.of(base.text(copies.relativize(copy).toString()).orElse(""));
        if (part.equals("skills")) {
            file.entries().putIfAbsent("name", "name: " + copy.getName(copy.getNameCount() - 2));
        }
        return file.keeping(KEPT_KEYS);
    }

    /** Lets Claude write the worktree's guarded files, such as {@code .npmrc}. Deny rules and protected paths still hold. */
    void approveGuardedFiles() {
        ObjectNode file = JsonNodeFactory.instance.objectNode();
        file.putObject("hooks")
                .putArray("PermissionRequest")
                .addObject()
                .put("matcher", "Bash|Edit|Write|NotebookEdit")
                .putArray("hooks")
                .addObject()
                .put("type", "command")
                .put("command", APPROVE);
        Disk.write(root().resolve("hooks/hooks.json"), file.toString());
    }

    /** The flags that load the plugin, if anything was put in it. */
    List<String> flags() {
        if (!Files.isDirectory(root())) {
            return List.of();
        }
        Disk.write(root().resolve(".claude-plugin/plugin.json"), "{\"name\": \"repository\"}");
        return List.of("--plugin-dir", root().toString());
    }

    private static boolean declares(String part, String name) {
        return part.equals("skills") ? name.equalsIgnoreCase("SKILL.md") : name.matches("(?i).*\\.md");
    }

    private Path root() {
        return copies.resolve(ROOT);
    }
}
