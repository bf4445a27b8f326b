package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.UsageException;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "agent: {command: [my-agent, --token, $TOKEN]}",
                "agent: {command: [my-agent, $UNSET_API_KEY]}",
                "agent: {args: {develop: [--login, $COPY]}}",
                "agent: {args: {develop: --login=secret-value}}",
                "hooks: {beforeRun: login secret-value}",
                "verify: {type: command, command: probe secret-value}"
            })
    void noSecretBecomesAProcessArgument(String line) {
        environment.put("COPY", "secret-value");

        assertThatThrownBy(() -> load("""
                projects:
                  shop: {repo: ., workflow: lifecycle, %s}
                  blog: {repo: blog, board: {type: linear, team: ENG, scope: all, token: $TOKEN}}
                """.formatted(line)))
                .hasMessageContainingAll("line 2", "in agent.env")
                .hasMessageNotContaining("secret-value");
    }
}
