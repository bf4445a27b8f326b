package dev.sluice.runner.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.port.Check;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.State;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteForgeTest {
    private static final String BRANCH = "agent/t-1";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path temp;

    private StateFolder state;
    private Database db;
    private TestRepository repo;
    private SqliteForge forge;

    @BeforeEach
    void open() {
        state = StateFolder.open(temp.resolve("state"));
        db = state.connect();
        repo = TestRepository.checkedOut(temp.resolve("shop"));
        forge = forge(Optional.empty(), PATIENCE);
    }

    @AfterEach
    void close() {
        for (Path check : dev.sluice.runner.internal.disk.Disk.children(checksFolder())) {
            new CheckFolder(check).delete();
        }
        db.close();
    }

    private Path checksFolder() {
        return state.project("shop").resolve("checks");
    }

    private SqliteForge forge(Optional<String> checkCommand, Duration deadline) {
        Clone clone = new Clone(
                state.project("shop"), repo.url(), Optional.empty(), List.of(), Optional::empty, KnownSecrets.NONE);
        return new SqliteForge(
                db,
                "shop",
                state.project("shop"),
                clone,
                checkCommand.map(Confiners::unconfined),
                Clock.systemUTC(),
                Rules.CHECK_ONLY,
                deadline);
    }

    private SqliteForge checking(String command) {
        return forge(Optional.of("scratch=" + temp + "; " + command), PATIENCE);
    }

    private PullRequest propose(String branch, String path) {
        repo.commit(branch, path, "work\n");
        return forge.open(Proposal.builder()
                .branch(branch)
                .base("main")
                .title("Add a basket")
                .body("Refs T-1")
                .build());
    }

    private PullRequest read() {
        return forge.read(Set.of(1L)).get(0);
    }

    private Check.State check() {
        return read().checks().get(0).state();
    }

    private Check.State settledCheck() {
        return await().atMost(PATIENCE).until(this::check, seen -> seen != Check.State.PENDING);
    }

    @Test
    void aPersonsMergeUpdatesTheirWorkingTreeAndKeepsTheirOtherChanges() throws IOException {
        propose(BRANCH, "a.txt");
        Files.writeString(repo.folder().resolve("README.md"), "mine\n");

        PullRequest merged = forge.merge(1);

        assertThat(merged.mergeCommit()).contains(repo.head("main"));
        assertThat(repo.git("log", "-1", "--format=%B")).isEqualTo("Add a basket\n\nRefs T-1");
        assertThat(repo.folder().resolve("a.txt")).hasContent("work");
        assertThat(repo.git("status", "--short")).isEqualTo("M README.md");
        assertThat(repo.hasBranch(BRANCH)).isFalse();
        assertThat(forge.merge(1)).isEqualTo(merged);
        assertThatThrownBy(() -> forge.close(1)).hasMessageContaining("already merged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "untracked.txt", "ignored.env"})
    void aMergeThatWouldOverwriteAPersonsFileNamesItAndChangesNothing(String path) throws IOException {
        propose(BRANCH, path);
        String base = repo.head("main");
        Files.writeString(repo.folder().resolve(".gitignore"), "*.env\n");
        Files.writeString(repo.folder().resolve(path), "mine\n");

        assertThatThrownBy(() -> forge.merge(1))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("your changes to " + path);

        assertThat(repo.folder().resolve(path)).hasContent("mine");
        assertThat(repo.head("main")).isEqualTo(base);
        assertThat(read().state()).isEqualTo(State.OPEN);
        repo.git("stash", "--all");
        assertThat(forge.merge(1).state()).isEqualTo(State.MERGED);
    }

    @Test
    void aWorkingTreeOnAnotherBranchIsLeftAloneAndOneOnTheBaseIsFound() {
        propose(BRANCH, "a.txt");
        propose("agent/t-2", "b.txt");
        repo.git("checkout", "-q", "-b", "mine");
        forge.merge(1);
        repo.git("worktree", "add", "-q", "../second", "main");

        forge.merge(2);

        assertThat(repo.folder().resolve("a.txt")).doesNotExist();
        assertThat(temp.resolve("second/b.txt")).exists();
        assertThat(repo.files("main")).contains("a.txt", "b.txt");
    }

    @Test
    void mergesThatRaceAllLandOnce() throws Exception {
        List<Callable<PullRequest>> merges = new ArrayList<>();
        for (int n = 1; n <= 3; n++) {
            long number = propose("agent/t-" + n, "file" + n).number();
            merges.addAll(Collections.nCopies(
                    2, () -> forge(Optional.empty(), PATIENCE).merge(number)));
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<PullRequest> merge : threads.invokeAll(merges)) {
            assertThat(merge.get().state()).isEqualTo(State.MERGED);
        }
        threads.shutdown();

        assertThat(repo.git("rev-list", "--count", "main")).isEqualTo("4");
    }

    @Test
    void aMergeThatACrashCutShortIsRecognised() {
        String head = propose(BRANCH, "a.txt").head();
        db.write(sql -> sql.execute("CREATE TRIGGER crash BEFORE UPDATE ON local_pull WHEN new.state = 'MERGED'"
                + " BEGIN SELECT raise(ABORT, 'power cut'); END"));
        assertThatThrownBy(() -> forge.merge(1, head, "Add a basket", "")).hasMessageContaining("power cut");
        db.write(sql -> sql.execute("DROP TRIGGER crash"));
        String squash = repo.head("main");
        String later = repo.commit("main", "a.txt", "later\n");

        forge.merge(1, head, "Add a basket", "");

        assertThat(read().mergeCommit()).contains(squash);
        assertThat(repo.head("main")).isEqualTo(later);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--ff-only", "--no-ff"})
    void aMergeMadeWithGitIsSeenEvenOnceItsBranchIsGone(String how) {
        propose(BRANCH, "a.txt");
        repo.git("merge", "-q", how, "--no-edit", BRANCH);
        String entry = repo.head("main");
        repo.git("branch", "-d", BRANCH);
        repo.commit("main", "later.txt", "later\n");

        assertThat(read().mergeCommit()).contains(entry);
    }

    @Test
    void aBranchThatWasDeletedOrResetToTheBaseIsClosedNotMerged() {
        propose(BRANCH, "a.txt");
        propose("agent/t-2", "b.txt");
        repo.git("branch", "-D", BRANCH);
        repo.git("branch", "-f", "agent/t-2", "main");

        assertThat(forge.read(Set.of(1L, 2L)))
                .extracting(PullRequest::state)
                .containsExactly(State.CLOSED, State.CLOSED);
    }

    @Test
    void onlyAPersonMergesADraft() {
        String head = propose(BRANCH, "a.txt").head();
        Proposal draft = Proposal.builder()
                .from(forge.proposal(1))
                .title("Unfinished")
                .draft(true)
                .build();
        forge.open(draft);

        assertThat(forge.proposal(1)).isEqualTo(draft);
        assertThatThrownBy(() -> forge.merge(1, head, "Title", "")).hasMessageContaining("draft");
        assertThat(forge.merge(1).state()).isEqualTo(State.MERGED);
    }

    @Test
    void aPersonIsToldWhyAMergeCannotBe() {
        propose(BRANCH, "a.txt");
        repo.commit("main", "a.txt", "other\n");

        assertThatThrownBy(() -> forge.merge(1))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("conflicts with the base in a.txt");
        assertThatThrownBy(() -> forge.merge(2)).isInstanceOf(UsageException.class);
        assertThat(forge.close(1)).isEqualTo(forge.close(1));
        assertThatThrownBy(() -> forge.merge(1)).hasMessageContaining("it is closed");
        assertThat(repo.hasBranch(BRANCH)).isTrue();
    }

    @Test
    void anIdleReadWritesNothing() {
        propose(BRANCH, "a.txt");
        try (Database other = state.connect()) {
            long version = other.dataVersion();

            read();

            assertThat(other.dataVersion()).isEqualTo(version);
        }
    }

    @Test
    void aCheckRunsOncePerCommitAndIsAdoptedByTheNextProcess() throws IOException {
        String command =
                "echo $SLUICE_COMMIT >> $scratch/runs; until test -e $scratch/go; do sleep 0.05; done; test -f a.txt";
        forge = checking(command);
        String head = propose(BRANCH, "a.txt").head();
        assertThat(read().checks()).containsExactly(new Check("check", Check.State.PENDING));

        forge = checking(command);
        assertThat(List.of(forge.checksUnderWay(), forge.checkEnded())).containsExactly(true, false);
        Files.createFile(temp.resolve("go"));
        await().atMost(PATIENCE).until(forge::checkEnded);

        assertThat(check()).isEqualTo(Check.State.PASSED);
        assertThat(List.of(forge.checksUnderWay(), forge.checkEnded())).containsExactly(false, false);
        assertThat(forge.failingOutput(head)).isEmpty();
        assertThat(temp.resolve("runs")).hasContent(head);
    }

    @Test
    void aFailedCheckGivesItsOutputAndANewHeadIsCheckedAfresh() {
        forge = checking("env; cat fix.txt");
        String red = propose(BRANCH, "a.txt").head();

        assertThat(settledCheck()).isEqualTo(Check.State.FAILED);
        assertThat(forge.failingOutput(red).get("check"))
                .contains("CI=true", "fix.txt", "exited with status 1")
                .doesNotContain("MAVEN");

        repo.commit(BRANCH, "fix.txt", "fixed\n");
        assertThat(settledCheck()).isEqualTo(Check.State.PASSED);
        forge.merge(1);
        read();
        assertThat(checksFolder()).isEmptyDirectory();
    }

    @Test
    void aCheckThatHangsFailsAtItsDeadline() {
        forge = forge(Optional.of("sleep 600"), Duration.ofSeconds(1));
        String head = propose(BRANCH, "a.txt").head();

        assertThat(settledCheck()).isEqualTo(Check.State.FAILED);
        assertThat(forge.failingOutput(head).get("check")).contains("ran out of time");
    }

    @Test
    void aCheckThatWasKilledRunsOnceMoreAndNoMore() {
        forge = checking("echo run >> $scratch/runs; kill -9 $$");
        propose(BRANCH, "a.txt");

        assertThat(settledCheck()).isEqualTo(Check.State.FAILED);
        assertThat(temp.resolve("runs")).hasContent("run\nrun");
    }

    @Test
    void aCheckThatNobodyAsksAboutWakesTheEngineOnlyOnce() {
        forge = checking("true");
        propose(BRANCH, "a.txt");
        await().atMost(PATIENCE).until(forge::checkEnded);

        forge.read(Set.of());

        assertThat(forge.checkEnded()).isFalse();
    }

    @Test
    void closingAPullRequestEndsItsCheck() {
        forge = checking("sleep 600");
        propose(BRANCH, "a.txt");
        forge.close(1);

        assertThat(read().checks()).isEmpty();
        assertThat(forge.checksUnderWay()).isFalse();
    }
}
