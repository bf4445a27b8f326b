package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.REJECTED;
import static dev.sluice.port.ServiceException.Kind.TIMED_OUT;
import static dev.sluice.port.ServiceException.Kind.UNAUTHORIZED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Crashes, neighbours, odd settings and wrong input. */
class ResilienceTest extends CloneFixture {
    @Test
    void locksAndHalfMadeFoldersThatACrashLeftAreMended() {
        published("echo 1 > a");
        shell(project().resolve("clone.git"), """
                touch refs/remotes/origin/main.lock refs/heads/agent/t-1.lock packed-refs.lock config.lock
                touch indexes/agent+t-1/draft-index.lock indexes/agent+t-1/index.lock
                echo torn > indexes/agent+t-1/index; echo '[torn' > config; rm HEAD
                """);
        repo.commit("main", "b", "2\n");
        clone = restarted();

        published("echo 3 > c");

        assertThat(repo.files(BRANCH)).containsExactly("README.md", "a", "c");
    }

    @Test
    void aDeletedCloneIsRebuiltFromWhatWasPushed() {
        String pushed = published("echo 1 > a");
        Disk.delete(project().resolve("clone.git"));

        prepare();

        assertThat(start).isEqualTo(pushed);
    }

    @Test
    void aPersonsGarbageCollectionLosesNothing() {
        String commit = job("echo 1 > a");
        inClone("gc", "--quiet", "--prune=now");

        assertThat(clone.branches().publish(BRANCH, commit)).isEqualTo(commit);
        clone.branches().retire(BRANCH);
        prepare(commit);
        assertThat(start).isEqualTo(repo.head("main"));
    }

    @Test
    void manyBranchesAreWorkedOnAtOnceThroughSeparateInstances() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Callable<String>> tickets = IntStream.of(1, 10, 11, 12, 2, 3)
                .<Callable<String>>mapToObj(n -> () -> {
                    Clone own = restarted();
                    String branch = "agent/t-" + n;
                    Files.writeString(prepare(own, branch, Set.of()).resolve("f" + n), "work\n");
                    own.commitLeftovers(branch, own.head(branch), "Work");
                    repo.commit("main", "base" + n, "moved\n");
                    own.branches().publish(branch, own.head(branch));
                    return repo.git("diff", "--name-only", "main..." + branch);
                })
                .toList();
        List<String> changed = new ArrayList<>();
        for (Future<String> ticket : threads.invokeAll(tickets)) {
            changed.add(ticket.get());
        }
        threads.shutdown();

        assertThat(changed).containsExactly("f1", "f10", "f11", "f12", "f2", "f3");
    }

    @Test
    void noSettingOrHookThatAnAgentWroteIsObeyed() {
        TestRepository other = TestRepository.bare(temp.resolve("other.git"));
        Path ran = temp.resolve("ran");
        prepare();
        agent("""
                echo 1 > a; git add a; git commit -qm One; echo 2 > b; echo '* filter=mine diff=mine' > .gitattributes
                for dir in .git ../../clone.git; do
                  mkdir -p $dir/hooks $dir/info; echo b > $dir/info/exclude
                  for hook in pre-commit pre-push post-checkout post-index-change reference-transaction; do
                    printf '#!/bin/sh\\ntouch %1$s\\n' > $dir/hooks/$hook; chmod +x $dir/hooks/$hook
                  done
                  for name in core.fsmonitor filter.mine.clean filter.mine.smudge diff.mine.command gpg.program; do
                    git config -f $dir/config $name 'touch %1$s'
                  done
                  git config -f $dir/config commit.gpgSign true
                  git config -f $dir/config user.name Intruder
                  git config -f $dir/config remote.origin.pushurl %2$s
                done
                """.formatted(ran, other.url()));
        clone = restarted();

        commit();
        clone.branches().publish(BRANCH, clone.head(BRANCH));
        prepare();

        assertThat(diff()).contains("+2");
        assertThat(ran).doesNotExist();
        assertThat(other.hasBranch(BRANCH)).isFalse();
        assertThat(repo.git("log", "--format=%an <%ae>", "main.." + BRANCH).lines())
                .containsOnly("Sluice <sluice@localhost>");
    }

    @Test
    void anAgentHasNowhereToPushAndCannotMoveAnotherTicketsBranch() {
        prepare(clone, "agent/t-2", Set.of());

        job("test -z \"$(git remote)\"; git commit -q --allow-empty -m One; git branch -f agent/t-2");

        assertThat(clone.head("agent/t-2")).isEqualTo(start);
    }

    @Test
    void theOperatorsIdentityAndSigningAreUsed() throws IOException {
        Path signer = temp.resolve("signer");
        Files.writeString(signer, """
                #!/bin/sh
                cat > /dev/null
                printf '\\n[GNUPG:] SIG_CREATED \\n' >&2
                printf -- '-----BEGIN PGP SIGNATURE-----\\nsigned\\n-----END PGP SIGNATURE-----\\n'
                """);
        assertThat(signer.toFile().setExecutable(true)).isTrue();
        Files.writeString(globalConfig(), """
                [user]
                name = Op\u00e9rateur \\\\ One
                email = global@example.com
                [commit]
                gpgSign
                [gpg "openpgp"]
                program = %s
                """.formatted(signer));
        repo.git("config", "user.email", "shop@example.com");

        published("echo 1 > a");

        assertThat(repo.git("cat-file", "commit", BRANCH))
                .contains("author Op\u00e9rateur \\ One <shop@example.com>", "gpgsig ");
    }

    @Test
    void theOperatorsTasteInOutputChangesNothing() throws IOException {
        Files.writeString(globalConfig(), """
                [color]
                ui = always
                [diff]
                noprefix = true
                renames = copies
                external = false
                [log]
                decorate = full
                follow = true
                diffMerges = off
                [format]
                pretty = fuller
                [grep]
                lineNumber = true
                patternType = fixed
                [core]
                abbrev = 5
                autocrlf = true
                safecrlf = true
                splitIndex = true
                [merge]
                conflictStyle = diff3
                [fetch]
                pruneTags = true
                [push]
                default = nothing
                [safe]
                bareRepository = explicit
                """);

        published("git config core.safecrlf false; echo 1 > a; git add a; git commit -qm One; echo 2 > b");
        assertThat(subjects()).containsExactly("One", "Do the work");
        assertThat(diff()).contains("+++ b/a").doesNotContain("\u001b");

        repo.commit("main", "d", "1\n");
        prepare();
        clone.beginBaseMerge(BRANCH);
        agent("echo '<<<<<<< ours' > c");
        assertThat(commit()).containsExactly("c");
    }

    @Test
    void aShallowRepositoryWorks() {
        repo.commit("main", "b", "2\n");
        repo.git("clone", "--quiet", "--bare", "--depth=1", "file://" + repo.url(), "../shallow.git");
        clone = cloneOf(temp.resolve("shallow.git").toString(), Optional.empty(), Optional.empty());

        published("git log > log; git add log; git commit -qm Log");

        assertThat(files()).contains("b", "log");
    }

    @Test
    void aMissingRepositoryOrBaseSaysHowToMendIt() {
        repo.git("init", "--quiet", "--bare", "../empty.git");

        assertFails(
                        UNAUTHORIZED,
                        cloneOf(temp + "/none", Optional.empty(), Optional.empty())
                                .branches()::checkAccess)
                .contains("check the project's repo");
        assertFails(
                        UNAUTHORIZED,
                        cloneOf(temp + "/empty.git", Optional.empty(), Optional.empty())
                                .branches()::checkAccess)
                .contains("make a first one");
        assertFails(
                        UNAUTHORIZED,
                        cloneOf(repo.url(), Optional.of("trunk"), Optional.empty())
                                .branches()::checkAccess)
                .contains("no branch trunk");
    }

    @Test
    void aPushThatTheRepositoryDeclinesIsRejectedWithItsReason() {
        shell(
                repo.folder(),
                "mkdir hooks; printf '#!/bin/sh\\necho Frozen today; exit 1\\n' > hooks/pre-receive; chmod +x hooks/*");
        String commit = job("echo 1 > a");

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit)).contains("Frozen today");
    }

    @Test
    void aPushThatIsTooLargeForTheRepositoryIsRejectedNotRetried() {
        repo.git("config", "receive.maxInputSize", "100");
        String commit = job("head -c 10000 /dev/urandom > a");

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit)).contains("exceeds maximum allowed size");
    }

    @Test
    void aBranchWhoseNameIsTakenIsRejectedNotRetried() {
        repo.git("branch", "agent", "main");
        String commit = job("echo 1 > a");

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit)).contains("refs/heads/agent");
    }

    @Test
    void noNameBecomesAnOptionOrAPath() {
        for (String name : List.of("--force", "../out", "a b", "a:b", "a*", "", "a\nb", "main")) {
            assertFails(REJECTED, () -> prepare(clone, name, Set.of()));
        }
        prepare();

        assertFails(REJECTED, () -> clone.differ("--output=x", start));
        assertFails(REJECTED, () -> clone.differ("1".repeat(40), start));
        assertFails(REJECTED, () -> clone.discardChanges(BRANCH, "1".repeat(40)));
        assertFails(REJECTED, () -> clone.branches().measure(BRANCH, "1".repeat(40)));
        assertFails(REJECTED, () -> clone.branches().publish("agent/t-9", start));
    }

    @Test
    void aCallThatHangsIsEndedWithItsChildren() {
        Git git = Git.in(temp, environment()).setting("alias.hang", "!echo $$ > pid; exec sleep 600");

        assertFails(TIMED_OUT, () -> git.within(Duration.ofSeconds(1)).run("hang"));

        Optional<ProcessHandle> child =
                Disk.read(temp.resolve("pid")).flatMap(pid -> ProcessHandle.of(Long.parseLong(pid.strip())));
        await().atMost(Duration.ofSeconds(60))
                .until(() -> child.flatMap(process -> process.info().command()).isEmpty());
    }
}
