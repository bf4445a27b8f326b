package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.github.GitHubBoard;
import dev.sluice.github.GitHubForge;
import dev.sluice.linear.LinearBoard;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.Verify;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.chat.DiscordChat;
import dev.sluice.runner.chat.SlackChat;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest extends ConfigFixture {
    private static final String EVERYTHING = """
            state: var/state
            poll: 500ms
            maxWorkers: 7
            web: {port: 8000}
            webhooks: {port: 8001, host: 0.0.0.0}
            projects:
              shop:
                enabled: false
                workflow: lifecycle
                repo: ../shop.git
                base: trunk
                workers:
                  slots: 3
                forge: {type: local, checkCommand: make test}
                statuses:
                  ready: Queue
                  needsHuman: Stuck
                agent:
                  type: claude
                  command: [claude, --debug]
                  timeout: 90
                  env: [ANTHROPIC_API_KEY]
                  args: {develop: [--permission-mode, auto]}
                  models: {review: opus}
                hooks: {afterCreate: a, beforeRun: b, afterRun: c, beforeRemove: d, env: [NPM_TOKEN], timeout: 2m}
                sandbox: {enabled: false, read: [/srv/data, shop.env], write: out, network: Host, hosts: [10.0.0.5:5432, nexus]}
                retry: {max: 0, rateLimit: [1s], schemaInvalid: 2s, timeout: [3s, 4s], network: [1h 30m]}
                review:
                  maxRounds: 5
                budget: {tokensPerTicket: 1_000, tokensPerDay: 5000000000, usdPerTicket: 2.50, usdPerDay: 20}
                protectedPaths: [secrets/**]
                labelPrefix: bot
                maxDefers: 9
                preflight: gh auth status
                checks: {timeout: 2h, required: []}
                gates: {waitForDeploy: false, maxChangedLines: 400}
                verify: {type: agent, command: cat version, env: [HOST], timeout: 60s, interval: 5s, watchModel: haiku}
                notes: vault
                lessonPaths: [NOTES.md]
            """;

    @Test
    void readsEveryKey() throws IOException {
        Config config = load(EVERYTHING);

        assertThat(config.state()).isEqualTo(folder.resolve("var/state"));
        assertThat(config.poll()).hasMillis(500);
        assertThat(config.maxWorkers()).isEqualTo(7);
        assertThat(config.web().orElseThrow())
                .matches(at -> at.getHostString().equals("127.0.0.1") && at.getPort() == 8000);
        assertThat(config.webhooks().orElseThrow())
                .matches(at -> at.getHostString().equals("0.0.0.0") && at.getPort() == 8001);
        assertThat(config.projects())
                .containsExactly(Project.builder()
                        .name("shop")
                        .folder(folder)
                        .enabled(false)
                        .workflow(WorkflowType.LIFECYCLE)
                        .repo(folder.resolveSibling("shop.git").toString())
                        .base("trunk")
                        .slots(3)
                        .checkCommand("make test")
                        .statuses(Map.of(Column.READY, "Queue", Column.NEEDS_HUMAN, "Stuck"))
                        .agentTimeout(Duration.ofSeconds(90))
                        .agentProgram(AgentProgram.builder()
                                .type(AgentProgram.Type.CLAUDE)
                                .addCommand("claude", "--debug")
                                .addEnv("ANTHROPIC_API_KEY")
                                .putArgs(Stage.DEVELOP, List.of("--permission-mode", "auto"))
                                .putModels(Stage.REVIEW, "opus")
                                .build())
                        .hooks(Hooks.builder()
                                .afterCreate("a")
                                .beforeRun("b")
                                .afterRun("c")
                                .beforeRemove("d")
                                .addEnv("NPM_TOKEN")
                                .timeout(Duration.ofMinutes(2))
                                .build())
                        .sandbox(Sandbox.builder()
                                .enabled(false)
                                .addRead(Path.of("/srv/data"), folder.resolve("shop.env"))
                                .addWrite(folder.resolve("out"))
                                .network(Sandbox.Network.HOST)
                                .addHosts("10.0.0.5:5432", "nexus")
                                .build())
                        .policy(Policy.builder()
                                .maxRetries(0)
                                .rateLimitDelays(seconds(1))
                                .schemaInvalidDelays(seconds(2))
                                .timeoutDelays(seconds(3, 4))
                                .networkDelays(seconds(5400))
                                .maxRounds(5)
                                .budget(Budget.builder()
                                        .tokensPerTicket(1000)
                                        .tokensPerDay(5_000_000_000L)
                                        .usdPerTicket(2.5)
                                        .usdPerDay(20)
                                        .build())
                                .labelPrefix("bot")
                                .maxDefers(9)
                                .checksTimeout(Duration.ofHours(2))
                                .requiredChecks(List.of())
                                .waitForDeploy(false)
                                .maxChangedLines(400)
                                .build())
                        .protectedPaths(List.of("secrets/**"))
                        .preflight("gh auth status")
                        .verify(Verify.builder()
                                .type(Verify.Type.AGENT)
                                .command("cat version")
                                .addEnv("HOST")
                                .timeout(Duration.ofMinutes(1))
                                .interval(Duration.ofSeconds(5))
                                .watchModel("haiku")
                                .build())
                        .notes(folder.resolve("vault"))
                        .lessonPaths(List.of("NOTES.md"))
                        .build());
    }

    @Test
    void aFullListOfTheDefaultsMeansTheSameAsNone() throws IOException {
        Config spelledOut = load("""
                state: .sluice
                poll: 30s
                maxWorkers: 4
                projects:
                  shop:
                    enabled: true
                    workflow: pipeline
                    repo: .
                    workers: {slots: 2}
                    board: {type: local}
                    forge: {type: local}
                    statuses: {}
                    agent: {type: claude, timeout: 1h, env: [], args: {}, models: {}}
                    prompts: {}
                    hooks: {}
                    retry: {max: 3, rateLimit: [5m], schemaInvalid: [30s], timeout: [1m, 5m, 15m], network: [1m, 5m, 15m]}
                    review: {maxRounds: 3, lenses: {}}
                    budget: {}
                    protectedPaths: []
                    humanMoves: record
                    slack: {}
                    discord: {}
                    labelPrefix: echo
                    maxDefers: 3
                    preflight:
                    checks: {timeout: 1h}
                    gates: {waitForDeploy: true}
                    verify: {type: none, timeout: 1200s, interval: 15s, watchModel: sonnet}
                    notes: .sluice/notes
                """);

        assertThat(spelledOut).isEqualTo(load("projects: {shop: {repo: .}}"));
    }

    static Stream<Named<UnaryOperator<String>>> habits() {
        return Stream.of(
                Named.of("CRLF", yaml -> yaml.replace("\n", "\r\n")),
                Named.of("a BOM", yaml -> "\uFEFF" + yaml),
                Named.of("a document marker", yaml -> "---\n" + yaml),
                Named.of("trailing spaces", yaml -> yaml.replace("\n", "  \n")),
                Named.of("a space before colons", yaml -> yaml.replace(": ", " :  ")),
                Named.of(
                        "keys in capitals",
                        yaml -> Pattern.compile("\\b(?!shop)\\w+:")
                                .matcher(yaml)
                                .replaceAll(key -> key.group().toUpperCase(Locale.ROOT))),
                Named.of(
                        "words in capitals",
                        yaml -> yaml.replace("lifecycle", "Lifecycle")
                                .replace("false", "No")
                                .replace("type: claude", "type: CLAUDE")
                                .replace("500ms", "500 MS")),
                Named.of("quoted numbers", yaml -> yaml.replaceAll(": (\\d+)([,}\n])", ": \" $1 \"$2")),
                Named.of("a no-break space", yaml -> yaml.replace("trunk", "trunk\u00A0")));
    }

    @ParameterizedTest
    @MethodSource("habits")
    void aFileAsPeopleSaveItMeansTheSame(UnaryOperator<String> habit) throws IOException {
        assertThat(habit.apply(EVERYTHING)).isNotEqualTo(EVERYTHING);
        assertThat(load(habit.apply(EVERYTHING))).isEqualTo(load(EVERYTHING));
    }

    @Test
    void projectsCanShareSettingsThroughAnAnchor() throws IOException {
        Config config = load("""
                projects:
                  one: &shared {repo: one, base: trunk}
                  two: {<<: *shared, repo: two}
                """);

        assertThat(config.projects())
                .extracting(Project::repo, Project::base)
                .containsExactly(
                        tuple(folder.resolve("one").toString(), Optional.of("trunk")),
                        tuple(folder.resolve("two").toString(), Optional.of("trunk")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://example.com/shop.git", "git@example.com:acme/shop.git", "/srv/shop.git"})
    void aRepoThatIsNotARelativePathIsKept(String repo) throws IOException {
        assertThat(project("repo: " + repo).repo()).isEqualTo(repo);
    }

    @Test
    void filesInTheAgentsCommandAreFoundBesideTheConfiguration() throws IOException {
        Files.writeString(folder.resolve("agent.py"), "");

        assertThat(project("repo: .", "agent: {type: command, command: python3 agent.py --fast}")
                        .agentProgram()
                        .command())
                .containsExactly("python3", folder.resolve("agent.py").toString(), "--fast");
        assertThat(project("repo: .", "agent: {type: command, command: [bin/agent, ., '']}")
                        .agentProgram()
                        .command())
                .containsExactly(folder.resolve("bin/agent").toString(), ".", "");
    }

    @Test
    void aTildeInTheAgentsCommandIsTheSameHomeAsElsewhere() throws IOException {
        environment.put("HOME", "/home/operator");

        assertThat(project("repo: .", "agent: {type: command, command: [~/bin/agent]}")
                        .agentProgram()
                        .command())
                .containsExactly("/home/operator/bin/agent");
    }

    @Test
    void onlyAWholeValueReadsTheEnvironment() throws IOException {
        environment.put("BASE", "trunk\n");

        Project project = project("repo: .", "base: $BASE", "hooks: {beforeRun: echo $BASE}");

        assertThat(project.base()).contains("trunk");
        assertThat(project.hooks().beforeRun()).contains("echo $BASE");
    }

    @Test
    void buildsTheAdapters() throws IOException {
        Project linear = project(
                "repo: .",
                "board: {type: linear, team: ENG, label: sluice, token: $TOKEN, webhookSecret: hush}",
                "forge: {type: github, repository: acme/shop, token: $TOKEN}",
                "slack: {webhook: 'http://127.0.0.1:1/hook'}",
                "discord: {token: $TOKEN, channel: 123456789012345678, operators: [42]}");
        Project github = project(
                "repo: .",
                "board: {type: github, owner: acme, number: 7, scope: all, token: $TOKEN}",
                "forge: {type: github, repository: acme/shop, token: $TOKEN}");

        assertThat(linear.board()).containsInstanceOf(LinearBoard.class);
        assertThat(linear.board().orElseThrow().webhook()).isPresent();
        assertThat(linear.forge()).containsInstanceOf(GitHubForge.class);
        assertThat(linear.chats()).hasExactlyElementsOfTypes(SlackChat.class, DiscordChat.class);
        assertThat(github.board()).containsInstanceOf(GitHubBoard.class);
    }

    private static List<Duration> seconds(long... values) {
        return LongStream.of(values).mapToObj(Duration::ofSeconds).toList();
    }
}
