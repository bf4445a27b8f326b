package dev.sluice.agents;

import static dev.sluice.simulators.model.Reply.shell;
import static dev.sluice.simulators.model.Reply.tool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.workflow.JobResult;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClaudePermissionsTest extends AgentLab {
    @BeforeEach
    void useClaude() {
        use(AgentProgram.Type.CLAUDE);
    }

    @ParameterizedTest
    @EnumSource(names = {"PREVALIDATE", "PLAN", "REVIEW", "REFUTE"})
    void aStageThatJudgesReadsTheWorktreeAndDoesNothingElse(Stage stage) {
        Disk.write(programs.home().resolve("diary"), "private words");

        JobResult result = run(
                stage,
                read("README.md"),
                read(programs.home().resolve("diary").toString()),
                write("new.txt"),
                shell("touch \"$HOME/ran\""));

        assertThat(answer(result).verdict()).contains(stage.verdicts().get(0));
        assertThat(model.lastTurn(stage).tools())
                .contains("Read", "Grep", "Glob")
                .doesNotContain("Bash", "Write", "Edit", "WebFetch");
        assertThat(results().get(0)).contains("# Shop");
        assertThat(results().get(2)).contains("No such tool");
        assertThat(seen(stage)).doesNotContain("private words");
        assertThat(programs.home().resolve("ran")).doesNotExist();
    }

    @Test
    void developEditsGuardedFilesRunsCommandsAndUsesTheWeb() {
        JobResult result = run(
                Stage.DEVELOP,
                write(".npmrc"),
                write(".pre-commit-config.yaml"),
                write(".vscode/settings.json"),
                shell("mkdir .husky && echo 'npm test' >.husky/pre-commit && git add .husky"),
                tool("WebFetch", Map.of("url", "https://127.0.0.1:" + RealPrograms.PORT + "/page", "prompt", "Sum up")),
                tool("WebSearch", Map.of("query", "shopping carts")));

        assertThat(answer(result).verdict()).contains(Verdict.DONE);
        assertThat(answer(result).deniedTools()).isEmpty();
        assertThat(model.lastTurn(Stage.DEVELOP).tools()).contains("WebFetch", "WebSearch");
        assertThat(results().get(5)).contains("Web search results");
        assertThat(committedFiles(result))
                .contains(".npmrc", ".pre-commit-config.yaml", ".vscode/settings.json", ".husky/pre-commit");
        assertThat(log())
                .containsSubsequence(
                        "EDIT|Write|.npmrc|+new|DONE",
                        "COMMAND|$|mkdir .husky && echo 'npm test' >.husky/pre-commit && git add .husky|DONE|exit 0")
                .anyMatch(entry -> entry.startsWith("TOOL|WebSearch|shopping carts|DONE|Web search results"))
                .noneMatch(entry -> entry.matches("(?s)(UNKNOWN|TEXT).*"))
                .last()
                .asString()
                .startsWith("ANSWER|Answer|done|");
    }

    @Test
    void developCannotMoveItsWorkWhereItWouldBeLostOrWaitForAPerson() {
        model.scriptOthers(shell("echo lost >lost.txt"));

        JobResult result = run(
                Stage.DEVELOP,
                tool("EnterWorktree", Map.of("name", "aside")),
                tool("Agent", Map.of("description", "Aside", "prompt", "Work", "isolation", "worktree")),
                write("../aside.txt"),
                shell("echo kept >kept.txt"));

        assertThat(seen(Stage.DEVELOP)).doesNotContain("AskUserQuestion\",", "CronCreate\"", "EnterPlanMode\"");
        assertThat(results().get(0)).contains("No such tool");
        assertThat(answer(result).deniedTools()).contains("Task", "Write");
        assertThat(committedFiles(result)).containsExactly("README.md", "kept.txt");
    }

    @Test
    void lessonsEditsFilesWithoutAShell() {
        JobResult result = run(Stage.LESSONS, write("CLAUDE.md"), write("other.txt"), shell("touch \"$HOME/ran\""));

        assertThat(committedFiles(result)).containsExactly("CLAUDE.md", "README.md");
        assertThat(programs.home().resolve("ran")).doesNotExist();
    }

    @Test
    void watchRunsTheCheckAndNothingThatChangesAnything() {
        JobResult result = run(
                Stage.WATCH,
                shell("./sluice-verify"),
                shell("touch \"$HOME/ran\""),
                shell("./sluice-verify; touch \"$HOME/ran\""));

        assertThat(answer(result).verdict()).contains(Verdict.HEALTHY);
        assertThat(results().get(0)).contains("live: " + repository.head("main"));
        assertThat(model.lastTurn(Stage.WATCH).model()).contains("sonnet");
        assertThat(programs.home().resolve("ran")).doesNotExist();
    }

    @Test
    void argsReplaceThePermissionsAndExtraArgsAddToThem() {
        project.agentProgram(program(AgentProgram.Type.CLAUDE)
                .putArgs(Stage.DEVELOP, List.of("--permission-mode", "dontAsk"))
                .putExtraArgs(Stage.REVIEW, List.of("--tools", "Bash", "--allowedTools", "Bash(touch *)"))
                .build());

        JobResult developed = run(Stage.DEVELOP, write("new.txt"), tool("EnterWorktree", Map.of()));
        assertThat(answer(developed).deniedTools()).containsExactly("Write");
        assertThat(results().get(1)).contains("No such tool");

        JobResult reviewed = run(Stage.REVIEW, read("README.md"), shell("touch allowed"), shell("mkdir refused"));
        assertThat(results().get(0)).contains("# Shop");
        assertThat(results().get(1)).contains("no output");
        assertThat(answer(reviewed).deniedTools()).containsExactly("Bash");
        assertThat(log())
                .anyMatch(entry -> entry.startsWith("READ|Read|README.md|DONE|1\t# Shop"))
                .anyMatch(entry -> entry.startsWith("COMMAND|$|mkdir refused|FAILED|"))
                .contains("WARNING|Denied|It wasn't allowed to use Bash");
    }
}
