package dev.sluice.runner.internal.agent;

import static dev.sluice.runner.internal.agent.StandIn.printing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class ClaudeTest {
    private static final String DONE = """
            {`type`:`result`,`subtype`:`success`,`is_error`:false,`result`:`Done.`,`total_cost_usd`:0.25,\
            `structured_output`:{`text`:`Added.`,`verdict`:`done`},`usage`:{`input_tokens`:1},`permission_denials`:[],\
            `modelUsage`:{`a`:{`inputTokens`:10,`outputTokens`:20,`cacheReadInputTokens`:300,`cacheCreationInputTokens`:4000},\
            `b`:{`inputTokens`:50000}}}""";

    private StandIn claude;

    @BeforeEach
    void makeStandIn(@TempDir Path root) {
        claude = new StandIn(root, AgentProgram.Type.CLAUDE);
    }

    @Test
    void theLastResultDecidesWhateverSurroundsItAndWhateverTheExitStatus() throws IOException {
        Answer answer = claude.run(
                Stage.DEVELOP, printing("""
                A notice that isn't JSON
                {`type`:`system`,`subtype`:`api_retry`,`error`:`overloaded`,`error_status`:529}
                {`type`:`rate_limit_event`,`rate_limit_info`:{`status`:`allowed`,`overageStatus`:`rejected`,`resetsAt`:1772400000}}
                {`type`:`assistant`,`message`:{`id`:`1`,`content`:[{`type`:`text`,`text`:`Invalid API key is handled now`}]}}
                {`type`:`result`,`subtype`:`error_during_execution`,`is_error`:true}
                """ + DONE + "\n{`type`:`something_new`}\n{`type`:`cut off") + "exit 1");

        assertThat(answer)
                .isEqualTo(Answer.builder()
                        .verdict(Verdict.DONE)
                        .text("Added.")
                        .tokens(54_330)
                        .costUsd(0.25)
                        .build());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            RATE_LIMIT     | `subtype`:`success`,`is_error`:true,`api_error_status`:429,`result`:`x`
            RATE_LIMIT     | `subtype`:`success`,`is_error`:true,`result`:`API Error: Request rejected (429)`
            RATE_LIMIT     | `subtype`:`success`,`is_error`:true,`result`:`You've hit your session limit`
            RATE_LIMIT     | `subtype`:`success`,`is_error`:true,`result`:`API Error: 529 Overloaded`
            AUTH           | `subtype`:`success`,`is_error`:true,`api_error_status`:401,`result`:`x`
            AUTH           | `subtype`:`success`,`is_error`:true,`result`:`Not logged in`
            BILLING        | `subtype`:`success`,`is_error`:true,`api_error_status`:400,`result`:`Credit balance is too low`
            NETWORK        | `subtype`:`success`,`is_error`:true,`api_error_status`:null,`result`:`Unable to connect to API`
            NETWORK        | `subtype`:`success`,`is_error`:true,`api_error_status`:500,`result`:`x`
            AGENT_ERROR    | `subtype`:`success`,`is_error`:true,`result`:`x`,`structured_output`:{`verdict`:`done`}
            AUTH           | `subtype`:`error_during_execution`,`is_error`:true,`errors`:[`Invalid API key`]
            AGENT_ERROR    | `subtype`:`error_max_turns`,`is_error`:true
            OVER_BUDGET    | `subtype`:`error_max_budget_usd`,`is_error`:true
            SCHEMA_INVALID | `subtype`:`error_max_structured_output_retries`,`is_error`:true
            SCHEMA_INVALID | `subtype`:`success`,`is_error`:false,`result`:`I fixed the rate limit.`
            SCHEMA_INVALID | `subtype`:`success`,`is_error`:false,`structured_output`:{`verdict`:`pass`}
            """)
    void aFailedResultIsClassifiedAndStillCharged(Failure expected, String members) throws IOException {
        Answer answer = claude.run(
                Stage.DEVELOP,
                printing("{`type`:`result`,`total_cost_usd`:0.5,`usage`:{`output_tokens`:8}," + members + "}"));

        assertThat(answer.failure()).contains(expected);
        assertThat(answer.costUsd()).isEqualTo(0.5);
        assertThat(answer.tokens()).isEqualTo(8);
    }

    @Test
    void aSpentQuotaSaysWhenItComesBack() throws IOException {
        Answer answer = claude.run(Stage.PLAN, printing("""
                {`type`:`rate_limit_event`,`rate_limit_info`:{`status`:`rejected`,`resetsAt`:1772400000}}
                {`type`:`assistant`,`error`:`rate_limit`,`message`:{}}
                {`type`:`result`,`subtype`:`success`,`is_error`:true,`result`:`Come back later`}"""));

        assertThat(answer.failure()).contains(Failure.RATE_LIMIT);
        assertThat(answer.resetsAt()).contains(Instant.ofEpochSecond(1772400000));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            AGENT_ERROR     | echo 'error: unknown option' >&2; exit 1
            AUTH            | echo 'Invalid API key' >&2; exit 1
            AUTH            | echo 'Not logged in'; exit 1
            MISSING_PROGRAM | echo 'env: node: not found' >&2; exit 127
            NETWORK         | echo '{"type":"system","subtype":"api_retry","error":"unknown","error_status":null}'; exit 1
            LOST            | exit 143
            SCHEMA_INVALID  | true
            """)
    void aRunWithoutAResultIsClassifiedByHowItEnded(Failure expected, String script) throws IOException {
        assertThat(claude.run(Stage.DEVELOP, script).failure()).contains(expected);
    }

    @Test
    void aRunThatTimesOutIsChargedForEachMessageOnce() throws IOException {
        claude.timeout = Duration.ofSeconds(2);

        Answer answer = claude.run(Stage.DEVELOP, printing("""
                {`type`:`assistant`,`message`:{`id`:`1`,`usage`:{`input_tokens`:100,`output_tokens`:1}}}
                {`type`:`assistant`,`message`:{`id`:`1`,`usage`:{`input_tokens`:100,`output_tokens`:5}}}
                {`type`:`assistant`,`message`:{`id`:`2`,`usage`:{`input_tokens`:200}}}""") + "sleep 80");

        assertThat(answer.failure()).contains(Failure.TIMEOUT);
        assertThat(answer.tokens()).isEqualTo(305);
        assertThat(answer.costUsd()).isCloseTo((300 * 5 + 5 * 25) / 1e6, within(1e-9));
    }

    @Test
    void aHangAfterTheResultCostsOnlyTheGrace() throws IOException {
        assertThat(claude.run(Stage.DEVELOP, printing(DONE) + "sleep 80").verdict())
                .contains(Verdict.DONE);
    }

    @Test
    void deniedToolsAreNamed() throws IOException {
        String denials = "`permission_denials`:[{`tool_name`:`Bash`},{`tool_name`:`Write`},{`tool_name`:`Bash`}]";

        assertThat(claude.run(Stage.DEVELOP, printing(DONE.replace("`permission_denials`:[]", denials)))
                        .deniedTools())
                .containsExactly("Bash", "Write");
    }

    @Test
    void aLineTooLongToKeepIsSkippedAndNamedIfNothingFollows() throws IOException {
        String longLine = "perl -e 'print q({\"type\":\"result\",\"result\":\"), q(x) x 5e6, qq(\"}\\n)'\n";

        assertThat(claude.run(Stage.DEVELOP, longLine + printing(DONE)).verdict())
                .contains(Verdict.DONE);
        assertThat(claude.run(Stage.DEVELOP, longLine).text()).contains("limit of 1 MB");
    }

    @ParameterizedTest
    @EnumSource(names = {"PREVALIDATE", "PLAN", "REVIEW", "REFUTE"})
    void stagesThatOnlyReadGetNoToolThatWrites(Stage stage) {
        assertThat(claude.arguments(stage))
                .startsWith(
                        "claude",
                        "-p",
                        "--output-format",
                        "stream-json",
                        "--verbose",
                        "--json-schema",
                        AnswerSchema.of(stage))
                .containsSequence("--setting-sources", "user")
                .endsWith("--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--disallowedTools", "mcp__*");
    }

    @Test
    void otherStagesGetWhatTheirWorkNeeds() {
        assertThat(claude.arguments(Stage.DEVELOP))
                .endsWith("--permission-mode", "acceptEdits", "--allowedTools", "Bash")
                .doesNotContain("--model");
        assertThat(claude.arguments(Stage.LESSONS))
                .containsSequence("acceptEdits", "--tools", "Read,Grep,Glob,Edit,Write");
        assertThat(claude.arguments(Stage.PREVALIDATE)).containsSequence("--model", "haiku");
        assertThat(claude.arguments(Stage.WATCH))
                .containsSequence("--model", "sonnet")
                .containsSequence("dontAsk", "--tools", "Bash")
                .endsWith("--allowedTools", "Bash(./sluice-verify)");
    }

    @Test
    void theProjectsArgumentsModelAndBudgetAreUsed() {
        claude.args = Map.of(Stage.PREVALIDATE, List.of("--permission-mode", "plan", "--setting-sources=project"));
        claude.model = Optional.of("opus");
        claude.remainingUsd = OptionalDouble.of(0.0001);

        assertThat(claude.arguments(Stage.PREVALIDATE))
                .endsWith(
                        "--model",
                        "opus",
                        "--max-budget-usd",
                        "0.01",
                        "--permission-mode",
                        "plan",
                        "--setting-sources=project")
                .doesNotContain("haiku", "dontAsk", "--setting-sources");
    }
}
