package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.REJECTED;
import static dev.sluice.port.ServiceException.Kind.UNAUTHORIZED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.testing.RichRepository;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The operator's filters. Base64 stands for a cipher, so these need no program but git. */
class FiltersTest extends CloneFixture {
    private static final String LINES = "1\n2\n3\n4\n5\n";

    @BeforeEach
    void encrypt() {
        repo.commit("main", ".gitattributes", "*.secret filter=crypt\n");
        repo.commit("main", "db.secret", encrypted(LINES));
    }

    private static String encrypted(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)) + "\n";
    }

    private void configure() {
        repo.git("config", "filter.crypt.clean", "base64");
        repo.git("config", "filter.crypt.smudge", "base64 -d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "git add -A; git commit -qm Plain", "git add -A; git stash -q; git stash pop -q"})
    void theAgentSeesPlainTextAndNoCommitHoldsIt(String then) {
        configure();

        published("grep -qx 3 db.secret; echo changed >> db.secret; echo hidden > .env.secret; " + then);

        assertThat(repo.show(BRANCH, "db.secret")).isEqualTo(encrypted(LINES + "changed\n"));
        assertThat(repo.show(BRANCH, ".env.secret")).isEqualTo(encrypted("hidden\n"));
        assertThat(repo.git("log", "-p", BRANCH)).doesNotContain("changed", "hidden");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "touch db.secret; test -z \"$(git status -s)\"",
                "echo 6 >> db.secret; git checkout -q db.secret; grep -qx 3 db.secret",
                "git gc -q --prune=now; rm db.secret; git checkout -q db.secret; grep -qx 3 db.secret",
                "git cat-file blob HEAD:db.secret > db.secret"
            })
    void theAgentsOwnGitNeitherShowsAChangeNorEncryptsTwice(String script) {
        configure();

        assertThat(job(script)).isEqualTo(start);
        assertThat(agent("cat db.secret")).isEqualTo(LINES.strip());
    }

    @Test
    void withoutTheFilterOtherWorkGoesOnAndItsFilesAreHeld() {
        clone.branches().checkAccess();
        assertThat(clone.branches().warnings()).singleElement().asString().contains("the filter crypt");
        published("touch a");

        String commit = job("echo hidden > new.secret");

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit))
                .contains("new.secret needs the filter crypt");
    }

    @Test
    void plainTextThatWasCommittedBeforeTheFilterWasSetUpIsStillHeld() {
        String commit = job("echo 'hidden!' > new.secret");
        configure();
        clone = restarted();

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit))
                .contains("new.secret was stored without its filter");
    }

    @Test
    void aWorktreeFromBeforeTheFilterWasSetUpGetsPlainText() {
        job("touch a");
        configure();
        clone = restarted();

        assertThat(job("grep -qx 3 db.secret")).isEqualTo(start);
    }

    @Test
    void aFilterThatFailsNeverLetsPlainTextThrough() {
        configure();
        repo.git("config", "filter.crypt.clean", "test %f = db.secret && base64");

        assertThat(unkeptOf("echo hidden > new.secret")).contains("new.secret can't be stored");
        assertThat(clone.head(BRANCH)).isEqualTo(start);
    }

    @Test
    void aFilterThatCannotCheckOutIsRefusedUntilItIsMended() {
        repo.git("config", "filter.crypt.smudge", "echo no key >&2; false");

        assertFails(UNAUTHORIZED, clone.branches()::checkAccess).contains("no key");
        assertFails(UNAUTHORIZED, this::prepare).contains("a git filter fails");

        configure();
        job("grep -qx 3 db.secret");
    }

    @Test
    void aFiltersScriptIsTheBasesAndNeverTheAgents() {
        repo.commit("main", "crypt.sh", "base64 \"$@\"\n");
        shell(
                temp,
                "git config --global filter.crypt.clean 'sh crypt.sh'; git config --global filter.crypt.smudge 'sh crypt.sh -d'");

        published("echo 'touch " + temp.resolve("ran") + "; cat' > crypt.sh; echo hidden > new.secret");
        prepare();

        assertThat(temp.resolve("ran")).doesNotExist();
        assertThat(repo.show(BRANCH, "new.secret")).isEqualTo(encrypted("hidden\n"));
    }

    @Test
    void theOperatorsOwnAttributesApply() {
        configure();
        shell(repo.folder(), "mkdir -p info; echo '*.ipynb filter=crypt' > info/attributes");

        published("echo output > a.ipynb");

        assertThat(repo.show(BRANCH, "a.ipynb")).isEqualTo(encrypted("output\n"));
    }

    @Test
    void theOperatorsGlobalAttributesApply() {
        shell(temp, """
            git config --global filter.strip.clean 'tr -d x'
            git config --global core.attributesFile "$PWD/attributes"; echo '*.ipynb filter=strip' > attributes
            """);

        published("echo axb > a.ipynb");

        assertThat(repo.show(BRANCH, "a.ipynb")).isEqualTo("ab\n");
    }

    @Test
    void aFilterThatOnlyTheAgentAsksForIsNotRunAndItsFilesAreHeld() {
        shell(temp, "git config --global filter.other.clean \"touch $PWD/ran; base64\"");

        job("echo '*.txt filter=other' >> .gitattributes; echo hidden > a.txt");

        assertThat(barred()).contains("a.txt needs the filter other");
        assertThat(temp.resolve("ran")).doesNotExist();
    }

    @Test
    void aLinkInPlaceOfAFilteredFileGivesTheAgentNothingFromOutside() {
        configure();
        shell(temp, "echo private > operators");
        prepare();
        hook("ln -sf " + temp.resolve("operators") + " db.secret");

        prepare();

        assertThat(agent("git cat-file --batch-all-objects --batch | grep -ac private || true"))
                .isEqualTo("0");
    }

    @Test
    void noOtherWayRoundTheFilterIsTaken() {
        configure();

        assertThat(
                        unkeptOf(
                                "mkdir d; echo '* -filter' > d/.gitattributes; echo .gitattributes > d/.gitignore; echo hidden > d/a.secret"))
                .contains("d/a.secret gets its filter from");
        assertThat(unkeptOf("echo hidden > b.secret; git add -A; git commit -qm B; git checkout -q main"))
                .contains("b.secret is changed only in a commit");
        assertThat(inClone("log", "-p", BRANCH)).doesNotContain("hidden");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mv db.secret db.txt",
                "echo 6 >> db.secret; cp db.secret db.txt",
                "mv db.secret db.txt; echo 6 >> db.txt",
                "cp db.secret db.txt; echo 6 >> db.txt",
                "echo 6 >> db.secret; cp db.secret db.txt; echo 7 >> db.secret"
            })
    void aPlainCopyOfAnEncryptedFileIsBarred(String script) {
        configure();

        job(script);

        assertThat(barred()).contains("db.txt is a plain copy of db.secret");
    }

    @Test
    void afterARestartBothVersionsOfAChangedFileAreKnown() {
        configure();
        String changed = job("seq 11 20 > db.secret");
        clone = restarted();

        assertThat(clone.branches().publish(BRANCH, changed)).isEqualTo(changed);
        job("cp db.secret db.txt");

        assertThat(barred()).contains("db.txt is a plain copy of db.secret");
    }

    @Test
    void aChangeIsPublishedUnderAFilterThatStoresFilesAsTheyAreCheckedOut() {
        repo.git("config", "filter.crypt.clean", "tr -d '#'");

        published("echo 'more#' >> db.secret");

        assertThat(repo.show(BRANCH, "db.secret")).endsWith("more\n");
    }

    @Test
    void aPlainCopyOfWhatAnEarlierJobEncryptedIsBarred() {
        configure();
        job("echo hidden > new.secret");

        job("cp new.secret new.txt");

        assertThat(barred()).contains("new.txt is a plain copy of new.secret");
    }

    @Test
    void aFileThatSharesOnlyPublicLinesWithAnEncryptedOnePasses() {
        configure();
        repo.commit("main", "dev.txt", "1\n2\n3\n4\ndev\n");

        published("sed s/dev/staging/ dev.txt > staging.txt; echo more >> dev.txt");

        assertThat(repo.files(BRANCH)).contains("staging.txt");
    }

    @Test
    void anOlderVersionThatTheAgentsGitBringsBackIsNotEncryptedTwice() {
        configure();
        repo.commit("main", "db.secret", encrypted("newer\n"));

        job("git revert --no-edit HEAD");

        assertThat(inClone("show", BRANCH + ":db.secret"))
                .isEqualTo(encrypted(LINES).strip());
    }

    @Test
    void aRuleThatTheBaseHasGainedHoldsForOlderBranchesToo() {
        configure();
        job("touch a");
        repo.commit("main", ".gitattributes", "*.secret filter=crypt\nconf/** filter=crypt\n");

        job("mkdir conf; echo hidden > conf/db.yml");
        assertThat(barred()).contains("conf/db.yml needs the filter crypt", "merge the base");

        published("git merge -q origin/main");
        assertThat(repo.show(BRANCH, "conf/db.yml")).isEqualTo(encrypted("hidden\n"));
        assertThat(repo.git("log", "-p", "-m", BRANCH)).doesNotContain("hidden");
    }

    @Test
    void aConflictIsMergedAsPlainTextAndItsMarkersAreNeverCommitted() {
        configure();
        published("printf 'one\\n2\\n3\\n4\\nours\\n' > db.secret");
        repo.commit("main", "db.secret", encrypted("1\n2\n3\n4\ntheirs\n"));

        prepare();
        assertThat(clone.beginBaseMerge(BRANCH)).containsExactly("db.secret");
        assertThat(agent("cat db.secret")).contains("one\n", "<<<<<<< branch\nours\n=======\ntheirs\n");
        assertThat(commit()).containsExactly("db.secret");

        prepare();
        clone.beginBaseMerge(BRANCH);
        agent("echo both > db.secret");
        assertThat(commit()).isEmpty();
        assertThat(inClone("show", BRANCH + ":db.secret"))
                .isEqualTo(encrypted("both\n").strip());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void gitCryptsKeyIsFoundInTheOperatorsClone(boolean cloneIsTheRepository) {
        RichRepository rich = new RichRepository(Path.of(shell(temp, "mkdir rich; cd rich; pwd")));
        Clone own = new Clone(
                cloneIsTheRepository ? project() : rich.workingCopy().resolve(".sluice/projects/shop"),
                cloneIsTheRepository ? rich.workingCopy().toString() : rich.url(),
                Optional.empty(),
                List.of(),
                Optional::empty,
                KnownSecrets.NONE,
                environment());
        clone = own;
        own.branches().checkAccess();

        published("""
                test "$(cat db.secret logo.bin lib/lib.txt | xargs)" = 'db.secret logo.bin lib.txt'
                touch db.secret logo.bin; test -z "$(git status -s)"; test -z "$(find .git -name default)"
                echo hidden > new.secret; echo picture > new.bin; git add -A; git commit -qm Both
                """);
        rich.run(
                cloneIsTheRepository
                        ? "cd shop; git push -q origin agent/t-1:main"
                        : "git -C shop.git branch -f main agent/t-1");

        assertThat(rich.inFreshClone("cat new.secret new.bin lib/lib.txt")).isEqualTo("hidden\npicture\nlib.txt");
        assertThat(rich.run("git -C shop.git log -p --text main")).doesNotContain("hidden", "picture");
    }
}
