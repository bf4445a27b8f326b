package dev.sluice.runner.internal.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Programs;
import dev.sluice.testing.RichRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Git in a worktree from which bubblewrap hides all of the test's files but the lent folders. */
class LentFoldersTest extends CloneFixture {
    private RichRepository rich;

    @BeforeEach
    void useRichRepository() throws IOException {
        Programs.require("bwrap");
        Programs.require(
                shell(temp, "bwrap --ro-bind / / true || echo refused").isEmpty(), "bubblewrap can't start here");
        rich = new RichRepository(Files.createDirectory(temp.resolve("rich")));
        rich.run("""
            git init -q --bare deep.git; git clone -q deep.git deep; cd deep
            git lfs track '*.bin'; echo deep.bin > deep.bin; git add -A; git commit -qm Start; git push -q
            cd ../lib; git submodule add -q ../deep.git deep; git commit -qm Deep; git push -q
            cd ../shop; git submodule update -q --remote; git commit -qam Deep; git push -q
            """);
        clone = cloneOf(rich.url(), Optional.empty(), Optional.empty());
    }

    @Override
    Path project() {
        return temp.resolve("rich/shop/.sluice");
    }

    private String confined(Path folder, List<Path> lent, String script) {
        String binds = lent.stream()
                .map(path -> "--ro-bind '%1$s' '%1$s'".formatted(path))
                .collect(Collectors.joining(" "));
        return shell(
                folder,
                "bwrap --ro-bind / / --dev /dev --unshare-net --tmpfs '%s' %s --bind \"$PWD\" \"$PWD\" sh -e <<'END'\n%s\nEND"
                        .formatted(temp, binds, script));
    }

    @Test
    void everydayGitWorksInAWorktree() {
        prepare();

        confined(worktree, clone.lentToJobs(), """
            files='logo.bin db.secret lib/lib.txt lib/deep/deep.bin'
            touch $files; test -z "$(git status -s)"; git log -p; git describe
            git submodule update --init --recursive
            echo 2 >> logo.bin; echo 2 >> db.secret; git diff; git stash; git stash drop
            rm $files; git checkout .; git submodule foreach --recursive git checkout .
            for file in $files; do grep -qx "${file##*/}" $file; done
            git -C lib fetch; git submodule update --remote
            echo new > new.bin; echo hidden > new.secret; git add -A; git commit -m New
            """);

        assertThat(commit()).isEmpty();
        clone.branches().publish(BRANCH, clone.head(BRANCH));
        assertThat(rich.inFreshClone("git checkout -q " + BRANCH + "; cat new.bin new.secret"))
                .isEqualTo("new\nhidden");
    }

    @Test
    void aCheckoutHasItsHistory() {
        Repository repository = clone.repository();
        Path files = repository.checkOut("main", repository.fetch("main").base(), temp.resolve("check"));

        assertThat(confined(files, clone.lentToJobs(), "git status -s; git log --format=%s"))
                .isEqualTo("Deep\nStart");
    }

    @Test
    void onlyContentIsLent() {
        prepare();

        assertThat(clone.lentToJobs())
                .map(folder -> project().relativize(folder).toString().replaceAll("modules/[^/]+", "M"))
                .containsExactly(
                        "clone.git/objects",
                        "clone.git/lfs/objects",
                        "clone.git/M/objects",
                        "clone.git/M/M/objects",
                        "clone.git/M/M/lfs/objects");
    }
}
