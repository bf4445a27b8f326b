package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.config.Config;
import dev.sluice.runner.internal.process.ProcessEnvironment;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the commands say of the sandbox. Where it can't start, nothing runs. */
@EnabledOnOs(OS.LINUX)
class SandboxSetUpIT {
    private static final String AGENT = "agent: {type: command, command: [../agent.sh]}";

    @TempDir
    Path folder;

    private Tenant tenant;

    @BeforeEach
    void makeTenant() throws IOException {
        tenant = new Tenant(folder);
        tenant.write("agent.sh", "#!/bin/sh\ntouch '" + tenant.home + "/ran'\n");
    }

    @Test
    void withoutBubblewrapInitDoctorRunAndTickNameThePackageAndTheDemoStillWorks() throws Exception {
        leaveOffThePath("bwrap");

        String init = tenant.sluice("init").ok();
        assertThat(isConfined()).isTrue();
        tenant.configure(AGENT);
        tenant.sluice("add", "Do the work").ok();
        Outcome doctor = tenant.sluice("doctor");

        assertThat(List.of(
                        init,
                        doctor.out(),
                        tenant.sluice("run").failed(1),
                        tenant.sluice("tick").err()))
                .allSatisfy(
                        said -> assertThat(said).contains("sudo apt install bubblewrap", "sandbox: {enabled: false}"));
        assertThat(doctor.status()).isOne();
        assertThat(tenant.home.resolve("ran")).doesNotExist();
        assertThat(tenant.sluice("demo").ok()).contains("merged");
    }

    @Test
    void whereTheKernelRefusesNamespacesRunSaysHowToAllowThem() throws Exception {
        Confiners.require();
        Programs.require("unshare");
        Tenant restricted = new Tenant(Files.createDirectory(folder.resolve("restricted")), false);
        // The limit is that of the new namespace alone.
        restricted.wrapper.addAll(List.of(
                "unshare",
                "--map-root-user",
                "sh",
                "-c",
                "echo 0 >/proc/sys/user/max_user_namespaces && exec \"$@\"",
                "restricted"));
        restricted.configure(AGENT);

        assertThat(restricted.sluice("run").failed(1)).contains("bwrap: ", "seccomp=unconfined");
    }

    @ParameterizedTest
    @CsvSource({"y, false", "' YES ', false", "n, true", "'', true"})
    void inATerminalInitExplainsTheRiskAndTurnsTheSandboxOffOnlyOnAYes(String answer, boolean confined)
            throws IOException {
        leaveOffThePath("bwrap");

        String said = tenant.inTerminal(answer, "init");

        assertThat(said).contains("apt install bubblewrap", "SSH keys", "[y/N]");
        assertThat(isConfined()).isEqualTo(confined);
    }

    @ParameterizedTest
    @CsvSource({"y, true", "n, false"})
    void whereTheSandboxStartsInitOffersALogin(String answer, boolean logsIn) throws IOException {
        Confiners.require();
        Path standIn = tenant.write("bin/codex", """
                #!/bin/sh
                mkdir -p "${CODEX_HOME:=$HOME/.codex}" && echo '{"OPENAI_API_KEY": "made-up-key"}' >"$CODEX_HOME/auth.json"
                """);
        tenant.environment.put("PATH", standIn.getParent() + ":" + System.getenv("PATH"));

        String said = tenant.inTerminal(answer, "init", "--agent", "codex");

        assertThat(said).contains("Make one for Sluice now?").doesNotContain("SSH keys");
        assertThat(said.contains("jobs will use this login")).isEqualTo(logsIn);
        assertThat(said.contains("sluice login")).isEqualTo(!logsIn);
        assertThat(tenant.home.resolve(".codex")).doesNotExist();
    }

    @Test
    void doctorNamesWhatACommandWouldNotFindUntilItIsListed() throws Exception {
        Confiners.require();
        tenant.write("shop.env", "PORT=1");
        tenant.write("setup.sh", "#!/bin/sh\n");
        tenant.environment.put("KUBECONFIG", tenant.write(".kube/config", "").toString());
        String settings = AGENT + """

                workflow: lifecycle
                hooks: {afterCreate: 'cp ~/shop.env .env && ~/setup.sh >/dev/null && cat /etc/passwd'}
                verify: {type: command, command: 'curl -fsS localhost:8080/version', env: [KUBECONFIG]}
                """;

        tenant.configure(settings);
        Outcome before = tenant.sluice("doctor");
        tenant.configure(settings + "sandbox: {read: [~/shop.env, ~/.kube], hosts: [localhost:8080]}");
        String after = tenant.sluice("doctor").ok();

        assertThat(before.status()).isOne();
        assertThat(before.out().lines().filter(line -> line.contains("sandbox.")))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("hooks.afterCreate", tenant.home + "/shop.env", "sandbox.read"),
                        line -> assertThat(line).contains("verify.command", "localhost:8080", "sandbox.hosts"),
                        line -> assertThat(line).contains("$KUBECONFIG", "sandbox.read"));
        assertThat(after).contains("ok    shop sandbox").doesNotContain("sandbox.");
    }

    @ParameterizedTest
    @CsvSource({"'~', your whole home folder", ".sluice, the state folder", "/run, a job has its own"})
    void aFolderThatJobsMustNotSeeCannotBeListed(String folder, String reason) throws Exception {
        tenant.configure(AGENT + "\nsandbox: {read: ['" + folder + "']}");

        assertThat(tenant.sluice("run", "--until-idle").failed(1)).contains("sandbox.read", reason);
    }

    @Test
    void aProxyThatJobsCouldNotUseStopsTheRun() throws Exception {
        Confiners.require();
        tenant.configure(AGENT);
        tenant.environment.put("ALL_PROXY", "socks5://127.0.0.1:9");

        assertThat(tenant.sluice("run", "--until-idle").failed(1)).contains("ALL_PROXY");
    }

    private boolean isConfined() {
        return Config.load(tenant.shop.resolve("sluice.yaml"), Map.of(), name -> true)
                .projects()
                .get(0)
                .sandbox()
                .enabled();
    }

    /** The PATH becomes one folder, with a link to each program of the system's but this. */
    private void leaveOffThePath(String program) throws IOException {
        Path links = Files.createDirectory(folder.resolve("path"));
        Shell.run(
                links,
                "ln -sf /bin/* /usr/bin/* '%s' . 2>/dev/null || :; rm -f %s"
                        .formatted(ProcessEnvironment.findProgram("git").orElseThrow(), program));
        tenant.environment.put("PATH", links.toString());
    }
}
