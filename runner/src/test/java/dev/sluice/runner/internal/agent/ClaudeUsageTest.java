package dev.sluice.runner.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.port.Answer;
import dev.sluice.port.ModelUse;
import dev.sluice.port.Verdict;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClaudeUsageTest {
    private static final String START = "{'type': 'system', 'subtype': 'init', 'model': 'claude-opus-5[1m]'}";

    @Test
    void theTotalsNameEachModel() throws JsonProcessingException {
        assertThat(models(START, """
                {'type': 'result', 'total_cost_usd': 1.25, 'modelUsage': {
                    'claude-opus-5[1m]': {'inputTokens': 90, 'outputTokens': 10, 'costUSD': 1},
                    'claude-haiku-5': {'inputTokens': 400, 'costUSD': 0.25}}}"""))
                .containsExactly(new ModelUse("claude-opus-5", 100, 1), new ModelUse("claude-haiku-5", 400, 0.25));
    }

    @Test
    void aCallThatWasCutOffGoesByItsRepliesOrElseByItsStart() throws JsonProcessingException {
        assertThat(models(
                        START,
                        "{'type': 'assistant', 'message': {'id': 'a', 'model': 'claude-haiku-5', 'usage': {'input_tokens': 7}}}",
                        "{'type': 'assistant', 'message': {'id': 'b', 'model': '<synthetic>'}}"))
                .extracting(ModelUse::model)
                .containsExactly("claude-haiku-5");
        assertThat(models(START)).containsExactly(ModelUse.of("claude-opus-5"));
    }

    private static List<ModelUse> models(String... events) throws JsonProcessingException {
        ClaudeUsage usage = new ClaudeUsage();
        for (String event : events) {
            usage.add(new ObjectMapper().readTree(event.replace('\'', '"')));
        }
        return usage.charge(Answer.of(Verdict.DONE), new SessionRecords(new Homes(Map.of()), false))
                .models();
    }
}
