package dev.sluice.runner.internal.agent;

import static dev.sluice.runner.internal.agent.StandIn.printing;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class CodexTest {
    private static final String REVIEWED = """
            {`type`:`thread.started`,`thread_id`:`1`}
            {`type`:`turn.started`}
            {`type`:`error`,`message`:`Reconnecting... 1/5 (stream disconnected)`}
            {`type`:`item.completed`,`item`:{`type`:`agent_message`,`text`:`Looking.`}}
            {`type`:`item.completed`,`item`:{`type`:`command_execution`,`status`:`declined`}}
            {`type`:`item.completed`,`item`:{`type`:`agent_message`,`text`:`{\\`verdict\\`:\\`fail\\`,\\`findings\\`:[{\\`title\\`:\\`Off by one\\`}]}`}}
            {`type`:`turn.completed`,`usage`:{`input_tokens`:1000,`cached_input_tokens`:900,`output_tokens`:50,`reasoning_output_tokens`:40}}""";

    private StandIn codex;

    @BeforeEach
    void makeStandIn(@TempDir Path root) {
        codex = new StandIn(root, AgentProgram.Type.CODEX);
    }

    @Test
    void theLastMessageOfACompletedTurnIsTheAnswerEvenIfTheProgramThenHangs() throws IOException {
        Answer answer =
                codex.run(Stage.REVIEW, "cat; grep -q findings \"$4\" || exit\n" + printing(REVIEWED) + "sleep 80");

        assertThat(answer)
                .isEqualTo(Answer.builder()
                        .verdict(Verdict.FAIL)
                        .addFindings(new Finding("Off by one", "", true))
                        .addDeniedTools("command_execution")
                        .tokens(1050)
                        .build());
    }

    @Test
    void aMessageCountsForNothingUnlessTheTurnCompleted() throws IOException {
        String unfinished = REVIEWED.substring(0, REVIEWED.lastIndexOf('\n'));

        assertThat(codex.run(Stage.REVIEW, printing(unfinished)).failure()).contains(Failure.SCHEMA_INVALID);
        assertThat(codex.run(Stage.REVIEW, printing(unfinished) + "exit 2").failure())
                .contains(Failure.AGENT_ERROR);
        assertThat(codex.run(Stage.REVIEW, printing("{`type`:`error`,`message`:`unexpected status 401`}") + "exit 1")
                        .failure())
                .contains(Failure.AUTH);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            RATE_LIMIT  | You've hit your usage limit.
            RATE_LIMIT  | Selected model is at capacity
            RATE_LIMIT  | exceeded retry limit, last status: 429 Too Many Requests
            RATE_LIMIT  | stream disconnected before completion: Rate limit reached
            BILLING     | Quota exceeded. Check your plan
            BILLING     | Your workspace is out of credits
            AUTH        | unexpected status 401 Unauthorized
            NETWORK     | stream disconnected before completion
            AGENT_ERROR | unexpected status 400: invalid_json_schema at line 429
            """)
    void aFailedTurnIsClassifiedByItsMessage(Failure expected, String message) throws IOException {
        assertThat(codex.run(Stage.DEVELOP, failing(message))).isEqualTo(Answer.failed(expected, message));
    }

    @Test
    void aSpentQuotaSaysWhenItComesBack() throws IOException {
        assertThat(codex.run(
                                Stage.DEVELOP,
                                failing("You've hit your usage limit. Try again in 2 days 1 hour 5 minutes."))
                        .resetsAt())
                .contains(StandIn.NOW.plus(Duration.parse("P2DT1H6M")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            try again in 8 hours 30 minutes.     | 2026-03-01T18:31:00Z
            Try again at 3:45 PM.                | 2026-03-01T13:46:00Z
            try again at Jul 23rd, 2026 4:15 AM. | 2026-07-23T02:16:00Z
            try again at Jul 93rd, 2026 4:15 AM. |
            try again in 20s.                    |
            """)
    void aResetTimeIsReadInTheLocalZoneOrNotAtAll(String message, Instant expected) {
        assertThat(ResetTimes.mentioned(message, StandIn.NOW, ZoneOffset.ofHours(2)))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void theSandboxFitsTheStageUnlessTheProjectReplacesIt() {
        assertThat(codex.arguments(Stage.DEVELOP))
                .startsWith("codex", "exec", "--json", "--output-schema")
                .endsWith("-s", "workspace-write", "-c", "sandbox_workspace_write.network_access=true", "-");
        assertThat(codex.arguments(Stage.PREVALIDATE))
                .endsWith("-c", "model_reasoning_effort=low", "-s", "read-only", "-");

        codex.args = Map.of(Stage.REVIEW, List.of("-s", "danger-full-access"));
        codex.model = Optional.of("large");
        assertThat(codex.arguments(Stage.REVIEW))
                .endsWith("-m", "large", "-s", "danger-full-access", "-")
                .doesNotContain("read-only");
    }

    @ParameterizedTest
    @EnumSource
    void everySchemaIsStrictAndOffersOnlyItsStagesVerdicts(Stage stage) throws IOException {
        JsonNode schema = new ObjectMapper().readTree(AnswerSchema.of(stage));

        for (JsonNode object : List.of(schema, schema.at("/properties/findings/items"))) {
            assertThat(object.path("required")
                            .valueStream()
                            .map(JsonNode::asText)
                            .toList())
                    .isEqualTo(object.path("properties").properties().stream()
                            .map(Map.Entry::getKey)
                            .toList());
            assertThat(object.isMissingNode()
                            || !object.path("additionalProperties").asBoolean(true))
                    .isTrue();
        }
        assertThat(schema.at("/properties/verdict/enum")
                        .valueStream()
                        .map(word -> Verdict.valueOf(word.asText().toUpperCase(Locale.ROOT))))
                .containsExactlyElementsOf(stage.verdicts());
    }

    private static String failing(String message) {
        return printing("{`type`:`turn.failed`,`error`:{`message`:`" + message + "`}}") + "exit 1";
    }
}
