package dev.sluice.simulators.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.simulators.Response;
import java.util.List;
import java.util.Map;

/** Words a reply as Google's Gemini API streams it. */
final class GeminiApi {
    private static final String SCHEMA = "Its schema: ";

    private final Turn turn;

    GeminiApi(Turn turn) {
        this.turn = turn;
    }

    Response stream(Reply reply) {
        Map<String, ?> candidate =
                Map.of("content", Map.of("role", "model", "parts", List.of(part(reply))), "finishReason", "STOP");
        Map<String, ?> usage = Map.of(
                "promptTokenCount", ScriptedModel.INPUT_TOKENS,
                "candidatesTokenCount", ScriptedModel.OUTPUT_TOKENS,
                "totalTokenCount", ScriptedModel.TOKENS);
        return new Events()
                .add(Map.of("candidates", List.of(candidate), "usageMetadata", usage))
                .response();
    }

    private Map<String, ?> part(Reply reply) {
        if (reply instanceof Reply.Shell shell) {
            return call("run_shell_command", Map.of("command", shell.command()));
        }
        if (reply instanceof Reply.Tool tool) {
            return call(tool.name(), tool.input());
        }
        return Map.of(
                "text",
                reply instanceof Reply.Answer answer
                        ? Events.fitting(schema(), answer.members()).toString()
                        : ((Reply.Say) reply).text());
    }

    /** Only the prompt tells this model what form its answer takes. */
    private JsonNode schema() {
        String prompt = turn.prompt();
        return Events.firstValueIn(prompt.substring(prompt.lastIndexOf(SCHEMA) + SCHEMA.length()));
    }

    private static Map<String, ?> call(String name, Object input) {
        return Map.of("functionCall", Map.of("name", name, "args", input));
    }
}
