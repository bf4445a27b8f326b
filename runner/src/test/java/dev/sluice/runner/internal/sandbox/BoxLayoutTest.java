package dev.sluice.runner.internal.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.Sandbox;
import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class BoxLayoutTest {
    @TempDir
    Path home;

    private final Sandbox.Builder settings = Sandbox.builder();
    private final Needs.Builder needs = Needs.of(Purpose.DEVELOP);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bin                            | bin/tool                                              | lib/notes share/notes .netrc
            .local/bin                     | .local/lib/python3.12/site-packages/tool.py           | .local/share/keyrings/login
            .cargo/bin                     | .cargo/bin/cargo                                      | .cargo/credentials.toml
            .docker/bin                    | .docker/bin/docker                                    | .docker/config.json
            go/bin                         | go/bin/gopls                                          | go/src/private/main.go
            sdk/go1.22/bin                 | sdk/go1.22/pkg/tool/compile sdk/go1.22/src/fmt/doc.go | sdk/other/file
            jdk/bin                        | jdk/bin/java jdk/lib/modules jdk/conf/net.properties  | jdk/notes
            rails/bin                      | rails/bin/rake                                        | rails/.env rails/conf/key rails/ssl/key
            shop/.venv/bin                 | shop/.venv/pyvenv.cfg shop/.venv/lib/tool.py          | shop/.env
            shop/bin                       | shop/bin/setup                                        | shop/.env shop/lib/cart.rb
            blog/node_modules/.bin         | blog/node_modules/tool/index.js                       | blog/.env
            .nvm/versions/node/v20/bin     | .nvm/versions/node/v20/README.md                      | .nvm/versions/node/v18/etc/npmrc
            .asdf/shims                    | .asdf/installs/ruby/bin/ruby .tool-versions           | .asdfrc
            rails/shims                    | rails/shims/tool                                      | rails/.env
            .sdkman/candidates/java/17/bin | .sdkman/candidates/java/17/legal/notice               | .sdkman/etc/config
            work/candidates/ann/bin        | work/candidates/ann/bin/tool                          | work/candidates/notes
            .claude/local                  | .claude/local/claude                                  | .claude/settings.json
            """)
    void aFolderOnThePathBringsItsInstallationAndNothingThatLiesBesideThat(String onPath, String shown, String hidden) {
        Disk.makeFolder(home.resolve(onPath));
        List<Path> wanted = files(shown);
        List<Path> unwanted = files(hidden);

        BoxLayout layout = layout(home.resolve(onPath).toString());

        assertThat(wanted).allMatch(layout::shows);
        assertThat(unwanted).noneMatch(layout::shows);
    }

    @Test
    void aLinkOnThePathBringsOnlyAProgram() throws IOException {
        List<Path> files = files("dotfiles/tool dotfiles/.netrc .ssh/id bin/other");
        assertThat(files.get(0).toFile().setExecutable(true)).isTrue();
        for (String target : List.of("dotfiles/tool", ".ssh/id", ".ssh", "bin/circle")) {
            Files.createSymbolicLink(home.resolve("bin").resolve(Path.of(target).getFileName()), home.resolve(target));
        }

        BoxLayout layout = layout(home + "/bin");

        assertThat(files.stream().map(layout::shows)).containsExactly(true, false, false, true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            maven/conf/settings.xml        | <server><password>made-up</password></server>          | false
            maven/conf/settings.xml        | <!-- <server><password>sample</password></server> -->  | true
            .nvm/versions/node/v20/etc/npmrc | //npm.example/:_authToken=made-up                    | false
            .nvm/versions/node/v20/etc/npmrc | fund=false                                           | true
            """)
    void aToolchainsOwnSettingsAreHiddenIfTheyHoldALogin(String file, String text, boolean shown) {
        files("maven/bin/m2.conf .nvm/versions/node/v20/bin/node");
        Disk.write(home.resolve(file), text);

        BoxLayout layout = layout(home + "/maven/bin:" + home + "/.nvm/versions/node/v20/bin");

        assertThat(layout.shows(home.resolve(file))).isEqualTo(shown);
    }

    @Test
    void nothingThatAMergeOrAJobCouldWriteChoosesWhatIsShown() throws IOException {
        List<Path> secrets = files(".aws/credentials shop/.env .ssh/id private/bin/deploy tools/key");
        assertThat(secrets.get(3).toFile().setExecutable(true)).isTrue();
        files("shared/note shop/bin/setup");
        Disk.write(home.resolve("shop/ready.sh"), "#!" + secrets.get(3));
        Disk.write(home.resolve("shop/set.sh"), "#!" + secrets.get(0));
        Map<String, String> links = Map.of(
                "shop/preflight.sh", "../.aws/credentials",
                "shop/check.sh", ".env",
                "shared/fixtures", "../.ssh",
                "shop/bin/tool", "../../private/bin/deploy",
                "shop/tools", "../tools");
        for (Map.Entry<String, String> link : links.entrySet()) {
            Files.createSymbolicLink(home.resolve(link.getKey()), Path.of(link.getValue()));
        }
        Stream.of("preflight", "check", "ready", "set")
                .forEach(name -> needs.addPrograms(home.resolve("shop/" + name + ".sh")));
        settings.addWrite(home.resolve("shared")).addRead(home.resolve("shared/fixtures"));

        BoxLayout layout = layout(home + "/shop/bin:" + home + "/shop/tools");

        assertThat(secrets).noneMatch(layout::shows);
    }

    @Test
    void aVirtualEnvironmentInTheRepositoryStillBringsItsPython() throws IOException {
        List<Path> python = files(".local/share/uv/python/3.12/bin/python3.12 .local/share/uv/python/3.12/lib/os.py");
        assertThat(python.get(0).toFile().setExecutable(true)).isTrue();
        Files.createSymbolicLink(
                Files.createDirectories(home.resolve("shop/.venv/bin")).resolve("python"), python.get(0));

        assertThat(python).allMatch(layout(home + "/shop/.venv/bin:/no\0path")::shows);
    }

    @Test
    void aNamedScriptBringsItsInterpretersEnvironmentButNotItsOwnFolder() throws IOException {
        List<Path> files = files("venv/lib/tool.py venv/bin/activate agents/.env");
        Files.createSymbolicLink(home.resolve("venv/bin/python"), Path.of("/bin/sh"));
        Disk.write(home.resolve("agents/agent.py"), "#!" + home + "/venv/bin/python -u\n");
        needs.addPrograms(home.resolve("agents/agent.py"));

        BoxLayout layout = layout("");

        assertThat(files.stream().map(layout::shows)).containsExactly(true, true, false);
    }

    @Test
    void aListedFolderShowsNeitherTheStateNorTheOperatorsLoginToAnAgent() {
        List<Path> files = files("shop/.env shop/.sluice/sluice.db .codex/auth.json .codex/skills/a");
        settings.addRead(home.resolve("shop"), home.resolve(".codex"));

        BoxLayout layout = layout("");

        assertThat(files.stream().map(layout::shows)).containsExactly(true, false, false, true);
    }

    @Test
    void settingsThatNotEveryoneMayReadAreNoPartOfTheSystem() throws IOException {
        List<Path> files = files("etc/hosts etc/sluice/secrets.env etc/private/key");
        for (String open : List.of("etc", "etc/sluice", "etc/hosts", "etc/private/key")) {
            Files.setPosixFilePermissions(home.resolve(open), PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        Files.setPosixFilePermissions(files.get(1), PosixFilePermissions.fromString("rw-r-----"));
        Files.setPosixFilePermissions(home.resolve("etc/private"), PosixFilePermissions.fromString("rwx--x--x"));

        assertThat(SystemFiles.privateIn(home.resolve("etc"), 2))
                .containsExactlyInAnyOrder(files.get(1), home.resolve("etc/private"));
        assertThat(SystemFiles.privateSettings().filter(Files::isRegularFile)).noneMatch(layout("")::shows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            cp ~/shop.env .env && npm ci            # ''
            . ~/secrets.env; cat /srv/key           # ''
            sh -c 'cat /srv/key'                    # ''
            ./local.sh /srv/key                     # ''
            CI=1 ~/check.sh /srv/key | /srv/filter  # /home/me/check.sh /srv/filter
            if bash -e "$HOME/a.sh"; then :; fi     # /home/me/a.sh
            """)
    void aShellCommandBringsTheProgramsThatItRunsAndNoFileThatItReads(String script, String programs) {
        assertThat(new ScriptPaths(Path.of("/home/me"), Optional.empty()).programs(script))
                .map(Path::toString)
                .containsExactly(programs.isEmpty() ? new String[0] : programs.split(" ", -1));
    }

    private List<Path> files(String names) {
        List<Path> files = Stream.of(names.split(" ", -1)).map(home::resolve).toList();
        files.forEach(file -> Disk.write(file, ""));
        return files;
    }

    private BoxLayout layout(String path) {
        Disk.makeFolder(home.resolve("shop/.git"));
        Operator operator = new Operator(
                Map.of("HOME", home.toString(), "PATH", path),
                home.resolve("shop/.sluice"),
                List.of(home.resolve("shop")),
                List.of());
        return new BoxLayout(settings.build(), operator, needs.build());
    }
}
