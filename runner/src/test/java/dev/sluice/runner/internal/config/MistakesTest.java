package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.UsageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest extends ConfigFixture {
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
            sandbox: false                            | sandbox must hold keys, as in `sandbox: {enabled: false}`
            sandbox: {read: [$HOME/.m2]}              | sandbox.read can't begin with a variable
            sandbox: {network: open}                  | sandbox.network must be private or host
            sandbox: {hosts: ['https://nexus/']}      | sandbox.hosts is wrong: among the sandbox's hosts, a URL is not a host
            sandbox: {hosts: ['db:54321x']}           | sandbox.hosts is wrong: among the sandbox's hosts, the port of 'db:54321x'
            base: [main]                              | base must be a single value
            base: $MISSING                            | base reads $MISSING, which isn't set
            gates: {maxChangedLines: 5}               | gates.maxChangedLines belongs to the lifecycle workflow, but this project runs the pipeline
            statuses: {ready: Queue}                  | statuses.ready is an unknown key
            statuses: {todo: ' done '}                | statuses.todo makes 'Done' stand for both todo and done
            verify: {command: cat version}            | verify has a command, so it needs `type: command`
            preflight: make ready                     | preflight belongs to the lifecycle workflow
            verify: {type: command}                   | verify needs `command`
            verify: {type: agent, command: rm -r x}   | verify.command must be read-only
            prompts: {develop: missing.md}            | prompts
            prompts: {triage: triage.md}              | prompts.triage is an unknown key
            review: {lenses: {docs: missing.md}}      | review.lenses.docs is wrong: the docs lens
            review: {lenses: {docs: }}                | review.lenses.docs needs a template file
            review: {lenses: {a/b: x.md}}             | review.lenses.a/b is wrong: among the lenses of project shop, 'a/b' can't be a name
            review: {lenses: {Tests: x.md}}           | review.lenses.Tests is wrong: among the lenses of project shop, 'tests' is the name of a built-in lens
            review: {lenses: [docs]}                  | review.lenses must hold keys with values
            board: {type: linear, team: E, token: t}  | board needs a `label`
            board: {type: linear, label: x, token: t} | board needs `team`
            board: {type: local, team: ENG}           | board.team doesn't apply to the local board
            forge: {type: github, checkCommand: x}    | forge.checkCommand doesn't apply to a forge of type github
            discord: {token: t, channel: general}     | discord is wrong. The Discord channel must be a numeric id
            """)
    void aMistakeNamesItsKeyAndLine(String line, String message) {
        assertThatThrownBy(() -> project("repo: .", line))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("sluice.yaml, line 4: projects.shop." + message);
    }

    @ParameterizedTest
    @CsvSource({"pipeline", "lifecycle"})
    void bothWorkflowsTakeUpToDate(String workflow) throws IOException {
        assertThat(project("repo: .", "workflow: " + workflow).policy().upToDate())
                .isTrue();
        assertThat(project("repo: .", "workflow: " + workflow, "gates: {upToDate: false}")
                        .policy()
                        .upToDate())
                .isFalse();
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
                .hasMessageContaining("line 5: projects.shop.budget is wrong: a budget in dollars would not cap codex");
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
}
