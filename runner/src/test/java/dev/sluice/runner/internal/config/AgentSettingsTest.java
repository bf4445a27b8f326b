package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Sluice;
import dev.sluice.linear.LinearBoard;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentSettingsTest extends ConfigFixture {
    @Test
    void aStagesAgentHasTheSameKeysAndInheritsOnlyTheTimeout() throws IOException {
        Project project = project(
                "repo: .",
                "agent:",
                "  timeout: 2h",
                "  stallTimeout: 5m",
                "  env: [OWN_KEY]",
                "  effort: {develop: ' High'}",
                "  extraArgs: {develop: --max-turns 9}",
                "  stages:",
                "    review: codex",
                "    refute: {type: codex, timeout: 10m, effort: minimal, extraArgs: [--oss], models: {refute: small}}");

        AgentProgram main = project.agentProgram();
        assertThat(main.effort()).containsExactly(Map.entry(Stage.DEVELOP, "high"));
        assertThat(main.extraArgs().get(Stage.DEVELOP)).containsExactly("--max-turns", "9");
        assertThat(main.effectiveStallTimeout()).contains(Duration.ofMinutes(5));
        assertThat(project.agentTimeout()).isEqualTo(Duration.ofHours(2));
        assertThat(main.forStage(Stage.REVIEW)).isEqualTo(AgentProgram.of(AgentProgram.Type.CODEX));
        assertThat(main.forStage(Stage.REFUTE))
                .isEqualTo(AgentProgram.builder()
                        .type(AgentProgram.Type.CODEX)
                        .timeout(Duration.ofMinutes(10))
                        .putEffort(Stage.REFUTE, "minimal")
                        .putExtraArgs(Stage.REFUTE, List.of("--oss"))
                        .putModels(Stage.REFUTE, "small")
                        .build());
    }

    @Test
    void onlyABuiltInAgentHasAStallTimeoutByDefault() {
        assertThat(AgentProgram.of(AgentProgram.Type.CLAUDE).effectiveStallTimeout())
                .contains(Duration.ofMinutes(30));
        assertThat(AgentProgram.of(AgentProgram.Type.COMMAND, "sh").effectiveStallTimeout())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            effort: {develop: hard}                         | effort is wrong: claude has no effort 'hard'. It takes low,
            effort: high                                    | effort must hold keys with values
            stallTimeout: 0s                                | stallTimeout must be longer than 0
            stages: {reveiw: codex}                         | stages.reveiw is an unknown key. Did you mean `review`?
            stages: {review: {type: acp}}                   | stages.review of type acp needs `command`
            stages: {review: gemini}                        | stages.review must be claude or codex
            stages: {review: {type: command}}               | stages.review of type command needs `command`
            stages: {review: {effort: minimal}}             | stages.review.effort is wrong: claude has no effort
            stages: {review: {stages: {develop: codex}}}    | stages.review.stages can't be nested
            stages: {review: {env: [TOKEN]}}                | stages.review.env passes on TOKEN
            extraArgs: {develop: [--key, $TOKEN]}           | extraArgs.develop reads $TOKEN
            stages: {review: {extraArgs: [secret-value]}}   | stages.review.extraArgs holds
            """)
    void aMistakeNamesItsKeyAndLine(String setting, String message) {
        assertThatThrownBy(() -> project(
                        "repo: .",
                        "agent: {" + setting + "}",
                        "board: {type: linear, team: E, scope: all, token: $TOKEN}"))
                .hasMessageContaining("line 4: projects.shop.agent." + message)
                .hasMessageNotContaining("secret-value");
    }

    @Test
    void aDollarCapIsRefusedWithCodexInAnyStage() {
        assertThatThrownBy(() -> project("repo: .", "agent: {stages: {review: codex}}", "budget: {usdPerDay: 5}"))
                .hasMessageContainingAll("budget is wrong", "codex");
    }

    @Test
    void codeIsHeldToTheSameRules() {
        AgentProgram nested = claude().putStages(Stage.REVIEW, claude().build()).build();
        assertThatThrownBy(claude().putStages(Stage.PLAN, nested)::build).hasMessageContaining("stages of its own");
        assertThatThrownBy(claude().putEffort(Stage.PLAN, "hard")::build).hasMessageContaining("no effort 'hard'");
        assertThatThrownBy(claude().stallTimeout(Duration.ZERO)::build).hasMessageContaining("longer than 0");

        // The build sets this variable for the tests.
        String token = System.getenv("TEST_WITHHELD");
        for (AgentProgram.Builder leaky : List.of(
                claude().addEnv("TEST_WITHHELD"), claude().putExtraArgs(Stage.REVIEW, List.of("--key=" + token)))) {
            Project project = Project.builder()
                    .name("shop")
                    .repo(".")
                    .board(LinearBoard.builder().team("E").token(token).build())
                    .agentProgram(
                            claude().putStages(Stage.REVIEW, leaky.build()).build())
                    .build();
            assertThatThrownBy(Sluice.builder().state(folder).project(project)::build)
                    .isInstanceOf(UsageException.class)
                    .hasMessageContainingAll("the review agent of project shop", "board, forge or chat secret")
                    .hasMessageNotContaining(token);
            assertThat(folder).as("a refused build leaves no connection open").isDirectoryNotContaining("glob:**-wal");
        }
    }

    private static AgentProgram.Builder claude() {
        return AgentProgram.builder().type(AgentProgram.Type.CLAUDE);
    }

    @Test
    void lensesKeepTheirOrderAndLieBesideTheConfiguration() throws IOException {
        Path words = Files.writeString(folder.resolve("words.md"), "Check the wording.");
        Path api = Files.writeString(folder.resolve("api.md"), "Check the API of {{key}}.");

        for (String workflow : List.of("pipeline", "lifecycle")) {
            Project project =
                    project("repo: .", "workflow: " + workflow, "review: {lenses: {' Words': words.md, api: api.md}}");

            assertThat(project.lenses()).containsExactly(Map.entry("words", words), Map.entry("api", api));
        }
    }

    @Test
    void aBrokenLensIsRefusedAtItsLineUnlessItsProjectRests() throws IOException {
        Files.writeString(folder.resolve("api.md"), "Check {{tikcet}}.");
        String lenses = "review: {lenses: {api: api.md}}";

        assertThatThrownBy(() -> project("repo: .", lenses))
                .hasMessageContainingAll("line 4: projects.shop.review.lenses.api", "unknown variable 'tikcet'");
        assertThat(project("repo: .", "enabled: false", lenses).lenses()).containsOnlyKeys("api");
    }
}
