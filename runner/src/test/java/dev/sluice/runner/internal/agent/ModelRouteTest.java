package dev.sluice.runner.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.disk.Disk;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelRouteTest {
    private static final String PROVIDERS = """
            [model_providers.near]
            base_url = "http://localhost:4000/v1"
            env_key = "NEAR_PASS"
            experimental_bearer_token = "made-up-bearer"
            http_headers = {X-Key = "made-up-header"}
            env_http_headers = {X-Team = "TEAM_PASS"}
            query_params = {api-version = "2025-04-01", api-key = "made-up-query"}
            auth = {command = "print-token"}
            [model_providers.far]
            base_url = "https://far.example/v1"
            """;

    @TempDir
    Path home;

    private final Map<String, String> environment = new HashMap<>();

    @BeforeEach
    void moveIn() {
        environment.put("HOME", home.toString());
    }

    @Test
    void anAcpProgramGetsTheModelsAddressesListedOrNotButNoOtherServerAndNoUnlistedSecret() {
        AgentProgram program = AgentProgram.builder()
                .type(AgentProgram.Type.ACP)
                .addCommand("agent")
                .addEnv("SHOP_BASE_URL", "SETTINGS")
                .build();
        environment.putAll(Map.of(
                "GOOGLE_GEMINI_BASE_URL", "http://localhost:4000",
                "SHOP_BASE_URL", "http://localhost:8080",
                "SETTINGS", "{\"options\": {\"baseURL\": \"http://localhost:5000/v1\"}}"));

        ModelRoute route = ModelRoute.of(program, Stage.DEVELOP, environment);

        assertThat(route.passedNames()).containsExactly("GOOGLE_GEMINI_BASE_URL");
        assertThat(route.endpoints()).extracting(URI::getPort).containsExactly(4000, 5000);
        environment.put("GOOGLE_GEMINI_BASE_URL", "http://me:made-up-password@localhost:4000");
        assertThatThrownBy(() -> ModelRoute.of(program, Stage.DEVELOP, environment))
                .hasMessageContaining("GOOGLE_GEMINI_BASE_URL holds a secret");
    }

    @Test
    void claudeGetsOnlyTheListedKindsOfSettingAndVariable() {
        environment.putAll(Map.of(
                "ANTHROPIC_BASE_URL", "http://overridden.example",
                "ANTHROPIC_DEFAULT_HAIKU_MODEL", "small",
                "ANTHROPIC_API_KEY", "made-up-unlisted",
                "AWS_REGION", "north"));
        Disk.write(home.resolve(".claude/settings.json"), """
                \uFEFF{"model": "large", "apiKeyHelper": "print-key", "hooks": {"Stop": []},\r
                 "permissions": {"allow": ["Bash"], "deny": ["WebFetch"]},
                 "env": {"ANTHROPIC_BASE_URL": "http://localhost:4000", "ANTHROPIC_AUTH_TOKEN": "made-up", "NODE_OPTIONS": "-r x"}}
                """);

        ModelRoute route = route(AgentProgram.Type.CLAUDE);

        assertThat(route.homeFiles().get(".claude/settings.json"))
                .isEqualTo("{\"model\":\"large\",\"env\":{\"ANTHROPIC_BASE_URL\":\"http://localhost:4000\"},"
                        + "\"permissions\":{\"deny\":[\"WebFetch\"],\"ask\":[]}}");
        assertThat(route.passedNames()).containsExactly("ANTHROPIC_DEFAULT_HAIKU_MODEL");
        assertThat(route.endpoints()).containsExactly(URI.create("http://localhost:4000"));
        assertThat(route.leftOut())
                .map(text -> text.split(" ", 2)[0])
                .containsExactly("apiKeyHelper", "env.ANTHROPIC_AUTH_TOKEN");
        assertThat(route.needsLogin(List.of(), environment)).isTrue();
        assertThat(route.needsLogin(List.of("ANTHROPIC_API_KEY"), environment)).isFalse();
    }

    @Test
    void aCloudsCredentialsAreKeptFromHooksOnlyWhereClaudeUsesIt() {
        List<String> listed = List.of("AWS_SECRET_ACCESS_KEY", "AWS_REGION", "GOOGLE_APPLICATION_CREDENTIALS");
        assertThat(forHooks(AgentProgram.Type.CLAUDE, listed)).isEqualTo(listed);

        environment.put("CLAUDE_CODE_USE_BEDROCK", "1");
        assertThat(forHooks(AgentProgram.Type.CLAUDE, listed))
                .containsExactly("AWS_REGION", "GOOGLE_APPLICATION_CREDENTIALS");
        assertThat(route(AgentProgram.Type.CLAUDE).needsLogin(listed, environment))
                .isFalse();

        environment.putAll(Map.of("CLAUDE_CODE_USE_BEDROCK", "0", "CLAUDE_CODE_USE_VERTEX", "true"));
        assertThat(forHooks(AgentProgram.Type.CLAUDE, listed)).containsExactly("AWS_SECRET_ACCESS_KEY", "AWS_REGION");
    }

    @Test
    void codexGetsTheDefaultProfilesProviderWithoutItsSecrets() {
        codexConfig("\uFEFFprofile = 'work'\r\nmodel_provider = 'far'\r\nnotify = ['ring']\r\n"
                + "[profiles.work]\nmodel_provider = 'near'\nmodel = 'large'\n" + PROVIDERS);

        ModelRoute route = route(AgentProgram.Type.CODEX);

        assertThat(route.homeFiles().get(".codex/config.toml"))
                .contains("model = 'large'", "model_provider = 'near'", "NEAR_PASS", "TEAM_PASS", "2025-04-01")
                .doesNotContain("made-up", "print-token", "ring", "far", "profile");
        assertThat(route.endpoints()).containsExactly(URI.create("http://localhost:4000/v1"));
        assertThat(route.leftOut()).hasSize(4);
        assertThat(route.needsLogin(List.of(), environment)).isFalse();
        assertThat(forHooks(AgentProgram.Type.CODEX, List.of("NEAR_PASS", "TEAM_PASS", "NPM_TOKEN")))
                .containsExactly("NPM_TOKEN");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CODEX  | -c model_provider=near                                          | http://localhost:4000/v1
            CODEX  | --profile work                                                  | http://localhost:4000/v1
            CODEX  | --config=model_providers.far.base_url="http://localhost:1/v1"   | http://localhost:1/v1
            CODEX  | -c model_provider=x -c model_providers.x={base_url="http://x"}  | http://x
            CODEX  | --oss --local-provider ollama                                   | http://localhost:11434
            CLAUDE | --settings {"env":{"ANTHROPIC_BASE_URL":"http://localhost:2"}}  | http://localhost:2
            """)
    void argumentsChooseTheEndpoint(AgentProgram.Type type, String arguments, URI expected) {
        codexConfig("model_provider = 'far'\n" + PROVIDERS);
        Disk.write(home.resolve(".codex/work.config.toml"), "model_provider = 'near'\n");

        assertThat(route(type, arguments.split(" ")).endpoints()).containsExactly(expected);
    }

    @Test
    void anEndpointThatCannotBeCarriedStopsTheJobRatherThanSendItElsewhere() {
        String url = "https://me:made-up-9@gateway.example";
        environment.put("ANTHROPIC_BASE_URL", url);
        codexConfig("openai_base_url = '" + url + "'");
        for (AgentProgram.Type type : List.of(AgentProgram.Type.CLAUDE, AgentProgram.Type.CODEX)) {
            assertThatThrownBy(() -> route(type))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("holds a secret")
                    .hasMessageNotContaining("made-up");
        }

        codexConfig("model_provider = made-up");
        assertThatThrownBy(() -> route(AgentProgram.Type.CODEX)).hasMessageContaining("isn't valid TOML");
        assertThat(forHooks(AgentProgram.Type.CODEX, List.of("NEAR_PASS"))).isEmpty();
    }

    private void codexConfig(String text) {
        Disk.write(home.resolve(".codex/config.toml"), text);
    }

    private ModelRoute route(AgentProgram.Type type, String... arguments) {
        AgentProgram program = AgentProgram.builder()
                .type(type)
                .putExtraArgs(Stage.DEVELOP, List.of(arguments))
                .build();
        return ModelRoute.of(program, Stage.DEVELOP, environment);
    }

    private List<String> forHooks(AgentProgram.Type type, List<String> listed) {
        AgentProgram program =
                AgentProgram.builder().type(type).addAllEnv(listed).build();
        return HookVariables.of(
                Project.builder()
                        .name("shop")
                        .repo("shop.git")
                        .agentProgram(program)
                        .build(),
                environment);
    }
}
