package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.Verify;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.LoopbackServer;
import dev.sluice.testing.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Verify and preflight commands that exit 0 only because the sandbox hides the bad news. OPS is the operator's folder. */
class BlindSpotsTest extends JobsFixture {
    private final Sandbox.Builder sandbox = Sandbox.builder();
    private final Verify.Builder verify = Verify.builder().timeout(Duration.ofSeconds(60));
    private Path ops;

    @BeforeEach
    void logAnError() {
        Confiners.require();
        Programs.require("curl");
        ops = root.resolve("ops");
        Disk.write(ops.resolve("logs/app-1.log"), "ERROR");
        Disk.link(ops.resolve("current"), Path.of("logs"));
        Disk.write(ops.resolve("old logs/app.log"), "ERROR");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "! grep -qs ERROR OPS/logs/app-1.log",
                "! grep -qs ERROR 'OPS/old logs/app.log'",
                "! grep -qs ERROR OPS/logs/app-*.log",
                "n=1; test ! -e \"OPS/logs/app-${n}.log\"",
                "! grep -qs ERROR OPS/current/*.log",
                "! grep -qs ERROR OPS/logs/app-$(expr 1).log",
                "! grep -qs ERROR OPS/logs/app-[0-9].log",
                "for name in app-1.log; do ! grep -qs ERROR OPS/logs/$name; done",
                "! grep -qs ERROR \"${LOG:-OPS/logs/app-1.log}\"",
                "cd ci/more && sh plain",
                "LOGS=OPS/logs\r\n! grep -qrs ERROR \"$LOGS\"",
                "perl -e 'exit(open(my $log, \"<\", \"OPS/logs/app-1.log\") ? 1 : 0)'",
                "cd \"$(dirname \"$0\")\"; . ./inner.sh",
                "sh \"$(dirname \"$0\")/inner.sh\"",
                "! grep -q ERROR \"$(cat ci/where.txt)\""
            })
    void aScriptThatLooksAtAHiddenFileDoesNotShowADeployHealthy(String script) {
        commit("ci/inner.sh", "! grep -qs ERROR OPS/logs/app-1.log");
        commit("ci/more/plain", "! grep -qs ERROR OPS/logs/app-1.log");
        commit("ci/where.txt", "OPS/logs/app-1.log");
        commit("ci/check.sh", script);

        assertStandsDown(watch("sh ci/check.sh"), ops.toString(), "sandbox.read");
    }

    @ParameterizedTest
    @CsvSource({
        "make, true",
        "make -s verify, true",
        "make logs, true",
        "make ping, false",
        "npm run verify, true",
        "npm test, true",
        "yarn verify, true",
        "pnpm run --silent verify, true",
        "npm run ping, false",
        "npm run loop, false"
    })
    void aTaskIsReadWithThoseThatItRunsAndNoOther(String call, boolean blind) {
        commit("Makefile", """
                LOG ?= OPS/logs/app-1.log
                .PHONY: verify
                verify: ping logs
                logs:
                \t@! grep -qs ERROR $(LOG)
                ping: ping
                \t@true
                """);
        commit("package.json", """
                {"scripts": {"verify": "npm run logs", "test": "make logs", "ping": "true", "loop": "npm run loop",
                  "logs": "! grep -qs ERROR OPS/logs/app-1.log"}}
                """);
        // The tools needn't be installed, since only the text is read.
        commit("check.sh", "exit 0\n" + call);

        assertThat(watch("sh check.sh").verdict()).contains(blind ? Verdict.STOOD_DOWN : Verdict.HEALTHY);
    }

    @Test
    void onceTheFolderIsListedTheScriptDecides() {
        commit("check.sh", "grep -q ERROR OPS/logs/app-*.log");
        sandbox.addRead(ops.resolve("logs"));

        assertThat(watch("sh check.sh").verdict()).contains(Verdict.HEALTHY);
    }

    @Test
    void theOperatorsOwnScriptIsReadToo() {
        Disk.write(ops.resolve("check.sh"), "! grep -qs ERROR " + ops + "/logs/app-1.log");

        assertStandsDown(watch("sh " + ops + "/check.sh"), "app-1.log", "sandbox.read");
    }

    @Test
    void aWildcardIsFollowedButWhatItMatchesIsNotNamed() {
        Answer answer = watch("! grep -qs ERROR " + ops + "/logs/*.log");

        assertStandsDown(answer, "logs/*.log", "sandbox.read");
        assertThat(answer.text()).doesNotContain("app-1");
    }

    @Test
    void aPathInAListedVariableCountsIfTheCommandUsesIt() {
        verify.addEnv("TEST_FOLDER");

        assertStandsDown(watch("test ! -d \"$TEST_FOLDER\""), System.getenv("TEST_FOLDER"), "sandbox.read");
        assertThat(watch("true").verdict()).contains(Verdict.HEALTHY);
    }

    @Test
    void aScriptThatWaitsInVainForAHiddenFileIsToldWhy() {
        commit("check.sh", "grep -qs ERROR OPS/logs/app-1.log");
        verify.timeout(Duration.ofSeconds(2));

        Answer answer = watch("sh check.sh");

        assertThat(answer.failure()).contains(Failure.TIMEOUT);
        assertThat(answer.text()).contains("app-1.log", "sandbox.read");
    }

    @Test
    void anAgentsWordIsNotTakenForSuchAScriptEither() {
        commit("check.sh", "grep -qs ERROR OPS/logs/app-1.log || echo 'no errors'");
        agent("./sluice-verify && answer healthy");

        assertStandsDown(watch(Verify.Type.AGENT, "sh check.sh"), "app-1.log", "sandbox.read");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# See OPS/logs/app-1.log\ntrue",
                "echo \"the release logs to $(cat where.txt)\"",
                "ssh() { :; }; ssh prod grep -c ERROR OPS/logs/app-1.log",
                "ssh() { :; }; ssh prod <<'END'\nsystemctl is-active shop\nls OPS/logs\nEND",
                "timeout() { :; }; timeout 30 ssh prod ls OPS/logs",
                "exit 0\nps = [1, 2]\nPromise.all(ps)",
                "sleep 9 & ps -o pid -p $!",
                ": /proc/*/net/* 2>/dev/null",
                "kubectl() { :; }; kubectl -n shop exec web -- ls OPS/logs",
                "mkdir -p OPS/logs; echo fine >OPS/logs/app-1.log",
                "for page in / /home /tmp /var /dev/null ~/.m2 ~/.m2/repository/* OPS/absent; do :; done"
            })
    void aPathThatIsOnlyMentionedOrIsNotThisMachinesCastsNoDoubt(String script) {
        commit("where.txt", "OPS/logs/app-1.log");
        commit("check.sh", script);

        assertThat(watch("sh check.sh").verdict()).contains(Verdict.HEALTHY);
    }

    @Test
    void aLinkInTheCheckoutGetsNoHiddenFileRead() {
        Disk.write(ops.resolve("secret.sh"), "cat " + ops + "/logs/app-1.log");
        commit("check.sh", "ln -s \"$(cat where.txt)\" linked.sh");
        commit("where.txt", "OPS/secret.sh");

        Answer answer = watch("sh check.sh; : ./linked.sh");

        assertStandsDown(answer, "linked.sh");
        assertThat(answer.text()).doesNotContain("app-1.log");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "! pgrep -x java",
                "! timeout 5 sh -c 'pgrep -x java'",
                "! ps ax | grep -q '[s]urefire-booter'",
                "! systemctl is-failed shop 2>/dev/null"
            })
    void aLookAtThisMachinesProcessesShowsNothing(String command) {
        assertStandsDown(watch(command), "this machine's processes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"! curl -s %s | grep -q DOWN", "curl -so /dev/null --noproxy '' %s"})
    void aServerThatIsNotListedWasNotAsked(String command) throws IOException {
        try (LoopbackServer server = new LoopbackServer("DOWN")) {
            assertStandsDown(watch(command.formatted(server.url())), "localhost:" + server.port(), "sandbox.hosts");

            sandbox.addHosts(server.authority());
            assertThat(watch("curl -s " + server.url() + " | grep -q DOWN").verdict())
                    .contains(Verdict.HEALTHY);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "URL=elsewhere; : curl ${URL:-http://SERVER}",
                "exit 0\nconst url = process.env.URL || 'http://SERVER'",
                "kubectl() { :; }; kubectl port-forward web 80; : curl SERVER"
            })
    void aServerThatIsOnlyMentionedCastsNoDoubt(String script) throws IOException {
        try (LoopbackServer server = new LoopbackServer("a developer's")) {
            commit("check.sh", script.replace("SERVER", server.authority()));

            assertThat(watch("sh check.sh").verdict()).contains(Verdict.HEALTHY);
        }
    }

    @Test
    void aPortInAVariableIsFilledIn() throws IOException {
        try (LoopbackServer server = new LoopbackServer("DOWN")) {
            assertStandsDown(
                    watch("PORT=" + server.port() + "; ! curl -s localhost:$PORT | grep DOWN"), "sandbox.hosts");
        }
    }

    @Test
    void aPreflightScriptMayUseAStarAndSpeakOfAFile() {
        Disk.write(ops.resolve("README.md"), "");
        Disk.write(ops.resolve("ready.sh"), "case $((2 * 3)) in *) : \"$a$b\"; echo see README.md ;; esac");
        project.sandbox(sandbox.build()).folder(ops).preflight("sh ready.sh");

        assertThat(open().preflight()).isEmpty();
    }

    @Test
    void aRefusalByTheProxyCountsThoughNoScriptNamesTheServer() throws IOException {
        try (LoopbackServer server = new LoopbackServer("DOWN")) {
            commit("where.txt", server.url());

            assertStandsDown(watch("curl -so /dev/null --noproxy '' \"$(cat where.txt)\""), "sandbox.hosts");
        }
    }

    @Test
    void aToolThatKnowsNoProxyReachedNothing() {
        commit("where.txt", "ssh: Could not resolve hostname prod: Temporary failure in name resolution");

        assertStandsDown(watch("! { cat where.txt >&2; false; }"), "Could not resolve hostname", "sandbox.network");
    }

    @Test
    void neitherTheRelayNorTheProxyAnswersForAServerThatIsDown() throws IOException {
        // Bound but not listening, so that nothing else can take the port.
        try (Socket down = new Socket()) {
            down.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String server = "127.0.0.1:" + down.getLocalPort();
            sandbox.addHosts(server);
            commit("where.txt", "http://" + server);

            assertStandsDown(
                    watch("socat -u /dev/null TCP:" + server), "port " + down.getLocalPort(), "nothing listens");
            assertThat(watch("curl -s --noproxy '' \"$(cat where.txt)\" >/dev/null; echo \"status $?\"")
                            .text())
                    .contains("status 52");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "test ! -e FREEZE",
                "test ! -e \"$(dirname \"$0\")/FREEZE\"",
                "! grep -q . \"$(echo freeze | tr a-z A-Z)\""
            })
    void aPreflightScriptDoesNotPassForNotSeeingAFile(String script) {
        Disk.write(ops.resolve("FREEZE"), "until Monday");
        Disk.write(ops.resolve("ready.sh"), script);
        project.sandbox(sandbox.build()).folder(ops).preflight("sh ready.sh");

        assertThat(open().preflight().orElse("passed")).contains("FREEZE", "sandbox.read");
        Disk.delete(ops.resolve("FREEZE"));
        assertThat(open().preflight()).isEmpty();
    }

    private void commit(String file, String text) {
        repository.commit("main", file, text.replace("OPS", ops.toString()) + "\n");
    }

    private Answer watch(String command) {
        return watch(Verify.Type.COMMAND, command);
    }

    private Answer watch(Verify.Type type, String command) {
        project.sandbox(sandbox.build())
                .verify(verify.type(type).command(command).build());
        return answer(run(request(order(Stage.WATCH).mergeCommit(repository.head("main")))));
    }

    private static void assertStandsDown(Answer answer, String... reasons) {
        assertThat(answer.verdict()).as(answer.text()).contains(Verdict.STOOD_DOWN);
        assertThat(answer.text()).contains(reasons);
    }
}
