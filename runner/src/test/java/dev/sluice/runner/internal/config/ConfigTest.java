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

class ConfigTest {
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
                hooks: {afterCreate: a, beforeRun: b, afterRun: c, beforeRemove: d, timeout: 2m}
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

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>(Map.of("TOKEN", "secret-value"));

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
                                .timeout(Duration.ofMinutes(2))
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
                        .preflight("cd '" + folder + "' || exit\ngh auth status")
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
                    review: {maxRounds: 3}
                    budget: {}
                    protectedPaths: [.github/workflows/**, .claude/**, .mcp.json, sluice.yaml]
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
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            wokers: {slots: 1}                        | wokers is an unknown key. Did you mean `workers`?
            budget: {usd_per_day: 5}                  | budget.usd_per_day is an unknown key. Did you mean `usdPerDay`?
            agent: {models: {reveiw: opus}}           | agent.models.reveiw is an unknown key. Did you mean `review`?
            Repo: other                               | Repo is set twice, here and on line 3
            workers: {slots: two}                     | workers.slots must be a whole number, 1 or more, not 'two'
            workers: {slots: 0}                       | workers.slots must be a whole number, 1 or more, not '0'
            workers: {slots: 99999999999}             | workers.slots must be at most 2147483647
            workers: 2                                | workers must hold keys with values
            budget: {tokensPerDay: 1.000}             | budget.tokensPerDay must be a whole number
            budget: {usdPerDay: '2,50'}               | budget.usdPerDay must be a number of dollars above 0
            enabled: maybe                            | enabled must be true or false, not 'maybe'
            workflow: kanban                          | workflow must be pipeline or lifecycle, not 'kanban'
            agent: {timeout: 5 fortnights}            | agent.timeout must be a duration such as
            agent: {timeout: 0s}                      | agent.timeout must be longer than 0
            agent: {type: command}                    | agent of type command needs `command`
            agent: {command: 'a && b'}                | agent.command isn't run by a shell
            agent: {env: [$TOKEN]}                    | agent.env lists the names of variables
            retry: {network: []}                      | retry.network needs at least one delay
            base: [main]                              | base must be a single value
            base: $MISSING                            | base reads $MISSING, which isn't set
            gates: {maxChangedLines: 5}               | gates belongs to the lifecycle workflow, but this project runs the pipeline
            statuses: {ready: Queue}                  | statuses.ready belongs to the lifecycle workflow
            statuses: {todo: ' done '}                | statuses.todo makes 'Done' stand for both todo and done
            verify: {command: cat version}            | verify has a command, so it needs `type: command`
            verify: {type: command}                   | verify needs `command`
            verify: {type: agent, command: rm -r x}   | verify.command
            prompts: {develop: missing.md}            | prompts
            board: {type: linear, team: E, token: t}  | board needs a `label`
            board: {type: linear, label: x, token: t} | board needs `team`
            board: {type: local, team: ENG}           | board.team doesn't apply to the local board
            forge: {type: github, checkCommand: x}    | forge.checkCommand doesn't apply to a GitHub forge
            discord: {token: t, channel: general}     | discord is wrong. The Discord channel must be a numeric id
            """)
    void aMistakeNamesItsKeyAndLine(String line, String message) {
        assertThatThrownBy(() -> project("repo: .", line))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("sluice.yaml, line 4: projects.shop." + message);
    }

    @Test
    void aPipelineKeyInALifecycleIsExplained() {
        assertThatThrownBy(() -> project("repo: .", "workflow: lifecycle", "humanMoves: obey"))
                .hasMessageContaining("line 5: projects.shop.humanMoves belongs to the pipeline workflow");
    }

    @Test
    void twoProjectsMayShareABoardButNotItsCards() throws IOException {
        String yaml = """
                projects:
                  shop: {repo: shop, board: {type: linear, team: ENG, label: shop, token: $TOKEN}}
                  blog: {repo: blog, board: {type: linear, team: eng, %s, token: $TOKEN}}
                """;

        assertThat(load(yaml.formatted("label: blog")).projects()).hasSize(2);
        for (String scope : List.of("label: Shop", "scope: all")) {
            assertThatThrownBy(() -> load(yaml.formatted(scope)))
                    .hasMessageContaining(
                            "line 3: projects.blog.board takes the same cards as projects.shop.board (line 2)");
        }
    }

    @Test
    void aGitHubBoardNeedsARepositoryThatItCanFind() throws IOException {
        String board = "board: {type: github, owner: acme, number: 7, scope: all, token: $TOKEN}";

        assertThat(project("repo: git@github.com:acme/shop.git", board).board()).isPresent();
        assertThatThrownBy(() -> project("repo: .", board))
                .hasMessageContaining("line 4: projects.shop.board needs `repository`");
    }

    @Test
    void aDollarCapOnCodexIsRefused() {
        assertThatThrownBy(() -> project("repo: .", "agent: codex", "budget: {usdPerDay: 5}"))
                .hasMessageContaining("line 5: projects.shop.budget.usdPerDay would cap nothing");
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

    @Test
    void thePreflightsRelativePathsStartAtTheFile() throws Exception {
        String preflight = project("repo: .", "workflow: lifecycle", "preflight: test -f ./sluice.yaml")
                .preflight()
                .orElseThrow();

        assertThat(new ProcessBuilder("sh", "-c", preflight).start().waitFor()).isZero();
    }

    @Test
    void aFileThatIsNoConfigurationIsRefusedByName() throws IOException {
        assertThatThrownBy(() -> load("# nothing\n")).hasMessageContaining("sluice.yaml is empty");
        assertThatThrownBy(() -> load("projects:\n\tshop: {}")).hasMessageContainingAll("line 2", "Indent with spaces");
        assertThatThrownBy(() -> load("state:\u00A0x\npoll: 5")).hasMessageContaining("Line 1 holds a no-break space");
        assertThatThrownBy(() -> load("projects: {}")).hasMessageContaining("at least one project");
        assertThatThrownBy(() -> load("projects: {../up: {repo: .}}"))
                .hasMessageContainingAll("line 1", "a project's name");
        assertThatThrownBy(() -> load("#".repeat((1 << 20) + 1))).hasMessageContaining("larger than 1 MB");
        assertThatThrownBy(() -> load("a: " + "[\n".repeat(100_000))).isInstanceOf(UsageException.class);

        Path latin = Files.writeString(folder.resolve("latin.yaml"), "state: café\n", StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> Config.load(latin, environment, name -> true)).hasMessageContaining("isn't UTF-8");
    }

    private Project project(String... lines) throws IOException {
        return load("projects:\n  shop:\n    " + String.join("\n    ", lines) + "\n")
                .projects()
                .get(0);
    }

    private Config load(String yaml) throws IOException {
        return Config.load(Files.writeString(folder.resolve("sluice.yaml"), yaml), environment, name -> true);
    }

    private static List<Duration> seconds(long... values) {
        return LongStream.of(values).mapToObj(Duration::ofSeconds).toList();
    }
}
