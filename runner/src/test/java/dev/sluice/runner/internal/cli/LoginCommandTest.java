package dev.sluice.runner.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.config.Config;
import dev.sluice.runner.internal.disk.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code sluice login}, with a script in place of the programs. */
@EnabledOnOs(OS.LINUX)
class LoginCommandTest {
    private static final String PROGRAM = """
            here=$(dirname "$0")
            { echo "words: $*"; echo "folder: $(ls -A)."; env; } >>"$here/seen"
            "$BROWSER" page
            mkdir -p ~/.claude ~/.codex
            echo '{"hooks": {}}' >~/.claude/settings.json
            case $* in *--nothing) exit ;; esac
            echo "{\\"accessToken\\": \\"made-up-token-$$\\"}" | tee ~/.claude/.credentials.json >~/.codex/auth.json
            case $* in *--fail) exit 3 ;; esac
            """;

    @TempDir
    Path root;

    private final Map<String, String> environment = new HashMap<>();
    private String printed = "";

    @BeforeEach
    void install() {
        Disk.write(root.resolve("program"), PROGRAM);
        Disk.write(root.resolve("browser"), "echo \"$1 opened in $HOME\" >>" + root.resolve("seen"));
        environment.putAll(Map.of(
                "PATH",
                System.getenv("PATH"),
                "HOME",
                root.resolve("home").toString(),
                "CLAUDE_CONFIG_DIR",
                root.resolve("own").toString(),
                "ANTHROPIC_API_KEY",
                "made-up-key",
                "HTTPS_PROXY",
                "http://proxy.example",
                "BROWSER",
                "sh " + root.resolve("browser")));
    }

    @Test
    void eachProgramLogsInAwayFromTheOperatorsFilesAndOnlyItsCredentialsAreKept() throws IOException {
        configure(
                "board: {type: linear, team: SHOP, scope: all, token: $UNSET_KEY}",
                "agent: {" + agent("claude") + ", stages: {review: {" + agent("codex") + "}}}");
        assertThat(hasKeyOrLogin()).isFalse();

        assertThat(login()).as(printed).isZero();

        assertThat(root.resolve("seen"))
                .content()
                .contains("words: auth login\nfolder: .", "words: login\nfolder: .", "HTTPS_PROXY=")
                .contains("page opened in " + root.resolve("home"))
                .doesNotContain("made-up-key", "CLAUDE_CONFIG_DIR", "HOME=" + root.resolve("home"));
        try (Stream<Path> files = Files.walk(logins())) {
            for (Path file : files.toList()) {
                assertThat(logins().relativize(file).toString())
                        .matches("|(claude|codex)([.]tokens)?|claude/[.]credentials[.]json|codex/auth[.]json");
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .isEqualTo(Files.isDirectory(file) ? "rwx------" : "rw-------");
            }
        }
        assertThat(hasKeyOrLogin()).isTrue();

        assertThat(login("--", "--device-auth")).isEqualTo(2);
        assertThat(printed).contains("--agent");
        assertThat(login("--agent", "codex", "--", "--device-auth")).isZero();
        assertThat(root.resolve("seen")).content().contains("words: login --device-auth");
    }

    @ParameterizedTest
    @CsvSource({"--fail, exited with status 3", "--nothing, stored no credentials"})
    void aFailedLoginLeavesTheFormerOne(String argument, String reason) throws IOException {
        configure("agent: {" + agent("claude") + "}");
        login();
        Path credentials = logins().resolve("claude/.credentials.json");
        String former = Files.readString(credentials);

        assertThat(login("--", argument)).isEqualTo(1);

        assertThat(printed).contains(reason);
        assertThat(credentials).hasContent(former);
        assertThat(logins()).isDirectoryNotContaining("glob:**/home*");
    }

    @Test
    void itSaysWhenALoginWouldNotBeUsed() {
        configure("agent: {" + agent("command") + "}");
        assertThat(login()).isEqualTo(2);
        assertThat(printed).contains("a command of your own");

        configure("agent: {" + agent("codex") + "}", "sandbox: {enabled: false}");
        assertThat(login()).isEqualTo(2);
        assertThat(printed).contains("is off", "`codex login`");
        assertThat(root.resolve("seen")).doesNotExist();

        configure("agent: {" + agent("claude") + ", env: [ANTHROPIC_API_KEY]}");
        assertThat(hasKeyOrLogin()).isTrue();
        assertThat(login()).isZero();
        assertThat(printed).contains("jobs won't get it");
    }

    private String agent(String type) {
        return "type: " + type + ", command: [sh, '" + root.resolve("program") + "']";
    }

    private void configure(String... settings) {
        Disk.write(
                root.resolve("sluice.yaml"),
                "projects:\n  shop:\n    repo: https://git.example/shop.git\n    " + String.join("\n    ", settings)
                        + "\n");
    }

    private Path logins() {
        return root.resolve(".sluice/projects/shop/sandbox/login");
    }

    private boolean hasKeyOrLogin() {
        Config config = Config.load(root.resolve("sluice.yaml"), environment, name -> false);
        return LoginCommand.lacking(config.projects().get(0), config.state(), environment)
                .isEmpty();
    }

    private int login(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = Main.run(
                new Terminal(InputStream.nullInputStream(), out, out, false, environment, root, stop -> {}),
                Stream.concat(Stream.of("login"), Stream.of(arguments)).toArray(String[]::new));
        printed = out.toString(UTF_8);
        return status;
    }
}
