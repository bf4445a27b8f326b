package dev.sluice.runner.internal.local;

import static dev.sluice.port.Check.State.FAILED;
import static dev.sluice.port.Check.State.PASSED;
import static dev.sluice.port.Check.State.PENDING;
import static dev.sluice.testing.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.git.Repository;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksTest extends ForgeFixture {
    private static final String LOGGED = "echo $SLUICE_BRANCH >> $scratch/runs; ";

    /** Fails if another holds the port. Otherwise holds it until the file named after its branch is there. */
    private static final String PORT = LOGGED + "mkdir $scratch/port || exit 1; "
            + "until test -e $scratch/$SLUICE_BRANCH; do sleep 0.05; done; rmdir $scratch/port";

    private SqliteForge checking(String project, String script) {
        return forge(project, Optional.of(script));
    }

    private static Check.State check(SqliteForge forge, long number) {
        return read(forge, number).checks().get(0).state();
    }

    private Check.State onBase(SqliteForge forge) {
        return forge.baseChecks("main", repo.head("main")).get(0).state();
    }

    /** Asks again only when woken, as the engine does. */
    private static Check.State settled(SqliteForge forge, Supplier<Check.State> ask) {
        for (Check.State seen = ask.get(); ; seen = ask.get()) {
            if (seen != PENDING) {
                return seen;
            }
            until(forge::checkEnded);
            forge.read(Set.of());
        }
    }

    /** The first project's check holds the port, and the second's has failed for it and waits to run again. */
    private List<SqliteForge> fightOverThePort() {
        SqliteForge shop = checking("shop", PORT);
        SqliteForge shed = checking("shed", PORT);
        propose(shop, "first", "a.txt");
        until(() -> temp.resolve("port").toFile().exists());
        String head = propose(shed, "second", "b.txt").head();
        assertThat(settled(shed, () -> check(shed, 1))).isEqualTo(FAILED);
        shed.rerunChecks(1, head);
        shed.rerunChecks(1, head);
        return List.of(shop, shed);
    }

    @Test
    void aFailedCheckRunsAgainAloneAcrossProjectsAndRestartsAndNoLaterCheckPassesIt() {
        propose(fightOverThePort().get(0), "third", "c.txt");
        SqliteForge shop = checking("shop", PORT);
        SqliteForge shed = checking("shed", PORT);
        assertThat(List.of(check(shop, 1), check(shed, 1), check(shop, 2))).containsOnly(PENDING);
        assertThat(shed.checksUnderWay()).isTrue();

        touch("first");
        assertThat(settled(shop, () -> check(shop, 1))).isEqualTo(PASSED);
        assertThat(List.of(check(shop, 2), check(shed, 1), check(shop, 2))).containsOnly(PENDING);
        touch("second");
        touch("third");

        assertThat(settled(shed, () -> check(shed, 1))).isEqualTo(PASSED);
        assertThat(settled(shop, () -> check(shop, 2))).isEqualTo(PASSED);
        assertThat(lines("runs")).containsExactly("first", "second", "second", "third");
    }

    @Test
    void aProjectThatNobodyServesLosesItsTurnAndGetsAnotherWhenItIsBack() {
        List<SqliteForge> forges = fightOverThePort();
        SqliteForge shop = forges.get(0);
        SqliteForge shed = forges.get(1);
        propose(shop, "third", "c.txt");
        List.of("first", "second", "third").forEach(this::touch);
        settled(shop, () -> check(shop, 1));
        assertThat(check(shop, 2)).isEqualTo(PENDING);

        clock.advance(CheckQueue.TURN);

        assertThat(shop.checkEnded()).isTrue();
        assertThat(settled(shop, () -> check(shop, 2))).isEqualTo(PASSED);
        assertThat(shed.checkEnded()).isTrue();
        assertThat(settled(shed, () -> check(shed, 1))).isEqualTo(PASSED);
    }

    @Test
    void aCheckCanBeRunAgainAfterEachFailureButNotOnceItPasses() {
        SqliteForge forge = checking("shop", LOGGED + "test -e $scratch/mended");
        String head = propose(forge, "one", "a.txt").head();
        for (int failures = 0; failures < 3; failures++) {
            assertThat(settled(forge, () -> check(forge, 1))).isEqualTo(FAILED);
            forge.rerunChecks(1, repo.head("main"));
            assertThat(check(forge, 1)).isEqualTo(FAILED);
            if (failures == 2) {
                touch("mended");
            }
            forge.rerunChecks(1, head);
        }
        assertThat(settled(forge, () -> check(forge, 1))).isEqualTo(PASSED);

        forge.rerunChecks(1, head);

        assertThat(check(forge, 1)).isEqualTo(PASSED);
        assertThat(lines("runs")).hasSize(4);
    }

    @Test
    void onlySoManyChecksRunAtOnceAndTheBaseGoesAheadOfThoseThatWait() {
        SqliteForge forge = checking("shop", LOGGED + "until test -e $scratch/$SLUICE_BRANCH; do sleep 0.05; done");
        int most = CheckQueue.MOST_AT_ONCE;
        for (int n = 1; n <= most + 1; n++) {
            propose(forge, "b" + n, "file" + n);
        }
        assertThat(onBase(forge)).isEqualTo(PENDING);
        until(() -> lines("runs").size() == most);

        List.of("b1", "main", "b" + (most + 1)).forEach(this::touch);

        assertThat(settled(forge, () -> check(forge, most + 1))).isEqualTo(PASSED);
        assertThat(lines("runs")).hasSize(most + 2).endsWith("main", "b" + (most + 1));
    }

    @Test
    void aFlakeOnTheBaseIsNeverReportedAndTheResultIsKeptWhileItIsAskedFor() {
        String flaky = LOGGED + "test -e $scratch/ran || { touch $scratch/ran; exit 1; }";
        SqliteForge forge = checking("shop", flaky);

        assertThat(settled(forge, () -> onBase(forge))).isEqualTo(PASSED);

        for (int hours = 0; hours < 60; hours += 12) {
            clock.advance(Duration.ofHours(12));
            forge.read(Set.of());
            assertThat(onBase(checking("shop", flaky))).isEqualTo(PASSED);
        }
        assertThat(lines("runs")).containsExactly("main", "main");
        clock.advance(Duration.ofDays(1));
        forge.read(Set.of());
        assertThat(state.project("shop").resolve("checks")).isEmptyDirectory();
    }

    @Test
    void aPassOnTheBaseDoesNotAnswerForALaterFailure() {
        SqliteForge forge = checking("shop", LOGGED + "! test -e $scratch/outage");
        assertThat(settled(forge, () -> onBase(forge))).isEqualTo(PASSED);
        touch("outage");
        String head = propose(forge, "one", "a.txt").head();
        assertThat(settled(forge, () -> check(forge, 1))).isEqualTo(FAILED);

        forge.rerunChecks(1, head);

        assertThat(settled(forge, () -> onBase(forge))).isEqualTo(FAILED);
    }

    @Test
    void aRedBaseIsTriedAgainAfterTenMinutes() {
        SqliteForge forge = checking("shop", LOGGED + "cat $scratch/registry");
        assertThat(settled(forge, () -> onBase(forge))).isEqualTo(FAILED);
        assertThat(forge.failingOutput(repo.head("main")).get("check")).contains("registry");
        touch("registry");

        clock.advance(Duration.ofMinutes(9));
        assertThat(onBase(forge)).isEqualTo(FAILED);
        clock.advance(Duration.ofMinutes(1));

        assertThat(settled(forge, () -> onBase(forge))).isEqualTo(PASSED);
        assertThat(lines("runs")).hasSize(3);
    }

    @Test
    void aMergeIsRefusedUnlessTheBaseIsWhereItWasChecked() {
        SqliteForge forge = forge("shop", Optional.empty());
        String head = propose(forge, "one", "a.txt").head();
        String checked = repo.head("main");
        repo.git("commit", "--allow-empty", "-m", "Later");
        String later = repo.head("main");

        assertThatThrownBy(() -> forge.merge(1, head, checked, "Title", ""))
                .isInstanceOfSatisfying(
                        ServiceException.class, e -> assertThat(e.kind()).isEqualTo(ServiceException.Kind.REJECTED))
                .hasMessageContaining("the base has moved");
        assertThat(repo.head("main")).isEqualTo(later);

        forge.merge(1, head, later, "Title", "");
        forge.merge(1, head, later, "Title", "");
        assertThat(read(forge, 1).state()).isEqualTo(PullRequest.State.MERGED);
        assertThat(repo.git("rev-parse", "main^")).isEqualTo(later);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBaseThatIsSetBackAtTheLastMomentDoesNotGetItsRemovedCommitAgain(boolean checkedOut) {
        String head = repo.commit("one", "a.txt", "work\n");
        String clean = repo.head("main");
        repo.git("commit", "--allow-empty", "-m", "A leak");
        Repository repository = new Clone(
                        state.project("shop"),
                        repo.url(),
                        Optional.of("main"),
                        List.of(),
                        Optional::empty,
                        KnownSecrets.NONE)
                .repository();
        String leak = repository.fetch("one").base();
        String squash = repository.squash(leak, head, "Title");
        repo.git("reset", "--hard", clean);
        if (!checkedOut) {
            repo.git("switch", "--detach");
        }

        assertThat(repository.advance("main", leak, squash)).isFalse();
        assertThat(repo.head("main")).isEqualTo(clean);
    }
}
