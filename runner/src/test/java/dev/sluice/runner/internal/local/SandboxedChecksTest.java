package dev.sluice.runner.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.port.Check;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.testing.Confiners;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SandboxedChecksTest extends ForgeFixture {
    @BeforeEach
    void requireSandbox() {
        Confiners.require();
    }

    @Test
    void aCheckWaitsForASandboxThatCannotStartAndDoesNotFail() {
        Sandbox refused = Sandbox.builder().addRead(Path.of("/")).build();
        SqliteForge broken = checking("git log -1 && test -f a.txt", refused);

        assertThatThrownBy(() -> propose(broken, "first", "a.txt"))
                .isInstanceOf(ServiceException.class)
                .hasMessageContaining("sandbox.read");

        awaitPass(checking("git log -1 && test -f a.txt", Sandbox.builder().build()), 1);
    }

    @Test
    void twoChecksListenOnOnePortAtOnce() {
        String listen = """
                socat TCP-LISTEN:8080,bind=127.0.0.1,fork SYSTEM:"echo $SLUICE_BRANCH" &
                socat -u TCP:127.0.0.1:8080,retry=500,interval=0.02 - >>"$scratch/answers"
                until [ "$(wc -l <"$scratch/answers")" -ge 2 ]; do sleep 0.05; done
                """;
        SqliteForge forge = checking(
                "scratch=" + temp + "\n" + listen,
                Sandbox.builder().addWrite(temp).build());

        propose(forge, "first", "a.txt");
        propose(forge, "second", "b.txt");

        awaitPass(forge, 1);
        awaitPass(forge, 2);
        assertThat(lines("answers")).containsExactlyInAnyOrder("first", "second");
    }

    private SqliteForge checking(String script, Sandbox sandbox) {
        Path folder = state.project("shop");
        Project project =
                Project.builder().name("shop").repo(repo.url()).sandbox(sandbox).build();
        Clone clone = new Clone(folder, repo.url(), Optional.empty(), List.of(), Optional::empty, KnownSecrets.NONE);
        Confiner confiner = new Confiner(project, state.root(), folder, clone::lentToJobs);
        return new SqliteForge(
                db, "shop", folder, clone, Optional.of(new CheckCommand(script, confiner)), clock, Rules.CHECK_ONLY);
    }

    private static void awaitPass(SqliteForge forge, long number) {
        await().atMost(Duration.ofSeconds(90))
                .untilAsserted(() ->
                        assertThat(read(forge, number).checks().get(0).state()).isEqualTo(Check.State.PASSED));
    }
}
