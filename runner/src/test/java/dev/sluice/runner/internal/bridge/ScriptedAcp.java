package dev.sluice.runner.internal.bridge;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import java.nio.file.Path;
import java.util.List;

/** A shell script that speaks the Agent Client Protocol. */
public final class ScriptedAcp {
    private static final Path LIBRARY = Path.of("src/test/resources/dev/sluice/runner/internal/bridge/agent.sh");

    private ScriptedAcp() {}

    /** The command of a program with these functions in place of the usual ones. It leaves its traces in the folder. */
    public static List<String> command(Path folder, String functions) {
        Path script = folder.resolve("acp.sh");
        Disk.replace(
                script,
                "T=%s\n%s\n%s\nserve\n"
                        .formatted(
                                Invocation.quote(folder.toString()),
                                Disk.read(LIBRARY).orElseThrow(),
                                functions));
        return List.of("sh", script.toString());
    }
}
