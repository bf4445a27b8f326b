package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.github.GitHubBoard;
import dev.sluice.github.GitHubForge;
import dev.sluice.linear.LinearBoard;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.Verify;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.chat.DiscordChat;
import dev.sluice.runner.chat.SlackChat;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest extends ConfigFixture {
    @Test
    void secretsAreNeededOnlyForProjectsThatWillBeWorkedOn() throws IOException {
        String yaml = """
                projects:
                  shop:
                    enabled: true
                    repo: .
                    board: {type: linear, team: ENG, label: sluice, token: $UNSET}
                    slack: {webhook: $UNSET}
                """;

        assertThat(load(yaml.replace("true", "false")).projects()).hasSize(1);
        assertThatThrownBy(() -> load(yaml)).hasMessageContaining("line 5: projects.shop.board.token reads $UNSET");
        assertThat(Config.load(folder.resolve("sluice.yaml"), environment, name -> false)
                        .projects())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "board: {type: linear, token:secret-value}",
                "board: {type: linear, token secret-value}",
                "board: {type: linear, token: secret-value",
                "board: {type: linear, token: *secret-value}",
                "board: {type: linear, team: E, scope: all, token: 'secret-value and more'}",
                "board: secret-value",
                "slack: {webhook: secret-value}",
                "slack: {webhook: 'https://example.com/secret-value x'}",
                "workers: {slots: $TOKEN}",
                "agent: {env: [KEY=secret-value]}"
            })
    void noMistakeQuotesASecret(String line) {
        assertThatThrownBy(() -> project("repo: .", line))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("line")
                .hasMessageNotContaining("secret-value")
                .hasNoCause();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "agent: {env: [TOKEN]}",
                "agent: {env: [COPY]}",
                "verify: {type: command, command: ls, env: TOKEN}"
            })
    void noListOfVariablesMayPassOnAnyProjectsToken(String line) {
        environment.put("COPY", "secret-value");

        assertThatThrownBy(() -> load("""
                projects:
                  shop: {repo: ., workflow: lifecycle, %s}
                  blog: {repo: blog, board: {type: linear, team: ENG, scope: all, token: $TOKEN}}
                """.formatted(line)))
                .hasMessageContainingAll("line 2", "env passes on", "projects.blog.board.token (line 3)")
                .hasMessageNotContaining("secret-value");
    }

}
