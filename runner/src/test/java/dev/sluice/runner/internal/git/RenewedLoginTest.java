package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.UNAUTHORIZED;
import static dev.sluice.port.ServiceException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.GitCredentials;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.testing.Programs;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A forge whose token works only until it is asked for the next. */
class RenewedLoginTest extends CloneFixture {
    private static final String PUSH =
            "; git add -A; git -c user.name=A -c user.email=a@b commit -qm Files; git push -q";

    private final AtomicInteger issued = new AtomicInteger();
    private volatile int refused;
    private volatile Kind failure;
    private HttpRepository server;

    @BeforeEach
    void serve() throws IOException {
        server = new HttpRepository(
                repo.folder(), login -> issued.get() > refused && login.equals("bot:token-" + issued.get()));
        clone = cloneAsking(server.url(), Optional.empty(), this::renew);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private Optional<GitCredentials> renew() {
        if (failure != null) {
            throw new ServiceException(failure, "no token today");
        }
        return Optional.of(new GitCredentials(server.host(), "bot", "token-" + issued.incrementAndGet()));
    }

    private void useLfs() {
        Programs.require("git-lfs");
        shell(temp, "git lfs install --skip-repo");
        inFreshClone("main", "git lfs track '*.bin'; echo logo > logo.bin" + PUSH);
    }

    @Test
    void fetchesPushesLfsAndSubmodulesEachGetTheTokenOfTheMoment() {
        useLfs();
        TestRepository.bare(temp.resolve("lib.git")).commit("main", "lib.txt", "lib\n");
        inFreshClone("main", "git -c protocol.file.allow=always submodule add -q ../lib.git lib" + PUSH);

        published("grep -qx logo logo.bin; grep -qx lib lib/lib.txt; echo new > new.bin");

        assertThat(inFreshClone(BRANCH, "cat new.bin")).isEqualTo("new");
        assertThat(shell(temp, "grep -rl token- . || true")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "REJECTED, UNAUTHORIZED",
        "UNAUTHORIZED, UNAUTHORIZED",
        "TIMED_OUT, UNAVAILABLE",
        "RATE_LIMITED, RATE_LIMITED"
    })
    void withoutATokenWorkIsCommittedAndItsPushWaits(Kind thrown, Kind reported) {
        prepare();
        agent("echo 1 > a");
        failure = thrown;

        assertThat(commit()).isEmpty();
        assertThat(diff()).contains("+1");
        assertFails(reported, () -> clone.branches().publish(BRANCH, clone.head(BRANCH)))
                .contains("no token today");

        failure = null;
        assertThat(clone.branches().publish(BRANCH, clone.head(BRANCH))).isEqualTo(repo.head(BRANCH));
    }

    @Test
    void withoutATokenAJobsLfsFileIsKeptUntilThereIsOne() {
        useLfs();
        prepare();
        agent("echo new > new.bin");

        failure = Kind.REJECTED;
        assertThat(commit()).isEmpty();
        assertFails(UNAUTHORIZED, () -> clone.checkOut(BRANCH));
        assertFails(UNAUTHORIZED, () -> clone.branches().publish(BRANCH, clone.head(BRANCH)));

        failure = null;
        clone.branches().publish(BRANCH, clone.head(BRANCH));
        assertThat(inFreshClone(BRANCH, "cat new.bin")).isEqualTo("new");
    }

    @Test
    @Timeout(120)
    void aLoginThatLfsRefusesIsNoFaultOfTheBranch() {
        useLfs();
        published("echo 1 > a");
        inFreshClone(BRANCH, "echo theirs > theirs.bin" + PUSH);
        clone.refresh(BRANCH, Set.of());
        refused = Integer.MAX_VALUE;

        assertFails(UNAVAILABLE, () -> clone.checkOut(BRANCH));
        assertFails(UNAUTHORIZED, () -> clone.checkOut(BRANCH));

        refused = 0;
        assertThat(clone.checkOut(BRANCH).resolve("theirs.bin")).hasContent("theirs");
    }

    @Test
    void aNewTokenThatIsRefusedOnceIsAnOutage() {
        clone.branches().fetchBase();
        refused = Integer.MAX_VALUE;

        assertFails(UNAVAILABLE, clone.branches()::fetchBase).doesNotContain("token-");
        assertFails(UNAUTHORIZED, clone.branches()::fetchBase).doesNotContain("token-");
    }

    @Test
    void aRepositoryThatIsNotReachedOverHttpNeedsNone() {
        clone = cloneAsking(repo.url(), Optional.empty(), this::renew);

        published("echo 1 > a");

        assertThat(issued).hasValue(0);
    }
}
