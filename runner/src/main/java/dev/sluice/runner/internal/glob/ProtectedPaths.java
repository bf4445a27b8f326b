package dev.sluice.runner.internal.glob;

import java.util.List;
import java.util.stream.Stream;

/** The paths that no agent may change without a person's approval, because they decide what runs, and with which rights. */
public final class ProtectedPaths {
    private static final List<String> BUILT_IN = List.of(
            ".github/workflows/**",
            ".github/actions/**",
            ".{gitea,forgejo}/{workflows,actions}/**",
            ".github/dependabot.{yml,yaml}",
            "{,.github/,.gitea/,.forgejo/,docs/}CODEOWNERS",
            "**/.claude/**",
            ".mcp.json",
            "**/.codex/**",
            "**/.agents/**",
            "**/.gemini/**",
            "**/.opencode/**",
            "opencode.{json,jsonc}",
            ".gitmodules",
            ".lfsconfig",
            ".git-crypt/**",
            "**/sluice.yaml",
            ".sluice/**");

    private ProtectedPaths() {}

    /** The built-in patterns, then a project's own. */
    public static List<String> with(List<String> own) {
        return Stream.concat(BUILT_IN.stream(), own.stream()).toList();
    }
}
