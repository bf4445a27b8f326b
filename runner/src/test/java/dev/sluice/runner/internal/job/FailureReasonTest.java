package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.runner.Hooks;
import org.junit.jupiter.api.Test;

class FailureReasonTest extends JobsFixture {
    @Test
    void aHooksErrorComesFirstHoweverMuchFollowsIt() {
        project.hooks(Hooks.builder()
                .beforeRun("printf '\\033[31mfatal: no registry\\033[0m\\r\\n'; seq 2000; exit 7")
                .build());

        assertThat(answer(run(Stage.DEVELOP)).text())
                .startsWith("fatal: no registry (the beforeRun hook exited with status 7)\n\n")
                .endsWith("1999\n2000");
    }

    @Test
    void withoutAnErrorTheLastLineLeadsAndASecretThatColoursSplitIsKeptNowhere() {
        project.agentProgram(program("seq 200; printf '1%%\\rused a-listed\\033[1m-value\\n'; exit 1")
                .addEnv("TEST_PASSED")
                .build());
        JobRequest request = request(order(Stage.DEVELOP));

        assertThat(answer(run(request)).text())
                .startsWith("the agent exited with status 1 after printing: used $TEST_PASSED\n\n1\n2\n");
        assertThat(jobs.logs(request.id()).get(0)).content().endsWith("used $TEST_PASSED\n");
    }
}
