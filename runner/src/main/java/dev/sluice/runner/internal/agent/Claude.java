package dev.sluice.runner.internal.agent;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.process.Command;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Claude Code, as {@code claude -p}. */
final class Claude implements Dialect {
    /** Only a result event has this key. */
    private static final Command.LastWords RESULT =
            new Command.LastWords("[{,] *\"total_cost_usd\" *:", Duration.ofSeconds(30));

    @Override
    public Command command(AgentProgram agent, Call call) {
        List<String> permissions = agent.args().getOrDefault(call.stage(), permissions(call.stage()));
        List<String> chosen = Stream.concat(Dialect.program(agent).stream(), permissions.stream())
                .toList();
        List<String> arguments = new ArrayList<>(Dialect.program(agent));
        arguments.addAll(List.of("-p", "--output-format", "stream-json", "--verbose"));
        arguments.addAll(List.of("--json-schema", AnswerSchema.of(call.stage())));
        if (lacks(chosen, "--setting-sources")) {
            // Otherwise hooks and servers that an agent wrote into the repository would run unasked.
            arguments.addAll(List.of("--setting-sources", "user"));
        }
        call.model()
                .or(() -> defaultModel(call.stage()).filter(model -> lacks(chosen, "--model")))
                .ifPresent(model -> arguments.addAll(List.of("--model", model)));
        call.assignment()
                .remainingUsd()
                .ifPresent(usd -> arguments.addAll(List.of("--max-budget-usd", Dollars.cap(usd))));
        arguments.addAll(permissions);
        return call.command(arguments, Map.of()).withLastWords(Optional.of(RESULT));
    }

    @Override
    public Answer answer(Ended call) throws IOException {
        ClaudeTranscript transcript = new ClaudeTranscript();
        boolean endsTooLong = EventLog.read(call.run().stdout(), transcript::add);
        return transcript.answer(call, endsTooLong);
    }

    private static List<String> permissions(Stage stage) {
        return switch (stage) {
            case DEVELOP -> List.of("--permission-mode", "acceptEdits", "--allowedTools", "Bash");
            case LESSONS -> only("acceptEdits", "Read,Grep,Glob,Edit,Write");
            case WATCH ->
                Stream.concat(
                                only("dontAsk", "Bash").stream(),
                                Stream.of("--allowedTools", "Bash(./" + VerifyScript.NAME + ")"))
                        .toList();
            case PREVALIDATE, PLAN, REVIEW, REFUTE -> only("dontAsk", "Read,Grep,Glob");
        };
    }

    private static List<String> only(String mode, String tools) {
        return List.of("--permission-mode", mode, "--tools", tools, "--disallowedTools", "mcp__*");
    }

    private static Optional<String> defaultModel(Stage stage) {
        return switch (stage) {
            case PREVALIDATE -> Optional.of("haiku");
            case WATCH -> Optional.of("sonnet");
            default -> Optional.empty();
        };
    }

    private static boolean lacks(List<String> arguments, String flag) {
        return arguments.stream().noneMatch(argument -> argument.equals(flag) || argument.startsWith(flag + "="));
    }
}
