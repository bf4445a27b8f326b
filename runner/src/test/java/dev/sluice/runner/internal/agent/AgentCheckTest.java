package dev.sluice.runner.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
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

    private static Optional<String> problem(String program) {
        return AgentCheck.problem(Project.builder()
                .name("shop")
                .repo("shop.git")
                .agentProgram(AgentProgram.of(AgentProgram.Type.COMMAND, program))
                .build());
    }
}
