package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the launcher with a Maven that only delivers the real jar, and a Java that can't archive classes. */
class LauncherIT {
    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    @Test
    void buildsOnceAfterAKilledBuildThenRunsFromTheCallersFolderUntilASourceChanges() throws Exception {
        Path checkout = folder.resolve("the checkout");
        Path source = Files.createFile(
                Files.createDirectories(checkout.resolve("runner/src/main")).resolve("Any.java"));
        Files.createFile(checkout.resolve("pom.xml"));
        Files.createFile(checkout.resolve("runner/pom.xml"));
        Files.copy(Processes.LAUNCHER, checkout.resolve("sluice"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.copy(
                Path.of("src/release/lib/launch.sh"),
                Files.createDirectories(checkout.resolve("runner/src/release/lib"))
                        .resolve("launch.sh"));
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("bin")).resolve("sluice"), Path.of("../the checkout/sluice"));
        Shop shop = new Shop(folder);
        shop.configure();
        Path archivings = folder.resolve("archivings");
        script("java", """
                case "$*" in *DumpLoadedClassList*) echo tried >>'%s'; exit 1 ;; esac
                exec '%s/bin/java' "$@"
                """.formatted(archivings, System.getProperty("java.home")));

        script("mvn", "echo half >runner/target/sluice.jar; kill -9 $(readlink runner/target/launcher.lock)");
        launch(shop, "sluice cards");
        script("mvn", "echo build output; cp '" + Processes.JAR + "' runner/target/sluice.jar");
        Outcome first = launch(shop, "sluice add \"$(printf 'Caf\\303\\251')\"");
        script("mvn", "echo broken; exit 1");
        Outcome second = launch(shop, "sluice cards --json");
        Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
        Outcome third = launch(shop, "sluice cards");

        assertThat(first.ok()).isEqualTo("T-1\n");
        assertThat(first.err()).contains("build output");
        assertThat(second.json().findValuesAsText("title")).containsExactly("Café");
        assertThat(second.err()).isEmpty();
        assertThat(archivings).hasContent("tried");
        assertThat(third.failed(1)).contains("broken", "the build failed");

        script("mvn", "cp '" + Processes.JAR + "' runner/target/sluice.jar");
        // A lock from before a reboot may name a process that is alive.
        Outcome afterReboot = launch(
                shop,
                "lock=$(dirname \"$(readlink -f \"$(command -v sluice)\")\")/runner/target/launcher.lock;"
                        + " ln -s $$ \"$lock\"; touch -h -t 202001010000 \"$lock\"; sluice cards; exit $?");
        assertThat(afterReboot.ok()).contains("T-1");
    }

    private void script(String name, String text) throws IOException {
        assertThat(Files.writeString(folder.resolve("bin").resolve(name), "#!/bin/sh\n" + text + "\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
    }

    private Outcome launch(Shop shop, String command) throws IOException, InterruptedException {
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", command)
                .directory(shop.repository.folder().toFile());
        shell.environment().put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
        shell.environment().put("JAVA_HOME", folder.toString());
        shell.environment().put("LC_ALL", "C");
        return processes.start(shell).finish();
    }
}
