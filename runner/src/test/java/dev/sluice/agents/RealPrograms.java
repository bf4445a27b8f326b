package dev.sluice.agents;

import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Launchers for the pinned Claude Code and Codex. Each starts its program with a scratch home and a made-up key, in a
 * network namespace where the scripted model is all that there is. The supervisor has already emptied the environment.
 */
final class RealPrograms {
    /** The model's port inside the namespace. */
    static final int PORT = 18080;

    private static final Path MODULES =
            Path.of("../.ci/agents/node_modules").toAbsolutePath().normalize();
    private static final Path CLAUDE = MODULES.resolve("@anthropic-ai/claude-code-linux-"
            + (System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64") + "/claude");
    private static final Path CODEX = MODULES.resolve("@openai/codex/bin/codex.js");
    private static final Path GEMINI = MODULES.resolve("@google/gemini-cli/bundle/gemini.js");

    /**
     * Anyone but root becomes root of a user namespace to make the network, and then themselves again, since the programs
     * name their folders in /tmp by user.
     */
    private static final String ISOLATE = """
            if [ "$(id -u)" != 0 ]; then
              as_root=--map-root-user as_user="unshare --map-user=$(id -u) --map-group=$(id -g)"
            fi
            exec unshare $as_root --net \\
              sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"' isolated $as_user\
            """;

    private static final String LAUNCHER = """
            #!/bin/sh
            lab=%s
            unset CLAUDE_CONFIG_DIR CODEX_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME
            case $XDG_CACHE_HOME in "$lab"/*) ;; *) unset XDG_CACHE_HOME ;; esac
            export HOME="$lab/home" TMPDIR="$lab/tmp"
            export ANTHROPIC_API_KEY=made-up CODEX_API_KEY=made-up ANTHROPIC_BASE_URL=http://127.0.0.1:%d
            export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 CLAUDE_CODE_MAX_RETRIES=0
            %s node "$lab/relay.cjs" %d %s %s "$@"
            """;

    private static final String CODEX_CONFIG = """
            model_provider = "scripted"
            check_for_update_on_startup = false
            analytics.enabled = false
            # The checkout may lie in /tmp, and the scratch home with it.
            sandbox_workspace_write.exclude_slash_tmp = true

            [model_providers.scripted]
            name = "scripted"
            base_url = "http://127.0.0.1:%d/v1"
            env_key = "CODEX_API_KEY"
            wire_api = "responses"
            request_max_retries = 0
            stream_max_retries = 0
            """;

    private final Path folder;
    private final Path socket;

    RealPrograms(Path folder, Path socket) throws IOException {
        this.folder = folder;
        this.socket = socket;
        try (InputStream relay = RealPrograms.class.getResourceAsStream("relay.cjs")) {
            Files.copy(relay, folder.resolve("relay.cjs"));
        }
        Disk.makeFolder(folder.resolve("tmp"));
        Disk.write(home().resolve(".claude/settings.json"), "{\"skipWebFetchPreflight\": true}");
        Disk.write(home().resolve(".codex/config.toml"), CODEX_CONFIG.formatted(PORT));
        serveModelOn(PORT);
    }

    static void require() throws IOException, InterruptedException {
        Stream.of(CLAUDE, CODEX).forEach(RealPrograms::installed);
        Programs.require("node", "unshare");
        Programs.require(
                new ProcessBuilder("sh", "-c", ISOLATE + " true").start().waitFor() == 0,
                "a network namespace can't be made here, or ip (iproute2) is missing");
    }

    private static Path installed(Path program) {
        Programs.require(
                Files.exists(program),
                "the agent programs aren't installed. Run: npm ci --prefix .ci/agents --ignore-scripts");
        return program;
    }

    Path home() {
        return folder.resolve("home");
    }

    /** The program itself, for a Sluice that is {@link #isolated}. */
    static Path pinned(AgentProgram.Type type) {
        return switch (type) {
            case CLAUDE -> CLAUDE;
            case CODEX -> CODEX;
            case ACP -> installed(GEMINI);
            case COMMAND -> throw new IllegalArgumentException("no command is pinned");
        };
    }

    /** The words that run a command in a network namespace which holds only the model and these further sockets, by port. */
    List<String> isolated(Map<Integer, Path> sockets) {
        List<String> words = new ArrayList<>(List.of("sh", "-c", ISOLATE + " \"$@\"", "sh"));
        Map<Integer, Path> all = new HashMap<>(sockets);
        all.put(PORT, socket);
        all.forEach((port, path) -> words.addAll(
                List.of("node", folder.resolve("relay.cjs").toString(), port.toString(), path.toString())));
        return words;
    }

    Path launcher(AgentProgram.Type type) {
        return folder.resolve(type.name().toLowerCase(Locale.ROOT));
    }

    /** On any port but {@link #PORT}, the programs' connections are refused. */
    void serveModelOn(int port) throws IOException {
        install(AgentProgram.Type.CLAUDE, port, quote(CLAUDE));
        install(AgentProgram.Type.CODEX, port, "node " + quote(CODEX));
    }

    private void install(AgentProgram.Type type, int port, String program) throws IOException {
        Disk.write(launcher(type), LAUNCHER.formatted(quote(folder), PORT, ISOLATE, port, quote(socket), program));
        Files.setPosixFilePermissions(launcher(type), PosixFilePermissions.fromString("rwx------"));
    }

    private static String quote(Path path) {
        return Invocation.quote(path.toString());
    }
}
