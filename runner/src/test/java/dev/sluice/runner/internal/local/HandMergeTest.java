package dev.sluice.runner.internal.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.PullRequest.State;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.Supervised;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The branch has two commits: one adds {@code a}, and one adds {@code b} and changes the first line of {@code list}. */
class HandMergeTest extends ForgeFixture {
    private static final String CLASH = "edit 1 theirs; save Clash; ";
    private static final String RESOLVE = "git checkout -q main -- list; edit 1 both; git add -A; ";

    private SqliteForge forge;

    @BeforeEach
    void propose() {
        forge = forge("shop", Optional.empty());
        person("seq 20 > list; save List; git switch -qc $b; echo a > a; save First;"
                + " echo b > b; edit 1 ours; save Second; git switch -q main");
        open(forge, "agent/t-1");
    }

    private void person(String script) {
        String prelude = """
                set -e
                b=agent/t-1
                git() { command git -c user.name=Person -c user.email=person@example.com "$@"; }
                save() { git add -A; git commit -qm "$1"; }
                edit() { sed "$1s/.*/$2/" list > list.new; mv list.new list; }
                other() { echo x >> other; save Other; }
                """;
        Supervised shell = new Supervised(temp.resolve(UUID.randomUUID().toString()));
        Invocation command = Invocation.shell(prelude + script, repo.folder(), Duration.ofMinutes(1))
                .withEnvironment(List.of(), Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_EDITOR", "true"));
        assertThat(shell.run(command).succeeded()).as(() -> shell.tail(2000)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git merge --squash $b; save Mine; git tag it",
                "other; git merge --squash $b; save Mine; git tag it; other; git branch -D $b",
                "edit 3 near; save Near; git merge --squash $b; save Mine; git tag it; edit 1 later; save Later",
                "git merge --squash $b; save Mine; git tag it; git mv a c; save Moved",
                "git mv list moved; save Moved; git merge --squash $b; save Mine; git tag it",
                "git merge --squash $b; save Mine; git tag it; git branch -f $b main",
                "git merge --squash $b; save Mine; git tag it; git switch $b; git merge main; git switch main",
                "git merge --squash $b; echo note > changes; save 'T-1: with a note'; git tag it",
                "git switch $b; edit 9 more; save More; git switch main; git merge --squash $b; save Mine; git tag it",
                "other; git cherry-pick $b~ $b; git tag it; other",
                "other; git cherry-pick $b~; other; git cherry-pick $b; git tag it; git branch -D $b",
                "git cherry-pick -n $b~; save One; git cherry-pick -n $b; save Two; git tag it",
                "other; git rebase main $b; git switch main; git merge --ff-only $b; git tag it",
                "git switch -c side; git merge --squash $b; save Mine; git tag it; git switch main; other; git merge side",
                CLASH + "git merge --squash $b || :; " + RESOLVE + "git commit; git tag it",
                CLASH + "git cherry-pick $b~ $b || :; " + RESOLVE + "git cherry-pick --continue; git tag it"
            })
    void theWholeChangeBroughtInByHandIsAMergeAtThatCommit(String script) {
        person(script);

        PullRequest pr = read(forge("shop", Optional.empty()), 1);

        assertThat(pr.state()).isEqualTo(State.MERGED);
        assertThat(pr.mergeCommit()).contains(repo.git("rev-parse", "it"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "other; git cherry-pick $b~",
                "other; git cherry-pick -x $b",
                "git merge --squash $b; git rm -f b; git commit",
                "other; git cherry-pick $b~ $b; git rm b; git commit --amend",
                "echo a > a; echo b > b; edit 1 alike; save 'Like T-1'",
                "echo a > a; echo b > b; edit 1 ours; echo much > more; save 'Another feature, for T-10'",
                "git commit --allow-empty -m \"commit $(git rev-parse $b)\"",
                CLASH + "git merge --squash $b || :; git checkout main -- list; git commit",
                CLASH + "git merge --squash $b || :; " + RESOLVE + "git rm -f a; git commit",
                "git merge --squash $b; save Mine; git switch $b; edit 9 more; save More; git switch main",
                "git switch $b; git revert $b $b~; git switch main; other; git commit --allow-empty -m T-1"
            })
    void lessOrOtherThanTheChangeIsNoMergeEvenOnceTheBranchIsGone(String script) {
        person(script);
        assertThat(read(forge, 1).state()).isEqualTo(State.OPEN);

        person("other; git branch -D $b");

        assertThat(read(forge, 1).state()).isEqualTo(State.CLOSED);
    }

    @Test
    void aPickThatIsFinishedAfterAReadIsAMerge() {
        person("other; git cherry-pick $b~");
        assertThat(read(forge, 1).state()).isEqualTo(State.OPEN);

        person("other; git cherry-pick $b");

        assertThat(read(forge, 1).mergeCommit()).contains(repo.head("main"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void mergingOneOfTwoEqualChangesLeavesTheOtherOpen(boolean byHand) {
        person("git switch -c twin; git checkout $b -- .; save Twin; git switch main");
        String twin = open(forge, "twin").head();
        if (byHand) {
            person("git merge --squash twin; git commit");
        } else {
            forge.merge(2, twin, "Twin", "");
        }

        assertThat(forge.read(Set.of(1L, 2L))).extracting(PullRequest::state).containsExactly(State.OPEN, State.MERGED);
    }

    @Test
    void aMergeMadeSinceABackupIsFoundOnceThatIsRestored() {
        db.write(sql -> sql.execute("CREATE TABLE backup AS SELECT * FROM local_pull"));
        person("other; git switch $b; edit 1 reworked; save Rework; git switch main");
        Disk.replace(state.project("shop").resolve("clone.git/refs/sluice/shared/agent/t-1"), repo.head("agent/t-1"));
        PullRequest merged = forge.merge(1);
        person("other");

        db.write(sql ->
                sql.execute("DELETE FROM local_pull") + sql.execute("INSERT INTO local_pull SELECT * FROM backup"));

        assertThat(read(forge, 1)).isEqualTo(merged);
    }

    @Test
    void oneMoveOfTheBaseShowsEachPullRequestsOwnFate() {
        for (String name : List.of("clean", "clashing", "squashed", "merged")) {
            propose(forge, name, name + ".txt");
        }
        person("git switch --orphan alien; echo x > x; save Alien; git switch main");
        open(forge, "alien");
        Set<Long> all = Set.of(2L, 3L, 4L, 5L, 6L);

        person("echo mine > clashing.txt; save Mine; git merge --squash squashed; save Squash; git merge merged");
        List<PullRequest> after = forge.read(all);
        person("git rm clashing.txt; save Gone");

        assertThat(after)
                .extracting(pr -> pr.state() + " " + pr.mergeability())
                .containsExactly(
                        "OPEN MERGEABLE",
                        "OPEN CONFLICTING",
                        "MERGED MERGEABLE",
                        "MERGED MERGEABLE",
                        "OPEN CONFLICTING");
        assertThat(forge.read(all).get(1).mergeability()).isEqualTo(Mergeability.MERGEABLE);
    }

    @Test
    void aMergeShowsTheConflictsThatItCausesAndFetchesNoOtherBranch() {
        propose(forge, "clashing", "a");
        propose(forge, "clean", "c");
        var fetched = state.project("shop").resolve("clone.git/refs/remotes/origin");
        List.of("clashing", "clean").forEach(branch -> Disk.delete(fetched.resolve(branch)));

        forge.merge(1);

        assertThat(forge.read(Set.of(2L, 3L)))
                .extracting(PullRequest::mergeability)
                .containsExactly(Mergeability.CONFLICTING, Mergeability.MERGEABLE);
        assertThat(List.of(fetched.resolve("clashing"), fetched.resolve("clean")))
                .allSatisfy(ref -> assertThat(ref).doesNotExist());
    }
}
