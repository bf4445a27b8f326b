package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Confiners;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An unprivileged user's sandbox, where files are linked elsewhere, replaced or made read-only. */
class UntidyHomeIT {
    @TempDir
    Path folder;

    private Tenant tenant;
    private Path found;

    @BeforeEach
    void makeTenant() throws IOException {
        Confiners.require();
        tenant = new Tenant(folder);
        found = Files.createDirectory(tenant.home.resolve("found"));
    }

    @Test
    void aJobThatMakesItsFoldersReadOnlyIsCollectedAndSpoilsNoLaterOne() throws Exception {
        agent(
                "mkdir ~/.m2/repository/$SLUICE_TICKET || exit",
                "chmod -R a-w ~/.m2; chmod a-w /tmp ${SLUICE_ANSWER%/*}",
                "");
        tenant.sluice("add", "More work").ok();

        assertThat(tenant.sluice("run", "--until-idle").ok().lines())
                .filteredOn(line -> line.contains("waits for a person to merge it"))
                .hasSize(2);
    }

    @Test
    void aToolsFolderThatIsLinkedToAnotherDiskStillTakesItsCache() throws Exception {
        Path tool = tenant.write(
                "../disk/cargo/bin/cargo", "#!/bin/sh\ntouch ~/.cargo/.package-cache ~/.cargo/registry/crate\n");
        tenant.write("../disk/cargo/credentials.toml", "made-up");
        Files.createSymbolicLink(
                tenant.home.resolve(".cargo"), tool.normalize().getParent().getParent());
        tenant.environment.put("PATH", tenant.home + "/.cargo/bin:" + System.getenv("PATH"));
        agent("cargo && ! cat ~/.cargo/credentials.toml || exit", ":", "");

        assertThat(tenant.sluice("run", "--until-idle").ok()).contains("waits for a person to merge it");
    }

    @Test
    void aHiddenFileStaysHiddenWhenItIsReplacedDuringAJob() throws Exception {
        Path login = tenant.write(".codex/auth.json", "made-up-old");
        tenant.write(".codex/notes", "shown");
        agent("""
                touch ~/found/held; until [ -e ~/found/released ]; do sleep 0.05; done
                cat ~/.codex/* >>~/found/read""", ":", ", read: [~/.codex]");
        CompletableFuture<Void> refresh = CompletableFuture.runAsync(() -> {
            await().atMost(Shop.PATIENCE).until(() -> Files.exists(found.resolve("held")));
            Disk.write(login.resolveSibling("draft"), "made-up-new");
            Disk.move(login.resolveSibling("draft"), login);
            Disk.write(found.resolve("released"), "");
        });

        tenant.sluice("run", "--until-idle").ok();

        refresh.join();
        assertThat(found.resolve("read")).content().contains("shown").doesNotContain("made-up");
    }

    private void agent(String before, String after, String sandbox) throws IOException, InterruptedException {
        tenant.write("agent.sh", """
                #!/bin/sh
                %s
                if [ "$SLUICE_STAGE" = review ]; then verdict=pass; else verdict=done; echo work >work.txt; fi
                echo "{\\"verdict\\": \\"$verdict\\"}" >"$SLUICE_ANSWER"
                %s
                exit 0
                """.formatted(before, after));
        tenant.configure("""
                agent: {type: command, command: [../agent.sh]}
                workers: {slots: 1}
                sandbox: {write: [~/found]%s}
                """.formatted(sandbox));
        tenant.sluice("add", "Do the work").ok();
    }
}
