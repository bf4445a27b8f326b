package dev.sluice.runner.internal.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.Diff;
import dev.sluice.runner.internal.disk.Locks;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffsTest {
    private static final String BRANCH = "agent/t-1";
    private static final String KEY = "first-line-of-a-key\nsecond-line-of-a-key";

    @TempDir
    Path dir;

    private Clone clone(TestRepository repo, Map<String, String> environment) {
        var secrets = new KnownSecrets(() -> List.of(new KnownSecrets.Secret("$KEY", KEY)));
        var clone = new Clone(
                dir.resolve("project"), repo.url(), Optional.empty(), List.of(), Optional::empty, secrets, environment);
        clone.repository().fetch(BRANCH);
        return clone;
    }

    private static Optional<Diff> diff(Clone clone, String head, Optional<String> since) {
        return clone.branches().diffs().of(new Diffs.Head(BRANCH, head, true, Optional.empty()), since);
    }

    @Test
    void readingRunsNoFilterTakesNoLockAndHidesASecretOfSeveralLines() throws IOException {
        Path ran = dir.resolve("ran");
        String rules = "* filter=own diff=own text eol=lf\n";
        Path config = Files.writeString(
                dir.resolve("config"), """
                [core]
                autocrlf = true
                attributesFile = %s
                [filter "own"]
                clean = touch %2$s
                smudge = touch %2$s
                [diff "own"]
                textconv = touch %2$s
                command = touch %2$s
                """.formatted(Files.writeString(dir.resolve("attributes"), rules), ran));
        TestRepository repo = TestRepository.bare(dir.resolve("shop.git"));
        repo.commit("main", ".gitattributes", rules);
        String head = repo.commit(BRANCH, "a.txt", "one\r\n" + KEY + "\n");
        Clone clone = clone(repo, Map.of("GIT_CONFIG_GLOBAL", config.toString()));
        Locks locks = new Locks(dir.resolve("project/locks"));

        String patch = locks.holding(
                ".fetch",
                () -> locks.holding(
                        GitNames.file(BRANCH),
                        () -> CompletableFuture.supplyAsync(() -> {
                                    Diff diff =
                                            diff(clone, head, Optional.empty()).orElseThrow();
                                    diff.write(OutputStream.nullOutputStream());
                                    return diff.patch(0).text();
                                })
                                .orTimeout(60, TimeUnit.SECONDS)
                                .join()));

        assertThat(patch).endsWith("\n+one\r\n+$KEY\n");
        assertThat(ran).doesNotExist();
    }

    @Test
    void sinceAReviewShowsHowAConflictWithTheBaseWasResolvedAndASubmodulesCommit() {
        Path work = dir.resolve("shop");
        TestRepository repo = TestRepository.checkedOut(work);
        String reviewed = repo.commit(BRANCH, "README.md", "# Ours\n");
        repo.commit("main", "README.md", "# Theirs\n");
        repo.commit("main", "other.txt", "theirs\n");
        repo.git("read-tree", repo.commit("resolved", "README.md", "# Both\n"));
        repo.git("update-index", "--add", "--cacheinfo", "160000," + reviewed + ",lib");
        String head = repo.git("commit-tree", repo.git("write-tree"), "-p", BRANCH, "-p", "main", "-m", "Merge");
        Clone clone = clone(repo, Map.of());
        assertThat(diff(clone, head, Optional.of(reviewed))).isEmpty();
        repo.git("update-ref", "refs/heads/" + BRANCH, head);
        clone.repository().fetch(BRANCH);

        Diff since = diff(clone, head, Optional.of(reviewed)).orElseThrow();

        assertThat(since.files()).extracting(Diff.File::path).containsExactly("README.md", "lib");
        assertThat(since.patch(0).text()).contains("-# Ours\n", "-# Theirs\n", "+# Both\n");
        assertThat(since.patch(1).notes()).containsExactly("This is a submodule.");
        assertThat(since.patch(1).text()).endsWith("+" + reviewed + "\n");
    }
}
