package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** OpenAI's Codex, as {@code codex exec}. */
final class Codex implements Dialect {
    private static final Command.LastWords TURN_END =
            new Command.LastWords("^[{] *\"type\" *: *\"turn[.](completed|failed)\"", Duration.ofSeconds(30));

    @Override
    public Command command(AgentProgram agent, Call call) {
        Path schema = call.folder().resolve("schema.json");
        Disk.replace(schema, AnswerSchema.of(call.stage()));
        List<String> arguments = new ArrayList<>(Dialect.program(agent));
        arguments.addAll(List.of("exec", "--json", "--output-schema", schema.toString()));
        if (call.model().isPresent()) {
            arguments.addAll(List.of("-m", call.model().orElseThrow()));
        } else if (call.stage() == Stage.PREVALIDATE) {
            // Codex has no lasting name for its small model, and a retired name would fail every ticket.
            arguments.addAll(List.of("-c", "model_reasoning_effort=low"));
        }
        arguments.addAll(agent.args().getOrDefault(call.stage(), sandbox(call.stage())));
        arguments.add("-");
        return call.command(arguments, Map.of()).withLastWords(Optional.of(TURN_END));
    }

    @Override
    public Answer answer(Ended call) throws IOException {
        Turn turn = new Turn();
        EventLog.read(call.run().stdout(), turn::add);
        Answer answer = switch (turn.end) {
            case "turn.completed" -> Answers.parse(call.stage(), turn.lastMessage);
            case "turn.failed" -> Complaints.failure(turn.lastError, call.now());
            default ->
                call.unfinished(Optional.of(turn.lastError)
                        .filter(error -> !error.isEmpty())
                        .map(error -> Complaints.failure(error, call.now())));
        };
        return answer.toBuilder()
                .tokens(turn.tokens)
                .costUsd(0)
                .deniedTools(turn.declined)
                .build();
    }

    /** Only a sandbox that may write can be given the network, which a deploy watch needs too. */
    private static List<String> sandbox(Stage stage) {
        return switch (stage) {
            case DEVELOP, WATCH ->
                List.of("-s", "workspace-write", "-c", "sandbox_workspace_write.network_access=true");
            case LESSONS -> List.of("-s", "workspace-write");
            case PREVALIDATE, PLAN, REVIEW, REFUTE -> List.of("-s", "read-only");
        };
    }

    /** An error event may be only a notice of reconnecting, so the event that ends the turn decides. */
    private static final class Turn {
        private final Set<String> declined = new LinkedHashSet<>();
        private String end = "";
        private String lastMessage = "";
        private String lastError = "";
        private long tokens;

        void add(JsonNode event) {
            String type = event.path("type").asText();
            switch (type) {
                case "turn.started" -> end = "";
                case "item.completed" -> addItem(event.path("item"));
                case "error" -> lastError = event.path("message").asText("");
                case "turn.failed" -> {
                    end = type;
                    lastError = event.path("error").path("message").asText(lastError);
                }
                case "turn.completed" -> {
                    end = type;
                    // Cached and reasoning tokens are parts of these two.
                    JsonNode usage = event.path("usage");
                    tokens += Math.max(
                            0,
                            usage.path("input_tokens").asLong()
                                    + usage.path("output_tokens").asLong());
                }
                default -> {}
            }
        }

        private void addItem(JsonNode item) {
            lastError = "";
            if (item.path("type").asText().equals("agent_message")) {
                lastMessage = item.path("text").asText("");
            } else if (item.path("status").asText().equals("declined")) {
                declined.add(item.path("type").asText());
            }
        }
    }
}
