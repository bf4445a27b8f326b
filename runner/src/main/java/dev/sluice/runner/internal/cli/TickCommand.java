package dev.sluice.runner.internal.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Sluice;
import dev.sluice.runner.TickResult;
import dev.sluice.runner.internal.agent.Words;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(name = "tick", description = "Do one sweep, for cron, and print a JSON line per project.")
final class TickCommand extends Subcommand {
    /** Outlasts a tick that holds the lock, which may have looked at this job just before it ended. */
    private static final Duration CHAINED_PATIENCE = Duration.ofMinutes(5);

    @Option(names = "--no-chain", description = "Don't tick again when a job that this tick starts has ended.")
    boolean noChain;

    @Option(names = "--chained", hidden = true)
    boolean chained;

    @Override
    int execute() {
        Setup setup = setupWithSecrets();
        Sluice.Builder builder = setup.builder().lockPatience(chained ? CHAINED_PATIENCE : Duration.ZERO);
        if (!noChain) {
            builder.afterJob(chainedTick(setup));
        }
        try (Sluice sluice = setup.openUnattended(builder)) {
            List<TickResult> results = sluice.tick();
            results.forEach(result -> out().println(asJson(result)));
            return results.stream().anyMatch(result -> result.status() == TickResult.Status.ERROR)
                    ? ExitCode.SOFTWARE
                    : ExitCode.OK;
        }
    }

    private static ObjectNode asJson(TickResult result) {
        ObjectNode line = JsonNodeFactory.instance
                .objectNode()
                .put("project", result.project())
                .put("status", Words.of(result.status()));
        result.detail().ifPresent(detail -> line.put("detail", detail));
        return line;
    }

    /** This command again, in a form that works from any folder. */
    private List<String> chainedTick(Setup setup) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        // Only the tuning flags: a property could hold a password or name a cache that is gone by then, and a
        // debugger's port is taken.
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.matches("-X(X:|m|share|log).*") && !flag.contains("ArchiveClassesAtExit"))
                .forEach(command::add);
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath, Main.class.getName()));
        command.addAll(
                List.of("tick", "--chained", "--config", setup.config().file().toString()));
        projectName.ifPresent(name -> command.add("--project=" + name));
        return command;
    }
}
