package dev.sluice.services;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.git.HttpRepository;
import dev.sluice.simulators.github.InstalledApp;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sluice as a GitHub App, with real git over HTTP to a server that takes only the app's live tokens. */
class AsGitHubAppTest {
    private static final String USER = "x-access-token:";
    private static final Duration LONG_JOB = Duration.ofMinutes(61);

    private final ProjectsDesk desk = ProjectsDesk.asApp();
    private Rig rig;
    private InstalledApp app;
    private HttpRepository server;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        rig = Rigs.of(folder, desk, WorkflowType.PIPELINE, List.of());
        app = desk.github.app();
        server = new HttpRepository(
                rig.repo.folder(), login -> login.startsWith(USER) && app.accepts(login.substring(USER.length())));
        rig.restart(project -> project.repo(server.url()).agentTimeout(Duration.ofHours(3)));
    }

    @AfterEach
    void stop() {
        rig.close();
        server.close();
    }

    @Test
    void aJobThatOutlastsItsTokenIsPushedWithANewOne() {
        duringDevelopment(() -> rig.clock.advance(LONG_JOB));

        String key = rig.add("A task", "Todo");

        assertThat(rig.where(key)).isEqualTo("pr_open/In Review");
        assertThat(server.logins).hasSize(2);
        assertThat(rig.alerts).isEmpty();

        desk.merge(rig.pr(key).number());
        rig.pass(LONG_JOB);
        assertThat(desk.column(key)).isEqualTo("Done");
    }

    @ParameterizedTest
    @ValueSource(strings = {"an outage", "a deleted key"})
    void aFailureToRenewLosesNoWork(String fault) {
        duringDevelopment(() -> {
            rig.clock.advance(LONG_JOB);
            if (fault.equals("an outage")) {
                desk.github.faults().outage(Duration.ofMinutes(30));
            } else {
                app.keyDeleted(true);
            }
        });
        String key = rig.add("A task", "Todo");

        Stream.generate(() -> Duration.ofMinutes(5)).limit(5).forEach(rig::pass);
        assertThat(rig.repo.hasBranch("agent/issue-1")).isFalse();
        assertThat(rig.alerts).isNotEmpty();

        app.keyDeleted(false);
        rig.pass(Duration.ofMinutes(15));
        Rigs.pollUntil(rig, "the pull request is open", () -> rig.state(key).equals("pr_open"));
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP, REVIEW);
    }

    @Test
    void aSuspensionJustBeforeThePreflightEscalatesNoTicket() {
        Rigs.giveColumns(desk.github, WorkflowType.LIFECYCLE);
        rig.restart(project -> project.workflow(WorkflowType.LIFECYCLE));
        rig.agent.always(Stage.PREVALIDATE, work -> {
            app.suspended(true);
            return Puppet.says(Verdict.PROCEED).run(work);
        });
        String key = rig.add("A task", "Ready");
        Stream.generate(() -> Duration.ofMinutes(5)).limit(3).forEach(rig::pass);
        assertThat(rig.state(key)).isIn("ready", "preflight");
        assertThat(rig.alerts).anyMatch(alert -> alert.contains("suspended"));

        app.suspended(false);
        rig.pass(Duration.ofMinutes(15));

        Rigs.pollUntil(rig, "it is planned", () -> rig.agent.stages(key).contains(Stage.PLAN));
    }

    @Test
    void formerTokensAndTheKeyAreNeitherPushedNorStored() throws IOException {
        String keyLine = InstalledApp.privateKey().lines().toList().get(9);
        rig.agent.always(DEVELOP, work -> {
            rig.clock.advance(LONG_JOB);
            String tokens = String.join("\n", app.tokens());
            Files.writeString(work.log(), tokens + "\n" + keyLine + "\n");
            Files.writeString(work.worktree().resolve("notes.txt"), app.tokens().get(0));
            return Puppet.develops().run(work).toBuilder()
                    .text(tokens + keyLine)
                    .build();
        });

        String key = rig.add("A task", "Todo");

        assertThat(rig.repo.hasBranch("agent/issue-1")).isFalse();
        assertThat(desk.comments(key)).anyMatch(text -> text.contains("notes.txt"));
        List<String> secrets =
                Stream.concat(app.tokens().stream(), Stream.of(keyLine)).toList();
        assertThat(desk.comments(key) + "" + rig.alerts + rig.agent.calls()).doesNotContain(secrets);
        try (Stream<Path> files = Files.walk(rig.state)) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> !file.endsWith("notes.txt"))
                    .toList()) {
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                        .as(file.toString())
                        .doesNotContain(secrets);
            }
        }
    }

    @Test
    void lookingAtTheStateAsksForNoToken() {
        String key = rig.add("A task", "Todo");
        rig.clock.advance(LONG_JOB);

        assertThat(desk.github.requestsDuring(() -> {
                    rig.restart();
                    rig.sluice().status();
                    rig.sluice().history(Rig.PROJECT, key);
                    rig.sluice().diff(Rig.PROJECT, key, OutputStream.nullOutputStream());
                }))
                .isEmpty();
    }

    private void duringDevelopment(Runnable event) {
        rig.agent.always(DEVELOP, work -> {
            event.run();
            return Puppet.develops().run(work);
        });
    }
}
