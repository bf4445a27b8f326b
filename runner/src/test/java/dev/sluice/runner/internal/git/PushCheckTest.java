package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.workflow.Objection;
import dev.sluice.workflow.Objection.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PushCheckTest extends CloneFixture {
    /** Prints what looks like a private key, and is none. */
    private static final String KEY = "key() { echo \"-----BEGIN $1PRIVATE KEY-----\"; printf 'MadeUp%058d\\n' 1 2;"
            + " echo \"-----END $1PRIVATE KEY-----\"; }; ";

    private static final String LARGE = "head -c 52428801 /dev/zero > dump.sql";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "echo token=$S > a.txt                                      | SECRET_VALUE | a.txt holds the value of $NPM_TOKEN",
                "(head -c 1048570 /dev/zero; echo $S) > a.bin               | SECRET_VALUE | a.bin holds",
                "printf $S > t; iconv -f UTF-8 -t UTF-16 t > a.txt; rm t    | SECRET_VALUE | a.txt holds",
                "ln -s $S link                                              | SECRET_VALUE | link holds",
                "touch $S.txt                                               | SECRET_VALUE | $NPM_TOKEN.txt has in its name",
                "echo $S > .env.example                                     | SECRET_VALUE | .env.example holds",
                "echo A=1 > .env                                            | SECRET_FILE  | .env is a new .env file",
                "mkdir web; echo A=1 > web/.ENV.local                       | SECRET_FILE  | web/.ENV.local is",
                "cp README.md prod.env                                      | SECRET_FILE  | prod.env is",
                "key 'OPENSSH ' > id                                        | SECRET_FILE  | id holds a private key",
                "key > k; awk '{printf \"%s\\\\n\", $0}' k > a.json; rm k | SECRET_FILE  | a.json holds a private key",
                "key 'RSA ' > k; sed 's/^/    /' k >> README.md; rm k       | SECRET_FILE  | README.md holds a private key",
                LARGE + "                                                   | LARGE_FILE   | dump.sql is 51 MB"
            })
    void nothingSecretOrHugeIsPushed(String script, Kind kind, String reason) {
        String commit = job(KEY + "S=" + SECRET + "; " + script);

        assertThat(clone.barred(BRANCH).objections())
                .extracting(Objection::kind)
                .containsExactly(kind);
        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit))
                .contains(reason)
                .doesNotContain(SECRET);
        assertThat(repo.hasBranch(BRANCH)).isFalse();
    }

    @Test
    void ordinaryWorkPasses() {
        inFreshClone(
                "main",
                KEY
                        + "mkdir old; echo A=1 > old/.env; echo B=1 > .env.test; key > old/test.pem; key 'EC ' > a.pem; echo "
                        + SECRET
                        + " > compose.yml; git add -A; git -c user.name=A -c user.email=a@b commit -qm Files; git push -q");

        published(KEY + """
                mv old new; echo C=1 >> .env.test; mv compose.yml c.yml; echo more >> c.yml; mv a.pem b.pem; echo '# A test key' >> b.pem
                echo A= > .env.example; echo A= > sample.env; echo 'export {}' > .env.d.ts; key > server.key.example
                echo 'pem.replace("-----BEGIN PRIVATE KEY-----", "").replace("-----END PRIVATE KEY-----", "")' > Pem.java
                head -c 52428800 /dev/zero > fifty
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo " + SECRET + " > x", "echo A=1 > x.env", "echo 1 > sluice.yaml"})
    void whatTheAgentCommittedAndThenRemovedIsInNoPushedCommit(String script) {
        published(
                script
                        + "; git add -A; git commit -qm Oops; git rm -q $(git diff --name-only HEAD~); git commit -qm Undo; touch a");

        assertThat(repo.git("log", "--format=", "--name-only", "main.." + BRANCH))
                .isEqualTo("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rm .env", "echo .env > .gitignore"})
    void aLaterJobFreesTheBranch(String mend) {
        job("echo A=1 > .env; touch a");

        published(mend);

        assertThat(repo.git("log", "--format=", "--name-only", "main.." + BRANCH)
                        .lines())
                .contains("a")
                .doesNotContain(".env");
    }

    @Test
    void aSecretInAMessageIsReplacedByItsName() {
        published("touch a; git add a; git commit -qm 'Use " + SECRET + "'");

        assertThat(repo.git("log", "-1", "--format=%B", BRANCH)).isEqualTo("Use $NPM_TOKEN");
    }

    @Test
    void aSecretInAMessageThatIsAlreadyCommittedBarsThePush() {
        String commit = inClone("commit-tree", job("touch a") + "^{tree}", "-p", start, "-m", SECRET);
        inClone("update-ref", "refs/heads/" + BRANCH, commit);

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit))
                .contains("has in its message the value of $NPM_TOKEN");
    }

    @Test
    void anApprovalPassesThoseFilesAndNoLaterChangeToThem() {
        clone.branches().approve(BRANCH, job("echo A=1 > .env; echo 1 > sluice.yaml; " + LARGE));

        String commit = published("touch a");
        assertThat(clone.branches().measure(BRANCH, commit).protectedPaths()).isEmpty();

        commit = job("echo 2 > sluice.yaml; echo B=1 > b.env");
        assertThat(barred()).isEqualTo("sluice.yaml is a protected path\nb.env is a new .env file");
        assertThat(clone.branches().measure(BRANCH, commit).protectedPaths()).containsExactly("sluice.yaml");
    }

    @Test
    void noApprovalPassesAKnownSecret() {
        String commit = job("echo " + SECRET + " > .env");

        clone.branches().approve(BRANCH, commit);

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit)).contains("$NPM_TOKEN");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "rm .gitattributes                                      | .gitattributes",
                "echo '*.secret filter=crypt' > .gitattributes          | .gitattributes",
                "echo 'new.secret -filter' >> .gitattributes; touch new.secret | .gitattributes",
                "echo '* !filter' > d/.gitattributes                    | d/.gitattributes",
                "echo '[lfs]' > .lfsconfig                              | .lfsconfig",
                "echo '' > .gitmodules                                  | .gitmodules",
                "sort -r -o .gitattributes .gitattributes; echo '*.sh text eol=lf' >> .gitattributes | "
            })
    void takingAFilterAwayIsAProtectedChange(String script, String path) {
        repo.commit("main", ".gitattributes", "*.secret filter=crypt\r\n*.unused   diff=x filter=crypt\r\n");
        repo.commit("main", "d/a.secret", "1\n");

        String commit = job(script);

        List<String> expected = Stream.ofNullable(path).toList();
        assertThat(clone.barred(BRANCH).protectedPaths()).isEqualTo(expected);
        assertThat(clone.branches().measure(BRANCH, commit).protectedPaths()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({".env", "sluice.yaml"})
    void anApprovalPublishesNoEarlierVersionOfTheFile(String file) {
        job("echo A=unseen > " + file);
        String held = job("echo A= > " + file);

        clone.branches().approve(BRANCH, held);
        clone.branches().publish(BRANCH, held);

        assertThat(repo.git("log", "-p", BRANCH)).contains("+A=").doesNotContain("unseen");
    }

    @Test
    void aSecretThatMovedIsNamedWhereItIsNow() {
        job("echo " + SECRET + " > a.txt");

        job("mv a.txt b.txt");

        assertThat(barred()).isEqualTo("b.txt holds the value of $NPM_TOKEN");
    }

    @Test
    void aSecretInBase64IsFoundAcrossALineBreak() {
        job("printf %045d%s 0 " + SECRET + " | base64 | sed 's/^/  /' > a.yml");

        assertThat(barred()).isEqualTo("a.yml holds the value of $NPM_TOKEN");
    }

    @Test
    void aConflictMarkerThatNoMergeLeftCanBeApproved() {
        String commit = job("echo '<<<<<<< ours' > sample; echo 1 > a");
        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit))
                .contains("sample has a new conflict marker");

        clone.branches().approve(BRANCH, commit);

        published("echo more >> sample");
        assertThat(repo.files(BRANCH)).contains("sample", "a");
    }
}
