package dev.sluice.runner.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.internal.bridge.ScriptedAcp;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentCheckTest {
    @Test
    void eachReasonThatAProgramCannotRunIsNamedWithoutRunningIt(@TempDir Path root) throws IOException {
        Path script = root.resolve("agent");
        assertThat(problem("no-such-agent").orElseThrow()).contains("isn't on the PATH");
        assertThat(problem(script.toString()).orElseThrow()).contains("doesn't exist");

        Files.writeString(script, "#!/bin/sh\r\n");
        assertThat(problem(script.toString()).orElseThrow()).contains("chmod +x");

        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        assertThat(problem(script.toString()).orElseThrow()).contains("Windows line endings");

        Files.writeString(script, "#!/bin/sh\ntouch \"$0.ran\"\n");
        assertThat(problem(script.toString())).isEmpty();
        assertThat(problem("sh")).isEmpty();
        assertThat(root.resolve("agent.ran")).doesNotExist();
    }

    @Test
    void eachStagesProgramIsAskedForItsLoginInTheEnvironmentThatItsJobsGet() {
        String loggedInByVariable = "[ \"$1 $2\" = 'auth status' ] && [ -n \"$TEST_PASSED\" ]";
        AgentProgram without = AgentProgram.of(AgentProgram.Type.CLAUDE, "sh", "-c", loggedInByVariable, "claude");
        AgentProgram with = AgentProgram.builder()
                .from(without)
                .addEnv("TEST_PASSED")
                .putStages(Stage.REVIEW, without)
                .build();

        List<Diagnosis> found = examine(with, Map.of("ANTHROPIC_API_KEY", "made-up"));

        assertThat(found)
                .extracting(it -> it.subject() + " " + it.level())
                .containsExactly("agent OK", "review agent FAILURE");
        assertThat(found.get(1).message()).contains("not logged in", "ANTHROPIC_API_KEY is set", "agent.env");
    }

    @Test
    void codexNeedsNoStoredLoginOnceItsKeyIsListedAndSet() {
        AgentProgram codex = AgentProgram.builder()
                .type(AgentProgram.Type.CODEX)
                .addCommand("false")
                .addEnv("CODEX_API_KEY")
                .build();

        assertThat(examine(codex, Map.of()).get(0).message()).contains("CODEX_API_KEY is listed", "isn't set");
        assertThat(examine(codex, Map.of("CODEX_API_KEY", "made-up")).get(0).level())
                .isEqualTo(Diagnosis.Level.OK);
    }

    @Test
    void aLoginIsNotCalledMissingWhileTheSandboxCannotStart() {
        Sandbox refused = Sandbox.builder().addRead(Path.of("/")).build();

        assertThat(examine(AgentProgram.of(AgentProgram.Type.CLAUDE, "false"), refused, Map.of("HOME", "/nowhere")))
                .extracting(it -> it.level() + " " + it.message())
                .containsExactly("WARNING its login can't be checked until the sandbox works");
    }

    @Test
    void anAcpProgramIsAskedForASessionAndABudgetInDollarsIsSaidToRestOnAnEstimate(@TempDir Path root) {
        Project project = Project.builder()
                .sandbox(Sandbox.disabled())
                .name("shop")
                .repo("shop.git")
                .policy(Policy.builder()
                        .budget(Budget.builder().usdPerDay(5).build())
                        .build())
                .agentProgram(AgentProgram.builder()
                        .type(AgentProgram.Type.ACP)
                        .command(ScriptedAcp.command(root, ""))
                        .build())
                .build();

        assertThat(AgentCheck.examine(project, new Confiner(project, root, root, List::of), Map.of()))
                .extracting(it -> it.level() + " " + it.message())
                .satisfiesExactly(
                        session -> assertThat(session).isEqualTo("OK scripted 1.0 opens a session"),
                        budget -> assertThat(budget).startsWith("WARNING").contains("$5 a million tokens"));
        assertThat(root.resolve("received")).content().doesNotContain("session/prompt");
    }

    @Test
    void settingsThatNoCallWouldUseAreNamed() {
        AgentProgram other = AgentProgram.of(AgentProgram.Type.COMMAND, "sh");
        AgentProgram main = AgentProgram.builder()
                .from(other)
                .putModels(Stage.REVIEW, "large")
                .putEffort(Stage.WATCH, "high")
                .putStages(Stage.PLAN, other)
                .putStages(Stage.REVIEW, other)
                .build();

        assertThat(examine(main, Map.of()))
                .filteredOn(it -> it.level() == Diagnosis.Level.WARNING)
                .satisfiesExactly(
                        watch -> assertThat(watch.message()).contains("settings for watch"),
                        plan -> assertThat(plan.message()).contains("no plan stage"),
                        review -> assertThat(review.message()).contains("agent.stages.review"));
    }

    private static Optional<String> problem(String program) {
        return examine(AgentProgram.of(AgentProgram.Type.COMMAND, program), Map.of()).stream()
                .filter(it -> it.level() == Diagnosis.Level.FAILURE)
                .map(Diagnosis::message)
                .findFirst();
    }

    private static List<Diagnosis> examine(AgentProgram program, Map<String, String> environment) {
        return examine(program, Sandbox.disabled(), environment);
    }

    private static List<Diagnosis> examine(AgentProgram program, Sandbox sandbox, Map<String, String> environment) {
        Project project = Project.builder()
                .sandbox(sandbox)
                .name("shop")
                .repo("shop.git")
                .agentProgram(program)
                .build();
        return AgentCheck.examine(
                project, new Confiner(project, Path.of("unused"), Path.of("unused"), List::of), environment);
    }
}
