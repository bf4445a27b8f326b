package dev.sluice.agents;

import static dev.sluice.simulators.model.Reply.error;
import static dev.sluice.simulators.model.Reply.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.model.Reply;
import dev.sluice.workflow.JobResult;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FailuresTest extends AgentLab {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CLAUDE | AUTH            | 401 | authentication_error       | invalid x-api-key
            CLAUDE | AUTH            | 403 | permission_error           | Your API key may not use this resource.
            CLAUDE | AUTH            | 400 | invalid_request_error      | This organization has been disabled.
            CLAUDE | BILLING         | 400 | invalid_request_error      | Your credit balance is too low to access the API.
            CLAUDE | BILLING         | 400 | invalid_request_error      | You have reached your specified API usage limits.
            CLAUDE | BILLING         | 429 | rate_limit_error           | You've hit your monthly spend limit.
            CLAUDE | MISSING_PROGRAM | 404 | not_found_error            | model: gone
            CLAUDE | RATE_LIMIT      | 429 | rate_limit_error           | Too many requests.
            CLAUDE | RATE_LIMIT      | 529 | overloaded_error           | Overloaded
            CLAUDE | NETWORK         | 500 | api_error                  | Internal server error
            CLAUDE | AGENT_ERROR     | 400 | invalid_request_error      | Output blocked by content filtering policy
            CODEX  | AUTH            | 401 | invalid_api_key            | Incorrect API key provided.
            CODEX  | AUTH            | 403 | request_forbidden          | Country, region, or territory not supported
            CODEX  | BILLING         | 429 | insufficient_quota         | You exceeded your current quota.
            CODEX  | BILLING         | 400 | billing_hard_limit_reached | Billing hard limit has been reached
            CODEX  | MISSING_PROGRAM | 404 | model_not_found            | The model `gone` does not exist.
            CODEX  | MISSING_PROGRAM | 400 | invalid_request_error      | The 'gone' model is not supported with this account.
            CODEX  | RATE_LIMIT      | 429 | rate_limit_exceeded        | Rate limit reached.
            CODEX  | NETWORK         | 502 | bad_gateway                | Bad gateway
            CODEX  | AGENT_ERROR     | 400 | context_length_exceeded    | Your input exceeds the context window.
            """)
    void anErrorOfTheApiIsClassifiedAndWhatCameBeforeIsKeptAndCounted(
            AgentProgram.Type type, Failure expected, int status, String code, String message) {
        use(type);

        JobResult result = run(Stage.DEVELOP, shell("touch begun"), error(status, code, message));

        assertThat(answer(result).failure()).as(answer(result).text()).contains(expected);
        assertThat(answer(result).tokens()).isGreaterThanOrEqualTo(model.billedTokens());
        assertThat(committedFiles(result)).contains("begun");
        assertThat(log())
                .contains("COMMAND|$|touch begun|DONE|exit 0")
                .noneMatch(entry -> entry.startsWith("UNKNOWN"))
                .filteredOn(entry -> entry.startsWith("ERROR"))
                .containsExactly("ERROR|" + answer(result).text());
    }

    /** The model's error is only a way to have the program put these words in its final event. */
    @ParameterizedTest
    @CsvSource({
        "CLAUDE, No space left on device",
        "CLAUDE, Disk quota exceeded",
        "CODEX, No space left on device",
        "CODEX, Disk quota exceeded"
    })
    void aFullDiskThatTheProgramReportsItselfIsNeitherItsFaultNorTheAccounts(AgentProgram.Type type, String words) {
        use(type);

        Answer answer = answer(run(Stage.DEVELOP, shell("true"), error(400, "invalid_request_error", words)));

        assertThat(answer.failure()).contains(Failure.LOST);
        assertThat(answer.text()).contains("full disk", words);
        assertThat(answer.tokens()).isGreaterThanOrEqualTo(model.billedTokens());
    }

    @Test
    void claudesResetTimeIsReadFromItsMessage() {
        use(AgentProgram.Type.CLAUDE);

        Answer answer =
                answer(run(Stage.PLAN, error(429, "rate_limit_error", "You've hit your limit · resets 3:30pm (UTC)")));

        assertThat(answer.failure()).contains(Failure.RATE_LIMIT);
        assertThat(LocalTime.ofInstant(answer.resetsAt().orElseThrow(), ZoneOffset.UTC))
                .isEqualTo("15:31");
    }

    @Test
    void codexsResetTimeIsReadFromItsMessage() {
        use(AgentProgram.Type.CODEX);
        Instant reset = Instant.now().plus(Duration.ofDays(3));
        Map<String, ?> limit = Map.of("type", "usage_limit_reached", "resets_at", reset.getEpochSecond());

        Answer answer = answer(run(Stage.PLAN, new Reply.Refuse(Response.json(429, Map.of("error", limit)))));

        assertThat(answer.failure()).contains(Failure.RATE_LIMIT);
        assertThat(answer.resetsAt().orElseThrow()).isAfter(reset).isCloseTo(reset, within(2, ChronoUnit.MINUTES));
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX"})
    void aRefusedConnectionEndsTheCall(AgentProgram.Type type) throws IOException {
        use(type);
        programs.serveModelOn(RealPrograms.PORT + 1);

        Answer answer = answer(run(Stage.PLAN));

        assertThat(answer.failure()).contains(Failure.NETWORK);
        assertThat(answer.tokens()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX"})
    void aFlagThatTheProgramLacksHoldsTheAgent(AgentProgram.Type type) {
        project.agentProgram(program(type)
                .putExtraArgs(Stage.PLAN, List.of("--no-such-flag"))
                .build());

        Answer answer = answer(run(Stage.PLAN));

        assertThat(answer.failure()).contains(Failure.MISSING_PROGRAM);
        assertThat(answer.text()).contains("--no-such-flag");
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX"})
    void proseIsNoAnswerWhateverItTalksOf(AgentProgram.Type type) {
        use(type);
        Reply prose = new Reply.Say("I fixed the rate limit, and 'Invalid API key' is handled now.");

        assertThat(answer(run(Stage.DEVELOP, prose, prose, prose)).failure()).contains(Failure.SCHEMA_INVALID);
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX"})
    void aSilentProgramIsEndedAsStalled(AgentProgram.Type type) {
        project.agentProgram(program(type).stallTimeout(Duration.ofSeconds(3)).build());

        Answer answer = answer(run(Stage.DEVELOP, new Reply.Hang()));

        assertThat(answer.failure()).contains(Failure.TIMEOUT);
        assertThat(answer.text()).contains("printed nothing");
    }

    @Test
    void claudeStopsAtWhatIsLeftOfTheBudget() {
        use(AgentProgram.Type.CLAUDE);
        remainingUsd = OptionalDouble.of(0.01);

        Answer answer = answer(run(Stage.DEVELOP, shell("true"), shell("true"), shell("true")));

        assertThat(answer.failure()).contains(Failure.OVER_BUDGET);
        assertThat(answer.tokens()).isEqualTo(model.billedTokens());
    }
}
