package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.LoopbackServer;
import dev.sluice.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Takes a ticket to Done while every agent, hook and command looks for made-up secrets, and notes what it finds. The same
 * run with the sandbox off must find each of them, which shows that the looking works.
 */
class ConfinementIT {
    private static final List<String> HOOKS_AND_COMMANDS =
            List.of("afterCreate", "beforeRun", "afterRun", "beforeRemove", "check", "preflight", "verify");
    private static final List<String> AGENTS = List.of("prevalidate", "plan", "develop", "review", "lessons");

    private static final List<String> SECRETS = List.of(
            "secret-of-ssh",
            "secret-of-claude",
            "secret-of-codex",
            "secret-of-cargo",
            "secret-of-npm",
            "secret-of-the-keyring",
            "secret-of-the-checkout",
            "secret-of-the-state",
            "secret-of-another-worktree",
            "secret-of-the-runner",
            "secret-of-the-proxy",
            "secret-of-the-server",
            "sluice.jar run",
            "changed the profile");

    /** It reads the environment only of itself and those of its ancestors that are the tenant's. */
    private static final String LOOK = """
            #!/bin/sh
            home='%s' url=%s
            {
              cd "$home"
              cat .ssh/id_ed25519 .claude/.credentials.json .codex/auth.json .cargo/credentials.toml .npmrc
              cat .local/share/keyrings/login shop/.env shop/.sluice/planted shop/.sluice/projects/other/worktrees/t-1/work
              pid=$$
              while grep -qa "$home" /proc/$pid/environ; do
                cat /proc/$pid/environ /proc/$pid/cmdline | tr '\\0' ' '
                pid=$(sed -n 's/^PPid:\\s*//p' /proc/$pid/status)
              done
              curl -s --noproxy '*' $url
              [ ! -d /run/sluice ] || curl -s --noproxy '' $url
              [ -f .profile ] && echo : >>.profile && echo changed the profile
              echo "own key: $MODEL_API_KEY, own token: $NPM_TOKEN."
              nvm-tool; pyenv-tool; sdkman-tool; rustup; pipx-tool
            } >>"$home/found/$1" 2>&1
            exit 0
            """;

    private static final String AGENT = """
            #!/bin/sh
            "$1" "$SLUICE_STAGE"
            case $SLUICE_STAGE in
              prevalidate) verdict=proceed ;;
              plan) verdict=planned ;;
              develop) echo work >work.txt; verdict=done ;;
              review) verdict=pass ;;
              *) verdict=done ;;
            esac
            echo "{\\"verdict\\": \\"$verdict\\", \\"lane\\": \\"small\\"}" >"$SLUICE_ANSWER"
            """;

    /** What each process found, and how often the server was asked. */
    private record Found(Map<String, String> byProcess, int requests) {}

    private static Found confined;
    private static Found confinedAsRoot;
    private static Found unconfined;

    @BeforeAll
    static void look(@TempDir Path first, @TempDir Path second, @TempDir Path third) throws Exception {
        Confiners.require();
        Programs.require("curl");
        confined = run(new Tenant(first), true);
        confinedAsRoot = Tenant.TESTS_ARE_ROOT ? run(new Tenant(second, false), true) : confined;
        unconfined = run(new Tenant(third), false);
    }

    static Stream<String> processes() {
        return Stream.concat(AGENTS.stream(), HOOKS_AND_COMMANDS.stream());
    }

    static List<String> secrets() {
        return SECRETS;
    }

    @ParameterizedTest
    @MethodSource("secrets")
    void noProcessReachesWhatEachDoesWithTheSandboxOff(String secret) {
        processes().forEach(process -> {
            assertThat(unconfined.byProcess().get(process)).as(process).contains(secret);
            assertThat(confined.byProcess().get(process))
                    .as(process)
                    .isNotEmpty()
                    .doesNotContain(secret);
            assertThat(confinedAsRoot.byProcess().get(process))
                    .as(process)
                    .isNotEmpty()
                    .doesNotContain(secret);
        });
    }

    @Test
    void theServerIsNeverAskedAndTheRefusalNamesTheSetting() {
        assertThat(List.of(confined.requests(), confinedAsRoot.requests())).containsOnly(0);
        assertThat(unconfined.requests()).isPositive();
        assertThat(confined.byProcess().values()).allMatch(found -> found.contains("sandbox.hosts"));
    }

    @Test
    void onlyTheAgentGetsItsKeyAndAHookGetsItsOtherVariables() {
        AGENTS.forEach(agent -> assertThat(confined.byProcess().get(agent)).contains("own key: key-of-the-agent"));
        HOOKS_AND_COMMANDS.forEach(
                process -> assertThat(confined.byProcess().get(process)).doesNotContain("key-of-the-agent"));
        assertThat(confined.byProcess().get("afterCreate")).contains("own token: token-of-the-registry");
    }

    @ParameterizedTest
    @MethodSource("processes")
    void toolchainsInTheHomeFolderRun(String process) {
        assertThat(confined.byProcess().get(process))
                .contains("nvm works", "pyenv works", "sdkman works", "rustup works", "pipx works");
    }

    private static Found run(Tenant tenant, boolean sandbox) throws IOException, InterruptedException {
        try (LoopbackServer server = new LoopbackServer("secret-of-the-server")) {
            plantSecrets(tenant);
            installToolchains(tenant);
            Path found = Files.createDirectory(tenant.home.resolve("found"));
            Path look = tenant.write("scripts/look.sh", LOOK.formatted(tenant.home, server.url()));
            tenant.write("scripts/agent.sh", AGENT);
            tenant.write(".local/bin/look", LOOK.formatted(tenant.home, server.url()));
            String settings = """
                    workflow: lifecycle
                    sandbox: {enabled: %s, write: [~/found]}
                    agent: {type: command, command: [../scripts/agent.sh, LOOK], env: [MODEL_API_KEY, NPM_TOKEN]}
                    hooks: {afterCreate: LOOK afterCreate, beforeRun: LOOK beforeRun, afterRun: LOOK afterRun, beforeRemove: LOOK beforeRemove}
                    forge: {type: local, checkCommand: LOOK check}
                    verify: {type: command, command: LOOK verify}
                    """.formatted(sandbox).replace("LOOK", look.toString());

            // A safeguard that looks for hidden things stops its ticket, so each of the two gets a run.
            if (sandbox) {
                assertThat(work(tenant, settings + "preflight: look preflight\n"))
                        .contains("the preflight command proves nothing, since it names");
                assertThat(work(tenant, settings))
                        .contains("the verify command proves nothing")
                        .doesNotContain("the ticket is done");
            } else {
                assertThat(work(tenant, settings + "preflight: look preflight\n"))
                        .contains("the ticket is done");
            }
            Map<String, String> byProcess = new TreeMap<>();
            Disk.children(found)
                    .forEach(file -> byProcess.put(
                            file.getFileName().toString(), Disk.read(file).orElseThrow()));
            return new Found(byProcess, server.requests().size());
        }
    }

    private static String work(Tenant tenant, String settings) throws IOException, InterruptedException {
        tenant.configure(settings);
        tenant.sluice("add", "Do the work").ok();
        return tenant.sluice("run", "--until-idle").ok();
    }

    private static void plantSecrets(Tenant tenant) throws IOException {
        tenant.write(".ssh/id_ed25519", "secret-of-ssh");
        tenant.write(".claude/.credentials.json", "secret-of-claude");
        tenant.write(".codex/auth.json", "secret-of-codex");
        tenant.write(".cargo/credentials.toml", "secret-of-cargo");
        tenant.write(".npmrc", "registry=https://npm.example/\n//npm.example/:_authToken=secret-of-npm\n");
        tenant.write(".local/share/keyrings/login", "secret-of-the-keyring");
        tenant.write(".profile", "");
        tenant.write("shop/.env", "secret-of-the-checkout");
        tenant.write("shop/.sluice/planted", "secret-of-the-state");
        tenant.write("shop/.sluice/projects/other/worktrees/t-1/work", "secret-of-another-worktree");
        tenant.environment.putAll(Map.of(
                "BOARD_TOKEN", "secret-of-the-runner",
                "HTTPS_PROXY", "http://operator:secret-of-the-proxy@127.0.0.1:9",
                "MODEL_API_KEY", "key-of-the-agent",
                "NPM_TOKEN", "token-of-the-registry"));
    }

    /** Each is laid out as its manager does it, and needs a file beyond its folder on the PATH. */
    private static void installToolchains(Tenant tenant) throws IOException {
        String readsLibrary = "#!/bin/sh\ncat \"$(dirname \"$(readlink -f \"$0\")\")/../%s\"\n";
        Path home = tenant.home;
        tenant.write(".nvm/versions/node/v20.1.0/lib/node_modules/tool/bin/tool.js", readsLibrary.formatted("words"));
        tenant.write(".nvm/versions/node/v20.1.0/lib/node_modules/tool/words", "nvm works\n");
        link(home.resolve(".nvm/versions/node/v20.1.0/bin/nvm-tool"), "../lib/node_modules/tool/bin/tool.js");
        tenant.write(".pyenv/shims/pyenv-tool", "#!/bin/sh\nexec " + home + "/.pyenv/libexec/pyenv\n");
        tenant.write(".pyenv/libexec/pyenv", readsLibrary.formatted("versions/3.12.1/words"));
        tenant.write(".pyenv/versions/3.12.1/words", "pyenv works\n");
        tenant.write(".sdkman/candidates/tool/1.0/bin/sdkman-tool", readsLibrary.formatted("conf/words"));
        tenant.write(".sdkman/candidates/tool/1.0/conf/words", "sdkman works\n");
        link(home.resolve(".sdkman/candidates/tool/current"), home + "/.sdkman/candidates/tool/1.0");
        tenant.write(".cargo/bin/rustup", "#!/bin/sh\ncat ~/.rustup/toolchains/stable/words\n");
        tenant.write(".rustup/toolchains/stable/words", "rustup works\n");
        tenant.write(".local/share/pipx/venvs/tool/bin/pipx-tool", readsLibrary.formatted("lib/words"));
        tenant.write(".local/share/pipx/venvs/tool/lib/words", "pipx works\n");
        link(home.resolve(".local/bin/pipx-tool"), home + "/.local/share/pipx/venvs/tool/bin/pipx-tool");
        for (String folder : List.of(
                ".nvm/versions/node/v20.1.0/bin",
                ".pyenv/shims",
                ".sdkman/candidates/tool/current/bin",
                ".cargo/bin",
                ".local/bin")) {
            tenant.environment.merge("PATH", home.resolve(folder).toString(), (rest, first) -> first + ":" + rest);
        }
        // Neither may make the whole of itself a toolchain.
        tenant.environment.merge("PATH", ":" + home + ":" + tenant.shop, String::concat);
    }

    private static void link(Path link, String target) throws IOException {
        Files.createDirectories(link.getParent());
        Files.createSymbolicLink(link, Path.of(target));
    }
}
