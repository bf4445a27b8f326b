package dev.sluice.runner.internal.review;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Change;
import dev.sluice.runner.Diff;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeTest {
    private static final String KEY = "T-1";
    private static final String BRANCH = "agent/t-1";

    private Rig rig;

    @BeforeEach
    void open(@TempDir Path dir) {
        rig = Rig.local(dir);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    private Change change() {
        return rig.sluice().change(Rig.PROJECT, KEY);
    }

    private static List<String> paths(Optional<Diff> diff) {
        return diff.orElseThrow().files().stream().map(Diff.File::path).toList();
    }

    private static Diff.Patch patch(Diff diff, String path) {
        return diff.patch(paths(Optional.of(diff)).indexOf(path));
    }

    @Test
    void everyKindOfFileSaysWhatBecameOfItAndASecondLookNeedsNoGit() throws IOException {
        for (String name : List.of("old.txt", "gone.txt", "run.sh", "cut.txt")) {
            rig.repo.commit("main", name, (name + "\n").repeat(3));
        }
        rig.add("Everything", "Todo");
        rig.answer(KEY, Stage.DEVELOP, job -> {
            Path root = job.worktree();
            Files.move(root.resolve("old.txt"), root.resolve("new \"name\"\t.txt"));
            Files.delete(root.resolve("gone.txt"));
            assertThat(root.resolve("run.sh").toFile().setExecutable(true)).isTrue();
            Files.writeString(root.resolve("cut.txt"), "cut.txt");
            Files.write(root.resolve("logo.png"), new byte[] {0, 1, 2, (byte) 0xFF});
            Files.writeString(root.resolve("latin.txt"), "café\n", ISO_8859_1);
            Files.writeString(root.resolve("wide.txt"), "A wide line\n", UTF_16);
            Files.writeString(root.resolve("huge.txt"), "0123456789\n".repeat(300_000));
            Files.writeString(root.resolve("empty"), "");
            Files.writeString(
                    root.resolve("film.mp4"),
                    "version https://git-lfs.github.com/spec/v1\noid sha256:" + "a".repeat(64) + "\nsize 3145728\n");
            Files.createSymbolicLink(root.resolve("link"), Path.of("README.md"));
            return Answer.of(Verdict.DONE);
        });

        Diff diff = change().diff().orElseThrow();

        assertThat(diff.files())
                .contains(
                        new Diff.File("new \"name\"\t.txt", Optional.of("old.txt"), Diff.Kind.RENAMED, 0, 0),
                        new Diff.File("gone.txt", Optional.empty(), Diff.Kind.DELETED, 0, 3),
                        new Diff.File("cut.txt", Optional.empty(), Diff.Kind.MODIFIED, 1, 3),
                        new Diff.File("huge.txt", Optional.empty(), Diff.Kind.ADDED, 300_000, 0));
        assertThat(patch(diff, "run.sh").notes()).anyMatch(note -> note.contains("now an executable file"));
        assertThat(patch(diff, "cut.txt").notes()).containsExactly("No newline at the end of the file.");
        assertThat(patch(diff, "logo.png")).isEqualTo(new Diff.Patch("", List.of("Binary, 4 bytes.")));
        assertThat(patch(diff, "latin.txt").text()).contains("+café\n");
        assertThat(patch(diff, "wide.txt").text()).contains("A wide line\n");
        assertThat(patch(diff, "huge.txt").notes()).anyMatch(note -> note.contains("too large to show"));
        assertThat(patch(diff, "empty").notes()).containsExactly("The file is empty.");
        assertThat(patch(diff, "film.mp4").notes()).anyMatch(note -> note.contains("Git LFS, 3.0 MB"));
        assertThat(patch(diff, "link").notes()).contains("This is a symbolic link.");

        Path objects = rig.state.resolve("projects/shop/clone.git/objects");
        Path aside = Files.move(objects, objects.resolveSibling("aside"));
        assertThat(patch(change().diff().orElseThrow(), "latin.txt").text()).contains("+café\n");
        Files.move(aside, objects);
    }

    @Test
    void theDiffIsOfThePullRequestsHeadAndTheSwitchLeavesOutAMergedBase() {
        rig.add("Basket", "Todo");
        rig.answer(KEY, Stage.DEVELOP, Puppet.writes("a.txt", "a\n"));
        rig.answer(KEY, Stage.REVIEW, Puppet.says(Verdict.PASS));
        String first = rig.pr(KEY).head();
        assertThat(change().lastReviewed()).isEmpty();

        rig.repo.commit("main", "others.txt", "theirs\n");
        rig.sluice().revise(Rig.PROJECT, KEY, "Add b");
        rig.settle();
        rig.answer(KEY, Stage.DEVELOP, Puppet.writes("b.txt", "b\n"));

        assertThat(change().head()).contains(first);
        assertThat(change().unpushed()).isPresent();
        assertThat(paths(change().diff())).containsExactly("a.txt");

        rig.answer(KEY, Stage.REVIEW, Puppet.says(Verdict.PASS));
        String tree = rig.repo.git("merge-tree", "--write-tree", BRANCH, "main");
        String merge = rig.repo.git("commit-tree", tree, "-p", BRANCH, "-p", "main", "-m", "Catch up");
        rig.repo.git("update-ref", "refs/heads/" + BRANCH, merge);
        rig.repo.commit(BRANCH, "c.txt", "c\n");
        rig.pass(Duration.ofMinutes(1));

        assertThat(change().head()).contains(rig.repo.head(BRANCH));
        assertThat(change().unpushed()).isEmpty();
        assertThat(paths(change().diff())).containsExactly("a.txt", "b.txt", "c.txt");
        assertThat(paths(change().diffSinceReview())).containsExactly("c.txt");
        assertThat(change().diffSinceReview().orElseThrow().commits())
                .extracting(Diff.Commit::message)
                .containsExactly("Write c.txt", "Catch up");

        // A person's fast-forward leaves the base holding the head.
        rig.repo.git("update-ref", "refs/heads/main", BRANCH);
        rig.pass(Duration.ofMinutes(1));

        assertThat(rig.pr(KEY).mergeCommit()).isPresent();
        assertThat(paths(change().diff())).contains("a.txt", "b.txt", "c.txt");
        assertThat(change().summaries()).extracting(Change.Summary::text).containsExactly("Wrote a.txt", "Wrote b.txt");
    }
}
