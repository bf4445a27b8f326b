package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.Verify;
import dev.sluice.runner.internal.bridge.ScriptedAcp;
import dev.sluice.runner.internal.log.LogFiles;
import dev.sluice.testing.Confiners;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs whose program is the bridge's own jar, with a scripted agent. */
class AcpJobsTest extends JobsFixture {
    @ParameterizedTest
    @CsvSource({
        "DEVELOP, false, done,    read outside edit test ./sluice-verify fetch other",
        "LESSONS, true,  done,    read outside edit",
        "PLAN,    false, planned, read",
        "REVIEW,  false, pass,    read",
        "REVIEW,  true,  pass,    read outside test ./sluice-verify",
        "WATCH,   true,  healthy, read outside ./sluice-verify"
    })
    void aStageIsAllowedWhatItsAccessCovers(Stage stage, boolean confined, String verdict, String allowed) {
        if (confined) {
            confine();
        }
        project.verify(Verify.of(Verify.Type.AGENT, "true"));
        project.agentProgram(acp("""
                turn() {
                  ask read read "$(at README.md)"; ask outside read "$(at /etc/hosts)"; ask edit edit "$(at AGENTS.md)"
                  ask test execute; ask ./sluice-verify execute; ask fetch fetch; ask other other
                  ask mode switch_mode; ask unknown teleport
                  verdict %s
                }
                """.formatted(verdict)).build());
        JobOrder.Builder order = order(stage);

        JobResult result = run(request(stage == Stage.WATCH ? order.mergeCommit(repository.head("main")) : order));

        assertThat(answer(result).verdict()).as(answer(result).text()).isPresent();
        assertThat(lines("told").stream().filter(line -> !line.endsWith(": no")))
                .map(line -> line.replace(": yes", ""))
                .containsExactly(allowed.split(" ", -1));
    }

    @Test
    void aReviewerFindsNoSettingsAndOnlyTheBasesInstructions() {
        confine();
        repository.commit("main", "opencode.json", "the base's settings");
        repository.commit("main", ".gitignore", ".gemini\n");
        repository.commit("main", "AGENTS.md", "the base's words\n");
        repository.commit("main", "CLAUDE.md", "@notes\n");
        project.agentProgram(
                program("""
                        if [ -e src/Auth.java ]; then touch more; answer done; exit; fi
                        mkdir .gemini src; echo planted | tee .gemini/settings.json notes >src/AGENTS.md
                        cp notes src/CONTEXT.md; echo planted | tee .geminiignore >src/.ignore
                        mkdir tests; echo 'real code' >src/Auth.java; echo 'real test' >tests/AuthTest.java
                        ln -s notes GEMINI.md; ln -s src/Auth.java QWEN.md; ln -s tests .cursor; answer done
                        """).putStages(Stage.REVIEW, acp("""
                                cat .gemini/* .cursor/* opencode.json *.md src/*.md .geminiignore src/.ignore >"$T/loaded"
                                cat src/Auth.java tests/* >"$T/code"; turn() { verdict pass; }
                                """).build()).build());
        run(Stage.DEVELOP);

        JobResult review = run(Stage.REVIEW);

        assertThat(answer(review).verdict()).contains(Verdict.PASS);
        assertThat(String.join("\n", lines("loaded")))
                .contains("the base's words")
                .doesNotContain("planted", "settings", "@notes", "real");
        assertThat(lines("code")).containsExactly("real code", "real test");
        assertThat(publishedFiles(review)).contains("opencode.json", "src/AGENTS.md", "QWEN.md", ".cursor");
        assertThat(repository.show(BRANCH, "src/AGENTS.md")).isEqualTo("planted\n");

        assertThat(publishedFiles(run(Stage.DEVELOP))).contains("more", "QWEN.md", ".cursor");
    }

    @Test
    void theProgramGetsOnlyListedVariablesAndThePromptIsInNoArgument() {
        project.agentProgram(acp("env >\"$T/env\"; ps -ww -o args= -p $$,$PPID >\"$T/args\"")
                .addEnv("TEST_PASSED")
                .putExtraArgs(Stage.DEVELOP, List.of("--extra"))
                .build());

        run(Stage.DEVELOP);

        assertThat(lines("env")).contains("TEST_PASSED=a-listed-value").noneMatch(line -> line.contains("WITHHELD"));
        assertThat(String.join("\n", lines("received"))).contains("Add a cart");
        assertThat(lines("args")).hasSize(2).allMatch(line -> line.endsWith("--extra") && !line.contains("a cart"));
    }

    @Test
    void aSilentProgramIsEndedAndKeepsItsWorkItsWordsAndItsUsage() {
        project.agentProgram(acp("turn() { echo $$ >cart.txt; used 400; say 'Half a thought'; exec sleep 300; }")
                .stallTimeout(Duration.ofSeconds(8))
                .build());
        JobRequest request = request(order(Stage.DEVELOP));

        JobResult result = run(request);

        assertThat(answer(result).failure()).contains(Failure.TIMEOUT);
        assertThat(answer(result).tokens()).isEqualTo(800);
        assertThat(publishedFiles(result)).contains("cart.txt");
        long program = Long.parseLong(repository.show(BRANCH, "cart.txt").strip());
        assertThat(ProcessHandle.of(program).flatMap(process -> process.info().command()))
                .isEmpty();
        assertThat(LogFiles.outline(jobFolder(request).resolve("stdout"))).containsExactly("SAID|Half a thought");
    }

    private void confine() {
        Confiners.require();
        project.sandbox(Sandbox.builder().addWrite(root).build());
    }

    private AgentProgram.Builder acp(String functions) {
        return AgentProgram.builder().type(AgentProgram.Type.ACP).command(ScriptedAcp.command(root, functions));
    }
}
