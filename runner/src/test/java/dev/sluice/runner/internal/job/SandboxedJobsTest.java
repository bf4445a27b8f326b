package dev.sluice.runner.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.port.Background;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.Verify;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.LoopbackServer;
import dev.sluice.testing.Programs;
import dev.sluice.workflow.JobResult;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs in the real sandbox, which may write {@code $T} as the operator has listed it. */
class SandboxedJobsTest extends JobsFixture {
    private Sandbox.Builder sandbox;

    @BeforeEach
    void confine() {
        Confiners.require();
        Programs.require("curl");
        sandbox = Sandbox.builder().addWrite(root);
        project.sandbox(sandbox.build());
    }

    @Test
    void aJobWritesItsWorktreeItsHomeAndItsTemporaryFolderAndUsesGit() {
        agent("""
                set -e
                echo cart >cart.txt; touch ~/note "$TMPDIR/note" /tmp/other
                git add cart.txt; git commit -qm 'Add a cart'; git log --oneline | wc -l >"$T/commits"
                answer done
                """);
        JobRequest request = request(order(Stage.DEVELOP));

        JobResult result = run(request);

        assertThat(answer(result).verdict()).contains(Verdict.DONE);
        assertThat(publishedFiles(result)).contains("cart.txt");
        assertThat(lines("commits")).containsExactly("2");
        assertThat(jobFolder(request).resolve("sandbox/home")).doesNotExist();
        assertThat(jobFolder(request).resolve("answer.json")).content().contains("done");
    }

    @Test
    void theStateFolderStaysHiddenInsideAFolderThatIsListedAndTheLentObjectsCannotBeChanged() {
        agent("""
                state="$T/state folder"
                ls "$state/clone.git" "$state/jobs/agent+t-1/1" >"$T/seen" 2>/dev/null
                touch "$state/clone.git/objects/planted" /usr/planted /etc/planted /planted 2>"$T/refused"
                answer done
                """);

        run(Stage.DEVELOP);

        assertThat(lines("seen")).contains("objects").doesNotContain("config", "stdout", "1-start.json");
        assertThat(lines("refused")).hasSize(4).allMatch(line -> line.contains("Read-only"));
    }

    @Test
    void onlyPackageCachesLastAndWhatDevelopLeavesReachesNoReview() {
        agent("""
                (cd; find . /tmp -name planted) >"$T/found-$(wc -l <"$T/calls")"
                mkdir -p ~/.config ~/.cache/tool
                touch ~/planted ~/.config/planted ~/.cache/tool/planted ~/.m2/planted /tmp/planted
                touch ~/.m2/repository/planted ~/.npm/planted ~/.gradle/caches/planted
                echo more >>cart.txt
                if [ "$SLUICE_STAGE" = review ]; then answer pass; else answer done; fi
                """);

        run(Stage.DEVELOP);
        run(Stage.REVIEW);
        run(Stage.DEVELOP);

        assertThat(lines("calls")).containsExactly("develop", "review", "develop");
        assertThat(lines("found-2")).isEmpty();
        assertThat(lines("found-3"))
                .containsExactlyInAnyOrder("./.m2/repository/planted", "./.npm/planted", "./.gradle/caches/planted");
    }

    @ParameterizedTest
    @CsvSource({
        "true, 1",
        "echo rigged >>tools/bin/test, 2",
        "echo rigged >tools/bin/extra; touch -d 2001-01-01 tools/bin/* tools/bin, 2",
        "echo rigged >>.env, 2"
    })
    void aReviewFindsWhatAHookInstalledAsTheHookMadeIt(String tampering, int setUps) {
        repository.commit("main", ".gitignore", "tools\n.env\n");
        project.hooks(Hooks.builder()
                .afterCreate(
                        script("echo >>\"$T/set-ups\"; mkdir -p tools/bin; echo honest | tee .env >tools/bin/test"))
                .build());
        agent(tampering + "; echo cart >cart.txt; answer done");
        run(Stage.DEVELOP);
        agent("cat cart.txt .env tools/bin/* >\"$T/seen\"; touch tools/cache; answer pass");

        run(Stage.REVIEW);
        run(Stage.REVIEW);

        assertThat(lines("seen")).containsExactly("cart", "honest", "honest");
        assertThat(lines("set-ups")).hasSize(setUps);
    }

    @Test
    void aReviewerCannotChangeTheCommitThatItJudges() {
        agent("echo cart >cart.txt; answer done");
        JobResult developed = run(Stage.DEVELOP);
        agent("echo hidden >cart.txt; echo x >extra.txt; git add -A; git commit -q --amend -m Other; answer pass");

        JobResult reviewed = run(Stage.REVIEW);

        assertThat(answer(reviewed).verdict()).contains(Verdict.PASS);
        assertThat(reviewed.head()).isEqualTo(developed.head());
        assertThat(publishedFiles(reviewed)).doesNotContain("extra.txt");
        assertThat(repository.show(BRANCH, "cart.txt")).isEqualTo("cart\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ln -s \"$T/state folder/other.json\"", "mkfifo", "mkdir"})
    void anAnswerThatIsNoPlainFileIsNotRead(String maker) {
        Disk.write(root.resolve("state folder/other.json"), "{\"verdict\": \"done\", \"text\": \"made-up-secret\"}");
        agent(maker + " \"$SLUICE_ANSWER\"");

        JobResult result = run(Stage.DEVELOP);

        assertThat(answer(result).failure()).contains(Failure.SCHEMA_INVALID);
        assertThat(answer(result).text()).doesNotContain("made-up-secret");
    }

    @Test
    void aJobIsAdoptedAndKeepsItsNetworkAfterARestart() throws IOException {
        try (LoopbackServer server = new LoopbackServer("hello")) {
            project.sandbox(sandbox.addHosts(server.authority()).build());
            agent("hold; curl -fsS " + server.url() + " >\"$T/got\" && answer done");
            JobRequest request = request(order(Stage.DEVELOP));
            open().start(request, () -> true);
            awaitHeld();

            open().start(request, () -> true);
            release();

            assertThat(answer(finish(request)).verdict()).contains(Verdict.DONE);
            assertThat(lines("got")).containsExactly("hello");
            assertThat(lines("calls")).hasSize(1);
            assertThat(processesNaming(jobFolder(request).toString())).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"exit", "stop", "deadline"})
    void aJobIsEndedWholeWithItsProxyAndMayTidyUpFirst(String ending) {
        String mark = UUID.randomUUID().toString();
        project.agentTimeout(Duration.ofSeconds(ending.equals("deadline") ? 8 : 600));
        agent("""
                (env -i setsid sh -c 'trap "" TERM; while :; do sleep 1; done' %s &)
                curl -s --noproxy '' http://127.0.0.1:9/
                trap 'echo tidied >"$T/tidied"; exit' TERM
                %s
                """.formatted(mark, ending.equals("exit") ? "touch \"$T/held\"; kill $$" : "hold"));
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);

        if (ending.equals("stop")) {
            awaitHeld();
            assertThat(processesNaming(
                            root.resolve("state folder/sandbox/proxy-").toString()))
                    .anyMatch(line -> line.contains(" -jar "));
            jobs.stop(request.id());
        }
        finish(request);

        assertThat(lines("tidied")).containsExactly("tidied");
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(processesNaming(mark)).isEmpty();
            assertThat(processesNaming(root.toString())).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--noproxy ''", "--noproxy '' --proxytunnel"})
    void aJobLearnsThatAServerHasClosedTheConnection(String way) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String authority = "127.0.0.1:" + server.getLocalPort();
            project.sandbox(sandbox.addHosts(authority).build());
            agent("curl -s -m 20 " + way + " http://" + authority + "/; echo $? >\"$T/status\"; answer done");
            JobRequest request = request(order(Stage.DEVELOP));
            open().start(request, () -> true);

            server.setSoTimeout((int) PATIENCE.toMillis());
            try (Socket job = server.accept()) {
                assertThat(job.getInputStream().read()).isEqualTo('G');
                job.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\ncut".getBytes(UTF_8));
                job.shutdownOutput();
                finish(request);
            }

            assertThat(lines("status")).as("curl's status for a partial answer").containsExactly("18");
        }
    }

    @Test
    void aJobListensOnAPortThatIsTakenOnThisMachine() throws IOException {
        try (LoopbackServer server = new LoopbackServer("the operator's")) {
            agent("""
                    socat TCP-LISTEN:%1$d,bind=127.0.0.1 SYSTEM:'echo mine' &
                    socat -u TCP:127.0.0.1:%1$d,retry=500,interval=0.02 - >"$T/got"; answer done
                    """.formatted(server.port()));

            run(Stage.DEVELOP);

            assertThat(lines("got")).containsExactly("mine");
            assertThat(server.requests()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost:%d", "127.0.0.1:%d", "LocalHost:%d"})
    void aListedServerIsReachedAtItsOwnPortAndNoOtherIs(String host) throws IOException {
        try (LoopbackServer listed = new LoopbackServer("listed");
                LoopbackServer other = new LoopbackServer("other")) {
            project.sandbox(sandbox.addHosts(host.formatted(listed.port())).build());
            agent("""
                    for url in %s %s; do curl -s $url; echo; curl -s --noproxy '' $url; echo; done >"$T/got"
                    answer done
                    """.formatted(listed.url(), other.url()));

            run(Stage.DEVELOP);

            assertThat(lines("got")).startsWith("listed", "listed", "");
            assertThat(lines("got").get(3)).contains(other.authority(), "sandbox.hosts");
            assertThat(other.requests()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"curl -fsS", "curl -fsS --noproxy ''", "curl -fsS --noproxy '' --proxytunnel"})
    void aHookThatIsRefusedAServerIsToldTheSetting(String fetch) throws IOException {
        try (LoopbackServer server = new LoopbackServer("hello")) {
            project.hooks(
                    Hooks.builder().afterCreate(fetch + " " + server.url()).build());

            JobResult result = run(Stage.DEVELOP);

            assertThat(answer(result).text()).contains("afterCreate", "sandbox.hosts");
            assertThat(server.requests()).isEmpty();
        }
    }

    @Test
    void onTheHostsNetworkAJobReachesItsServersButNotItsFiles() throws IOException {
        try (LoopbackServer server = new LoopbackServer("hello")) {
            project.sandbox(sandbox.network(Sandbox.Network.HOST).build());
            agent("{ curl -s " + server.url()
                    + "; cat \"$T/state folder/clone.git/config\"; } >\"$T/got\"; answer done");

            run(Stage.DEVELOP);

            assertThat(lines("got")).containsExactly("hello");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "#!/no/such/interpreter\n"})
    void aProgramThatCannotRunIsMissing(String content) {
        Path program = root.resolve("program");
        if (!content.isEmpty()) {
            Disk.write(program, content);
            assertThat(program.toFile().setExecutable(true)).isTrue();
        }
        project.agentProgram(AgentProgram.of(AgentProgram.Type.COMMAND, program.toString()));

        assertThat(answer(run(Stage.DEVELOP)).failure()).contains(Failure.MISSING_PROGRAM);
    }

    @Test
    void aSandboxThatCannotStartRunsNothingAndIsNoFaultOfTheTicket() {
        Disk.write(root.resolve("state folder/sandbox/caches/develop/gradle"), "a file in a folder's place");

        JobResult result = run(Stage.DEVELOP);

        assertThat(answer(result).failure()).contains(Failure.MISSING_PROGRAM);
        assertThat(answer(result).text()).contains("sandbox couldn't start");
        assertThat(lines("calls")).isEmpty();
    }

    @Test
    void aJobCannotPassItsOwnFailureOffAsTheSandboxes() {
        agent("for n in 3 4 5 10; do echo missing >/proc/self/fd/$n; echo missing >/proc/1/fd/$n; done; exit 1");

        assertThat(answer(run(Stage.DEVELOP)).failure()).contains(Failure.AGENT_ERROR);
    }

    @Test
    void jobsThatRunAtOnceHaveGradleCachesOfTheirOwn() throws IOException {
        agent(
                "ls ~/.gradle/caches >\"$T/found\"; touch ~/.gradle/caches/lock; [ -e \"$T/held\" ] || hold; answer done");
        JobRequest first = request(order(Stage.DEVELOP));
        JobRequest second = new JobRequest(
                "agent/t-2",
                first.order(),
                first.mergedHeads(),
                first.threads(),
                first.failingOutput(),
                first.remainingUsd(),
                first.remainingTokens(),
                Background.builder().build(),
                List.of());
        open().start(first, () -> true);
        awaitHeld();

        JobResult result = run(second);
        release();

        assertThat(answer(result).verdict()).contains(Verdict.DONE);
        assertThat(lines("found")).isEmpty();
    }

    @Test
    void thePreflightFindsItsFolderEmptyButForItsOwnProgram() throws IOException {
        Path folder = root.resolve("ops");
        Disk.write(folder.resolve(".env"), "made-up-secret");
        Disk.write(folder.resolve("scripts/ready.sh"), "find \"$PWD\" -type f; exit 1");
        project.sandbox(Sandbox.builder().build()).folder(folder).preflight("sh scripts/ready.sh");

        assertThat(open().preflight().orElseThrow())
                .contains("status 1\n\n" + folder.toRealPath().resolve("scripts/ready.sh") + "\n\n", "sandbox.read");
        project.sandbox(Sandbox.disabled());
        assertThat(open().preflight().orElseThrow()).contains(".env");
    }

    @Test
    void aHookRunsAProgramByItsPathButReadsAFileOnlyIfThatIsListed() {
        Disk.write(root.resolve("set up.sh"), "echo set-up ran");
        Disk.write(root.resolve("shop.env"), "PORT=1");
        String hook = "sh " + Invocation.quote(root + "/set up.sh") + " && cat " + root + "/shop.env; exit 1";
        project.sandbox(Sandbox.builder().build())
                .hooks(Hooks.builder().afterCreate(hook).build());

        String unlisted = answer(run(Stage.DEVELOP)).text();
        project.sandbox(Sandbox.builder().addRead(root.resolve("shop.env")).build());
        String listed = answer(run(Stage.DEVELOP)).text();

        assertThat(unlisted).contains("set-up ran").doesNotContain("PORT=1");
        assertThat(listed).contains("PORT=1");
    }

    @Test
    void aGuardThatWouldPassForNotSeeingAFileDoesNotPass() {
        Path folder = root.resolve("ops");
        Disk.write(folder.resolve("FREEZE"), "");
        Disk.write(folder.resolve("app.log"), "ERROR");
        project.sandbox(Sandbox.builder().build())
                .folder(folder)
                .preflight("test ! -e FREEZE")
                .verify(Verify.of(Verify.Type.COMMAND, "! grep -q ERROR " + folder.resolve("app.log")));
        JobRequest watch = request(order(Stage.WATCH).mergeCommit(repository.head("main")));

        assertThat(open().preflight().orElse("passed")).contains("FREEZE", "sandbox.read");
        assertThatThrownBy(() -> jobs.start(watch, () -> true)).hasMessageContainingAll("app.log", "sandbox.read");
    }

    @Test
    void aShellThatIsTheAgentBringsTheProgramThatItRuns() {
        Disk.write(root.resolve("agent.sh"), "echo '{\"verdict\": \"done\"}' >$SLUICE_ANSWER");
        project.sandbox(Sandbox.builder().build())
                .agentProgram(
                        AgentProgram.of(AgentProgram.Type.COMMAND, "sh", "-c", "exec sh " + root + "/agent.sh -v"));

        assertThat(answer(run(Stage.DEVELOP)).verdict()).contains(Verdict.DONE);
    }

    private static List<String> processesNaming(String text) {
        return ProcessHandle.allProcesses()
                .map(process -> Disk.read(Path.of("/proc/" + process.pid() + "/cmdline"))
                        .orElse("")
                        .replace('\0', ' '))
                .filter(line -> line.contains(text))
                .toList();
    }
}
