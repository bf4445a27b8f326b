package dev.sluice.runner.internal.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a change counts for, and what its patch shows, whatever it holds and however it got onto the branch. */
class ChangeSizeTest extends CloneFixture {
    private static final String CODE = "seq -f 'call(%g)' 500";
    private static final String PUSH = "; git add -A; git commit -qm Files; git push -q origin HEAD";

    @BeforeEach
    void identify() {
        shell(temp, "git config --global user.name A; git config --global user.email a@b");
    }

    private int lines() {
        return clone.branches().measure(BRANCH, clone.head(BRANCH)).lines();
    }

    /** A script that prints bytes as an image or an archive has them. */
    private String noise(int size) throws IOException {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        bytes[8] = 0;
        return "cat " + Files.write(temp.resolve("noise" + size), bytes);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(printf '#\\000\\n'; " + CODE + ") > a",
                CODE + " | sed 's/$/\\x00\\x00\\x00\\x00/' > a",
                CODE + " | iconv -t UTF-16 > a",
                CODE + " | iconv -t UTF-16BE > a",
                CODE + " | iconv -t UTF-32 > a",
                "(printf '\\377\\376\\000\\n'; " + CODE + ") > a",
                CODE + " | tr '\\n' '\\r' > a",
                "echo '* -diff' > .gitattributes; " + CODE + " > a",
                "git config --global core.bigFileThreshold 100; " + CODE + " > a",
                "echo '* binary' > ../all; git config --global core.attributesFile \"$PWD/../all\"; " + CODE + " > a"
            })
    void textThatGitTakesForBinaryIsCountedAndShown(String script) {
        job(script);

        assertThat(lines()).isBetween(500, 505);
        assertThat(diff()).contains("call(1)", "call(500)").doesNotContain("\0");
    }

    @Test
    void anEditOfSuchTextCountsAsAnEdit() {
        inFreshClone("main", "echo '* -diff' > .gitattributes; " + CODE + " | iconv -t UTF-16 > a" + PUSH);

        job(CODE + " | sed 's/(250)/(é)/' | iconv -f UTF-8 -t UTF-16 > a");

        assertThat(lines()).isBetween(2, 4);
        assertThat(diff()).contains("-call(250)", "+call(é)").doesNotContain("call(100)");
    }

    @Test
    void binaryDataCountsByItsSizeAndIsNamedButNotShown() throws IOException {
        job(noise(5_000) + " > icon.png");
        assertThat(lines()).isBetween(5, 10);
        assertThat(diff()).contains("icon.png", "bytes of binary data").hasSizeLessThan(600);

        job(noise(2_000_000) + " > icon.png");
        assertThat(lines()).isBetween(2_000, 2_200);
    }

    @Test
    void codeAmongBinaryDataIsShown() throws IOException {
        job("(" + noise(50_000) + "; echo; " + CODE + ") > install.sh");

        assertThat(lines()).isGreaterThan(550);
        assertThat(diff()).contains("+call(1)\n", "+call(500)\n");
    }

    @Test
    void aLongLineCountsAsMany() {
        job("seq 20000 | tr '\\n' ';' > min.js");

        assertThat(lines()).isGreaterThan(500);
    }

    @Test
    void aMoveCountsNothingACopyInFullAndAnyOtherChangeAtLeastOneLine() throws IOException {
        inFreshClone("main", CODE + " > a; " + noise(50_000) + " > b" + PUSH);

        job("mv a moved; mv b moved.png; chmod +x README.md; touch empty");
        assertThat(lines()).isEqualTo(2);

        job("cp moved copy");
        assertThat(lines()).isEqualTo(502);
    }

    @Test
    void lfsContentCountsAndIsShown() {
        Programs.require("git-lfs");
        shell(temp, "git lfs install --skip-repo");
        inFreshClone("main", "git lfs track '*.js'" + PUSH);

        job(CODE + " > a.js");

        assertThat(lines()).isBetween(500, 505);
        assertThat(diff()).contains("+call(500)");
    }

    @Test
    void lfsContentThatWasNeverFetchedCountsByItsSize() {
        String head = repo.commit(
                BRANCH,
                "a.bin",
                "version https://git-lfs.github.com/spec/v1\noid sha256:" + "a".repeat(64) + "\nsize 900000\n");

        assertThat(clone.branches().measure(BRANCH, head).lines()).isBetween(900, 905);
    }

    @Test
    void anEncryptedFileCountsByItsPlainTextWhichNoPatchShows() {
        repo.commit("main", ".gitattributes", "*.secret filter=crypt\n");
        repo.git("config", "filter.crypt.clean", "gzip -n");
        repo.git("config", "filter.crypt.smudge", "gzip -d");

        job(CODE + " > a.secret");

        assertThat(lines()).isBetween(500, 505);
        assertThat(diff()).contains("a.secret").doesNotContain("call(");
    }

    @Test
    void aSubmodulesPointerIsShownThoughItIsIgnored() {
        String pin = "git update-index --add --cacheinfo 160000,%s,lib; git commit -qm Pin; git push -q origin HEAD";
        repo.commit(
                "main", ".gitmodules", "[submodule \"lib\"]\npath = lib\nurl = ../lib\nignore = all\nupdate = none\n");
        repo.git("branch", BRANCH, "main");
        inFreshClone(BRANCH, pin.formatted("1".repeat(40)));
        prepare();

        assertThat(lines()).isEqualTo(1);
        assertThat(diff()).contains("+Subproject commit " + "1".repeat(40));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-b other", "--orphan other"})
    void whatAPersonMergedInCounts(String other) {
        published("echo 1 > a");
        inFreshClone(
                "main",
                "git checkout -q " + other + "; " + CODE + " > b" + PUSH + "; git checkout -q " + BRANCH
                        + "; git merge -q --no-edit --allow-unrelated-histories other; git push -q");
        prepare();

        assertThat(lines()).isEqualTo(501);
        assertThat(diff()).contains("+call(500)");
    }

    /** The branch deletes what one fork point added, which the diff from the other doesn't show. */
    @ParameterizedTest
    @ValueSource(strings = {"x", "y"})
    void aCrissCrossCountsAndShowsWhatItsMergeWouldChange(String deleted) {
        inFreshClone(
                "main",
                "git checkout -qb x main; " + CODE + " > x" + PUSH + "; git checkout -qb y main; seq 500 > y" + PUSH
                        + "; git checkout -q -B main x; git merge -q --no-edit y; git push -q origin main"
                        + "; git checkout -qb " + BRANCH + " y; git merge -q --no-edit x; rm " + deleted + PUSH);
        prepare();

        assertThat(lines()).isEqualTo(500);
        assertThat(diff()).contains("--- a/" + deleted).doesNotContain("new file");
    }

    @Test
    void aBranchThatSharesNoHistoryIsNeverUpToDate() {
        inFreshClone("main", "git checkout -q --orphan " + BRANCH + "; " + CODE + " > a" + PUSH);
        prepare();

        assertThat(lines()).isEqualTo(500);
        assertThat(clone.branches().forkPoint(BRANCH, start, clone.branches().fetchBase()))
                .isNotEqualTo(repo.head("main"));
    }

    @Test
    void replacementsAndGraftsHideNothing() {
        String commit = job(CODE + " > a");
        inClone("replace", commit, start);
        shell(project(), "echo " + start + " " + commit + " > clone.git/info/grafts");

        assertThat(clone.branches().forkPoint(BRANCH, commit, start)).isEqualTo(start);
        assertThat(lines()).isEqualTo(500);
        assertThat(diff()).contains("+call(500)");
    }

    @Test
    void anEditThatTheBasesRenameCarriesToAProtectedPathIsFound() {
        inFreshClone("main", CODE + " > a" + PUSH);
        String commit = job("echo more >> a");
        inFreshClone("main", "mv a sluice.yaml" + PUSH);

        assertThat(clone.branches().measure(BRANCH, commit).protectedPaths()).containsExactly("sluice.yaml");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo '* merge=union' > .gitattributes",
                "git config --global merge.default union",
                "git config --global merge.own.driver 'echo other > %A'; echo '* merge=own' > ../all;"
                        + " git config --global core.attributesFile \"$PWD/../all\""
            })
    void noMergeDriverMakesAConflictPassForACleanMerge(String script) {
        String commit = published("echo ours > README.md; " + script);
        repo.commit("main", "README.md", "theirs\n");

        assertThat(clone.branches().mergeBase(BRANCH, commit).conflicts()).containsExactly("README.md");
    }

    @Test
    void aCleanMergeMovesNoneOfTheBranchsNewFiles() {
        shell(temp, "git config --global merge.directoryRenames true");
        repo.commit("main", "old/a", "1\n");
        String commit = published("echo 2 > old/b");
        inFreshClone("main", "mv old new" + PUSH);

        assertThat(clone.branches().mergeBase(BRANCH, commit).merged()).isFalse();
    }
}
