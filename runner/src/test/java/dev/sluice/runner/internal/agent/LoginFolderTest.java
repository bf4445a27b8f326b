package dev.sluice.runner.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.assembly.ProjectSecrets;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Needs;
import dev.sluice.runner.internal.sandbox.Purpose;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.testing.Confiners;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What lasts of the login that confined jobs share, with scripts in place of the programs. */
@Timeout(120)
class LoginFolderTest {
    @TempDir
    Path root;

    private final Map<String, String> environment = new HashMap<>();
    private final List<Supervised> runs = new ArrayList<>();
    private Project project;
    private Confiner confiner;
    private Path shared;

    @BeforeEach
    void logIn() {
        Confiners.require();
        environment.put("HOME", root.resolve("home").toString());
        project = Project.builder().name("shop").repo("shop.git").build();
        confiner = new Confiner(project, root, StateFolder.project(root, "shop"), List::of);
        shared = confiner.folder().resolve("login/claude");
        Disk.replace(shared.resolve(".credentials.json"), "{\"a\": {\"refreshToken\": \"made-up-token-1\"}}");
    }

    @AfterEach
    void endJobs() {
        runs.forEach(Supervised::stop);
    }

    @Test
    void aKilledJobsRefreshReachesAParallelJobAndEveryTokenStaysKnown() {
        KnownSecrets running = secrets();
        assertThat(running.redact("made-up-token-1 made-up-token-2")).isEqualTo("(the agent's login) made-up-token-2");
        Supervised waiting = start("until grep -o made-up-token-2 .credentials.json; do sleep 0.05; done");
        Supervised refreshing =
                start("umask 77; sed s/-1/-2/ .credentials.json >draft && mv draft .credentials.json; sleep 600");

        assertThat(waiting.await().succeeded()).isTrue();
        refreshing.stop();

        assertThat(output("cat .credentials.json")).contains("made-up-token-2");
        for (KnownSecrets secrets : List.of(running, secrets())) {
            assertThat(secrets.redact("made-up-token-1 made-up-token-2")).doesNotContain("made-up");
        }
    }

    @Test
    void nothingElseLastsAndNoLinkIsFollowed() throws IOException {
        Path operators = Files.createDirectory(root.resolve("operators"));
        Disk.write(operators.resolve("file"), "kept");
        output("echo x >settings.json; mkdir -p skills/a; echo x >skills/a/SKILL.md; ln -s " + operators
                + " skills/out; ln -s "
                + operators + " hooks; mkfifo pipe; touch -d tomorrow .oauth_refresh.lock.owner;"
                + " mkdir .storage-write.lock; chmod 644 .credentials.json; chmod 0 skills/a skills .");

        new ModelAccess(confiner, environment).tidy();

        assertThat(Disk.children(shared))
                .as("a lock that may be in use stays")
                .containsExactlyInAnyOrder(shared.resolve(".credentials.json"), shared.resolve(".storage-write.lock"));
        assertThat(operators.resolve("file")).hasContent("kept");
        assertThat(Stream.of(shared, shared.resolve(".credentials.json")).map(LoginFolderTest::mode))
                .containsExactly("rwx------", "rw-------");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mkfifo", "mkdir", "ln -s ../../../../../other.json"})
    void credentialsThatAreNoPlainFileAreNotRead(String making) {
        Disk.write(root.resolve("other.json"), "{\"token\": \"made-up-elsewhere\"}");
        output("rm .credentials.json; " + making + " .credentials.json");

        assertThat(secrets().redact("made-up-elsewhere made-up-token-1"))
                .isEqualTo("made-up-elsewhere (the agent's login)");
        new ModelAccess(confiner, environment).tidy();
        assertThat(shared).isEmptyDirectory();
    }

    @Test
    void aJobWithAKeyGetsNoLogin() {
        String look = "cat ~/.sluice-login/.c* ~/.claude/.c* 2>/dev/null | grep made-up-token | wc -l";
        assertThat(output(look)).isEqualTo("1");

        environment.put("ANTHROPIC_API_KEY", "made-up-key");
        assertThat(output(look)).isEqualTo("0");
    }

    @Test
    void recordsOfUsageAreReadFromTheBoxAndNotThroughALink() {
        Disk.write(root.resolve("outside/projects/a.jsonl"), "{}");
        Supervised run = start(
                "cd; mkdir -p .codex/sessions; touch .codex/sessions/own.jsonl; mkfifo .codex/sessions/pipe.jsonl;"
                        + " ln -s " + root + "/outside/projects/a.jsonl " + root + "/outside .codex/sessions;"
                        + " rm -r .claude; ln -s " + root + "/outside .claude");
        run.await();
        SessionRecords records = SessionRecords.of(run);

        assertThat(records.find(records.homes().codex().resolve("sessions"), 4, (name, file) -> true))
                .map(file -> String.valueOf(file.getFileName()))
                .containsExactly("own.jsonl");
        assertThat(records.homes().claude().resolve("projects/a.jsonl")).exists();
        assertThat(records.find(records.homes().claude().resolve("projects"), 2, (name, file) -> true))
                .isEmpty();
    }

    private KnownSecrets secrets() {
        return ProjectSecrets.of(List.of(project), root, Map.of());
    }

    private String output(String script) {
        Supervised run = start(script);
        assertThat(run.await().succeeded()).as(run.tail(1000)).isTrue();
        return run.tail(1000).strip();
    }

    /** Starts a script as Claude's job, in the folder of its credentials. */
    private Supervised start(String script) {
        Supervised run = new Supervised(root.resolve("job-" + runs.size()));
        runs.add(run);
        Needs.Builder needs = Needs.of(Purpose.DEVELOP);
        Invocation command = Invocation.shell(
                        "cd \"${CLAUDE_SECURESTORAGE_CONFIG_DIR:-/tmp}\"; " + script,
                        Path.of("/tmp"),
                        Duration.ofMinutes(1))
                .withEnvironment(
                        environment.containsKey("ANTHROPIC_API_KEY") ? List.of("ANTHROPIC_API_KEY") : List.of(),
                        Map.of());
        Invocation granted = new ModelAccess(confiner, environment)
                .grant(AgentProgram.of(AgentProgram.Type.CLAUDE), Stage.DEVELOP, command, needs);
        run.launch(confiner.confine(run, granted, needs.build()), () -> {});
        return run;
    }

    private static String mode(Path path) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
