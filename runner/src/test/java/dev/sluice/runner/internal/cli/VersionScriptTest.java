package dev.sluice.runner.internal.cli;

import static dev.sluice.testing.TestRepository.gitIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script by which the build finds its commit. */
class VersionScriptTest {
    @TempDir
    Path folder;

    private Path checkout;

    @BeforeEach
    void commitASource() throws IOException {
        checkout = Files.createDirectory(folder.resolve("the checkout"));
        gitIn(checkout, "init");
        Files.writeString(checkout.resolve(".gitignore"), "target\n");
        gitIn(checkout, "add", ".");
        commit(checkout);
    }

    @Test
    void aChangedOrNewFileIsMentionedButNotAnIgnoredOne() throws Exception {
        String dirty = "sluice 1.2 (commit " + head(checkout) + ", with uncommitted changes)\n";
        Files.createFile(checkout.resolve("target"));
        assertThat(version(checkout)).isEqualTo("sluice 1.2 (commit " + head(checkout) + ")\n");

        Path added = Files.createFile(checkout.resolve("New.java"));
        assertThat(version(checkout)).isEqualTo(dirty);

        Files.delete(added);
        Files.writeString(checkout.resolve(".gitignore"), "target\nmore\n");
        assertThat(version(checkout)).isEqualTo(dirty);
    }

    @Test
    void aWorktreeGivesItsOwnCommit() throws Exception {
        Path worktree = folder.resolve("worktree");
        gitIn(checkout, "worktree", "add", worktree.toString());
        commit(worktree);

        assertThat(version(worktree))
                .isEqualTo("sluice 1.2 (commit " + head(worktree) + ")\n")
                .doesNotContain(head(checkout));
    }

    @Test
    void sourcesWithoutGitHaveNoCommitEvenInsideAnotherRepository() throws Exception {
        assertThat(version(Files.createDirectory(checkout.resolve("unpacked"))))
                .isEqualTo("sluice 1.2 (commit unknown)\n");
    }

    private static void commit(Path tree) {
        gitIn(tree, "commit", "--allow-empty", "-m", "A");
    }

    private static String head(Path tree) {
        return gitIn(tree, "rev-parse", "HEAD").substring(0, 12);
    }

    private static String version(Path tree) throws IOException, InterruptedException {
        Process script = new ProcessBuilder("sh", "src/release/version.sh", tree.toString(), "1.2")
                .redirectErrorStream(true)
                .start();
        String line = new String(script.getInputStream().readAllBytes(), UTF_8);
        assertThat(script.waitFor()).as(line).isZero();
        return line;
    }
}
