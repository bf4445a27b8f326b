package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.cli.Processes.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Installs the release's archive as a user would: outside the checkout, behind links, with a Java that has no tools. */
class ArchiveIT {
    private static final Path ARCHIVE = Path.of(System.getProperty("sluice.archive"));
    private static final String JRE = "java.se,jdk.crypto.ec,jdk.management,jdk.net,jdk.unsupported,jdk.zipfs";
    private static final String NO_ARCHIVING = "*DumpLoadedClassList*) echo tried >>\"$HOME/tries\"; exit 1";
    private static final Pattern LINK = Pattern.compile("]\\(([\\w./-]+)[#)]");

    @TempDir
    static Path machine;

    private static Path installed;

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path home;

    @BeforeAll
    static void install() throws Exception {
        Path opt = Files.createDirectory(machine.resolve("my programs"));
        Process tar = new ProcessBuilder("tar", "-xzf", ARCHIVE.toString(), "-C", opt.toString()).start();
        assertThat(tar.waitFor()).isZero();
        installed = opt.resolve(ARCHIVE.getFileName().toString().replace(".tar.gz", ""));

        String jre = machine.resolve("a jre").toString();
        ToolProvider jlink = ToolProvider.findFirst("jlink").orElseThrow();
        assertThat(jlink.run(System.out, System.err, "--add-modules", JRE, "--output", jre))
                .isZero();

        Path bin = Files.createDirectory(machine.resolve("bin"));
        Files.createSymbolicLink(opt.resolve("current"), installed.getFileName());
        Files.createSymbolicLink(bin.resolve("sluice"), Path.of("../my programs/current/bin/sluice"));
        script(bin.resolve("mvn"), "exit 127");
        script(bin.resolve("javac"), "exit 127");
    }

    @Test
    void firstStartsSideBySideMakeOneClassArchiveInTheUsersCacheAndLaterOnesUseIt() throws Exception {
        List<String> before = installedFiles();

        Running first = start("sluice --version");
        Running second = start("sluice --version");
        assertThat(first.finish().ok())
                .matches("sluice [\\w.-]+ \\(commit (unknown|[0-9a-f]{12,}(, with uncommitted changes)?)\\)\n")
                .isEqualTo(second.finish().ok());
        Outcome demo = sh("SLUICE_JAVA_OPTS=-Xlog:class+load,library:file=loaded sluice demo");

        assertThat(demo.ok()).containsSubsequence("git log", "greet.sh", "farewell.sh");
        assertThat(first.err() + second.err() + demo.err()).isEmpty();
        assertThat(Files.readAllLines(home.resolve("loaded")))
                .filteredOn(line -> line.contains(Main.class.getName() + " "))
                .singleElement()
                .asString()
                .contains("shared objects file");
        assertThat(Files.readAllLines(home.resolve("loaded")))
                .filteredOn(line -> line.matches(".*Loaded library .*sqlitejdbc.*"))
                .singleElement()
                .asString()
                .contains(".cache/sluice/");
        assertThat(cached())
                .filteredOn(file -> file.toString().endsWith(".jsa"))
                .hasSize(1);
        assertThat(installedFiles()).isEqualTo(before);
    }

    @Test
    void aCacheThatCannotBeUsedOnlySlowsTheStart() throws Exception {
        Files.createFile(home.resolve(".cache"));

        for (String setting : List.of("true", "unset HOME", "HOME=/nonexistent", "export XDG_CACHE_HOME=$HOME/a:b")) {
            Outcome version = sh(setting + "; sluice --version");
            assertThat(version.ok()).as(setting).startsWith("sluice ");
            assertThat(version.err()).as(setting).isEmpty();
        }
    }

    @Test
    void aDamagedClassArchiveIsIgnored() throws Exception {
        fakeJava(NO_ARCHIVING);
        String version = sh("JAVA_HOME=$HOME sluice --version").ok();
        Files.writeString(cached().get(0), "rubbish");

        assertThat(sh("JAVA_HOME=$HOME sluice --version").ok()).isEqualTo(version);
    }

    @Test
    void aFailedArchivingIsTriedAgainAfterADay() throws Exception {
        fakeJava(NO_ARCHIVING);

        sh("export JAVA_HOME=$HOME; sluice --version && sluice --version").ok();
        assertThat(home.resolve("tries")).hasContent("tried");

        Files.setLastModifiedTime(cached().get(0), FileTime.from(Instant.now().minus(Duration.ofHours(49))));
        sh("JAVA_HOME=$HOME sluice --version").ok();
        assertThat(home.resolve("tries")).hasContent("tried\ntried");
    }

    @Test
    void aStartWaitsForNoOtherAndAStoppedOneLeavesNothing() throws Exception {
        fakeJava("*DumpLoadedClassList*) : >\"$HOME/busy\"; while [ -e \"$HOME/busy\" ]; do sleep 0.1; done; exit");
        Running first = start("export JAVA_HOME=$HOME; exec sluice --version");
        await().atMost(Shop.PATIENCE).until(() -> Files.exists(home.resolve("busy")));

        assertThat(sh("JAVA_HOME=$HOME sluice --version").ok()).startsWith("sluice ");

        first.process().destroy();
        Files.delete(home.resolve("busy"));
        assertThat(first.finish().out()).isEmpty();
        assertThat(cached()).isEmpty();
    }

    @Test
    void anOldJavaAMissingOneAndACopiedLauncherAreNamed() throws Exception {
        fakeJava("-version) echo 'openjdk version \"11.0.24\" 2024-07-16' >&2; exit");

        assertThat(sh("JAVA_HOME=$HOME sluice status").failed(1)).contains("too old", "Java 17");
        assertThat(sh("JAVA_HOME=$HOME/none sluice status").failed(1)).contains("Java 17");
        assertThat(sh("cp \"$(command -v sluice)\" bin && bin/sluice status").failed(1))
                .contains("Link to bin/sluice");
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        Files.writeString(home.resolve("tab.bash"), """
                source "%s/share/bash-completion/completions/sluice"
                COMP_WORDS=(sluice "$@") COMP_CWORD=$# COMP_LINE="sluice $*"
                _complete_sluice
                echo "${COMPREPLY[@]}"
                """.formatted(installed));

        assertThat(sh("bash tab.bash doc; bash tab.bash run --unt").ok().split("\\s+"))
                .containsExactly("doctor", "--until-idle");
    }

    @Test
    void theManualIsWholeAndLibrariesKeepTheirOwnNotices() throws Exception {
        List<Path> pages;
        try (Stream<Path> files = Files.walk(installed)) {
            pages = files.filter(file -> file.toString().endsWith(".md"))
                    .filter(file -> !file.startsWith(installed.resolve("third-party")))
                    .toList();
        }
        assertThat(pages).contains(installed.resolve("README.md"), installed.resolve("docs/commands.md"));
        for (Path page : pages) {
            LINK.matcher(Files.readString(page).replaceAll("(?s)```.*?```|`[^`\n]*`", ""))
                    .results()
                    .forEach(link -> assertThat(page.resolveSibling(link.group(1)))
                            .as("linked from %s", page)
                            .exists());
        }

        Path notices = installed.resolve("third-party");
        assertThat(notices.resolve("libraries.txt"))
                .content()
                .contains("logback-classic", "temporal-sdk")
                .doesNotContain("junit", "dev.sluice");
        assertThat(notices.resolve("com.fasterxml.jackson.core/jackson-core/META-INF/NOTICE"))
                .isNotEmptyFile();
        assertThat(notices.resolve("org.slf4j/slf4j-api/META-INF/LICENSE.txt")).isNotEmptyFile();
    }

    @Test
    void theChecksumIsInTheFormThatSha256sumChecks() throws Exception {
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(ARCHIVE));

        assertThat(Path.of(ARCHIVE + ".sha256"))
                .hasContent(HexFormat.of().formatHex(digest) + " *" + ARCHIVE.getFileName());
    }

    /** Puts a Java in the home folder that differs from the real one by these branches of a {@code case}. */
    private void fakeJava(String branches) throws IOException {
        script(
                Files.createDirectory(home.resolve("bin")).resolve("java"),
                "case \"$*\" in %s ;; esac\nexec '%s/a jre/bin/java' \"$@\"".formatted(branches, machine));
    }

    private static void script(Path file, String text) throws IOException {
        assertThat(Files.writeString(file, "#!/bin/sh\n" + text + "\n").toFile().setExecutable(true))
                .isTrue();
    }

    private List<Path> cached() throws IOException {
        try (Stream<Path> files = Files.list(home.resolve(".cache/sluice"))) {
            return files.sorted().toList();
        }
    }

    /** With their times, since permissions wouldn't stop root from writing. */
    private static List<String> installedFiles() throws IOException {
        try (Stream<Path> files = Files.walk(installed)) {
            return files.map(file -> file + " " + file.toFile().lastModified()).toList();
        }
    }

    private Outcome sh(String command) throws IOException, InterruptedException {
        return start(command).finish();
    }

    private Running start(String command) throws IOException {
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", command).directory(home.toFile());
        shell.environment().clear();
        shell.environment().put("HOME", home.toString());
        shell.environment().put("PATH", "%1$s/bin:%1$s/a jre/bin:%2$s".formatted(machine, System.getenv("PATH")));
        return processes.start(shell);
    }
}
