package dev.sluice.runner.internal.agent;

import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.process.Command;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Supervised;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** Runs a shell script in an agent program's place, under the real supervisor. */
final class StandIn {
    static final Instant NOW = Instant.parse("2026-03-01T10:00:00Z");

    private final Path root;
    private final AgentProgram.Type type;
    private int calls;

    Optional<String> model = Optional.empty();
    OptionalDouble remainingUsd = OptionalDouble.empty();
    Map<Stage, List<String>> args = Map.of();
    Duration timeout = Duration.ofSeconds(90);

    StandIn(Path root, AgentProgram.Type type) {
        this.root = root;
        this.type = type;
    }

    /** A script that prints these events. Backticks stand for double quotes. */
    static String printing(String events) {
        return "printf '%s\\n' " + Command.quote(events.replace('`', '"')) + "\n";
    }

    /** The script gets the call's arguments. */
    Answer run(Stage stage, String script) throws IOException {
        Path folder = Files.createDirectories(root.resolve("job" + ++calls));
        Command command = command(stage, folder, "sh", "-c", script, "stand-in");
        Supervised run = new Supervised(folder);
        Exit exit = run.run(command.withLastWords(
                command.lastWords().map(words -> new Command.LastWords(words.pattern(), Duration.ofSeconds(1)))));
        return Dialect.of(type).answer(new Ended(stage, run, exit, NOW));
    }

    /** What would be run, without running it. */
    List<String> arguments(Stage stage) {
        return command(stage, root).arguments();
    }

    private Command command(Stage stage, Path folder, String... program) {
        Assignment assignment = Assignment.builder()
                .stage(stage)
                .ticket("T-1")
                .prompt("")
                .worktree(root)
                .log(folder.resolve("log"))
                .remainingUsd(remainingUsd)
                .build();
        return Dialect.of(type)
                .command(
                        AgentProgram.builder()
                                .type(type)
                                .addCommand(program)
                                .args(args)
                                .build(),
                        new Call(assignment, folder, timeout, model, List.of(), Map.of()));
    }
}
