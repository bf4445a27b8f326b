package dev.sluice.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sluice.port.Forge;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.PullRequest.State;
import dev.sluice.port.ServiceException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What Sluice relies on in every forge. A subclass supplies the forge, and does what only a person can do to it. */
public abstract class ForgeContract {
    protected static final String BASE = "main";
    private static final String BRANCH = "agent/t-1";

    /** What a forge may do without. */
    public enum Extra {
        /** {@link Forge#merge(long, String, String, String)}, and {@link PullRequest#mergeability()}. */
        MERGING,
        /** {@link Forge#deleteBranch}. */
        DELETING_BRANCHES,
        /** {@link Forge#addLabel} and {@link Forge#removeLabel}. */
        LABELS
    }

    /** The extras that this forge leaves out, whose tests are then skipped. */
    protected Set<Extra> lacks() {
        return Set.of();
    }

    /** The forge under test, the same one throughout a test. */
    protected abstract Forge forge();

    /** The bare repository that the forge serves, or a copy that is fetched at each call. Its {@link #BASE} holds at least one commit. */
    protected abstract Path repository();

    /** Closes a pull request without merging it, as a person would. */
    protected abstract void closeByHand(long number);

    /** The comments on a pull request, oldest first. */
    protected abstract List<String> comments(long number);

    /** Pushes a branch to which a test has committed, where {@link #repository()} is a copy. */
    protected void push(String branch) {}

    /** Commits one file, and returns the commit. A double that has no git repository replaces this and {@link #tip}. */
    protected String commit(String branch, String file, String content) {
        String commit = git().commit(branch, file, content);
        push(branch);
        return commit;
    }

    protected Optional<String> tip(String branch) {
        return git().tip(branch);
    }

    /** Runs a step that must succeed. A forge that takes in a push some time later repeats the step until it does. */
    protected void eventually(Runnable step) {
        step.run();
    }

    @Test
    protected void anOpenedPullRequestIsFoundByNumberAndByBranch() {
        String head = commit(BRANCH, "a.txt", "a\n");

        PullRequest opened = forge().open(proposal(BRANCH).build());

        assertThat(List.of(opened, read(opened), forge().onBranch(BRANCH).get(0)))
                .allSatisfy(seen -> {
                    assertThat(seen.number()).isEqualTo(opened.number());
                    assertThat(seen.state()).isEqualTo(State.OPEN);
                    assertThat(seen.branch()).isEqualTo(BRANCH);
                    assertThat(seen.head()).isEqualTo(head);
                    assertThat(seen.draft()).isFalse();
                    assertThat(seen.mergeCommit()).isEmpty();
                });
    }

    @Test
    protected void aCleanChangeIsSaidToBeMergeable() {
        needs(Extra.MERGING);
        PullRequest opened = open(BRANCH);

        eventually(() -> assertThat(read(opened).mergeability()).isEqualTo(Mergeability.MERGEABLE));
        forge().checkMerging(Optional.of(BASE));
    }

    @Test
    protected void aBranchListsOnlyItsOwnPullRequests() {
        open("agent/t-12");

        assertThat(forge().onBranch(BRANCH)).isEmpty();
    }

    @Test
    protected void openingAgainAdoptsThePullRequestAndMatchesItsDraftStatus() {
        PullRequest first = open(BRANCH);

        PullRequest draft = forge().open(proposal(BRANCH).draft(true).build());
        assertThat(List.of(draft, read(first))).allMatch(PullRequest::draft);

        PullRequest ready = forge().open(proposal(BRANCH).build());
        assertThat(List.of(ready, read(first))).noneMatch(PullRequest::draft);
        assertThat(forge().onBranch(BRANCH)).extracting(PullRequest::number).containsExactly(first.number());
    }

    @Test
    protected void anUpdateChangesItsPullRequestAndNeverOpensAnother() {
        PullRequest first = open(BRANCH);
        Proposal update = proposal(BRANCH).updates(first.number()).draft(true).build();
        assertThat(List.of(forge().open(update), read(first))).allMatch(PullRequest::draft);

        closeByHand(first.number());

        assertThat(forge().open(update).state()).isEqualTo(State.CLOSED);
        assertThat(forge().onBranch(BRANCH)).extracting(PullRequest::number).containsExactly(first.number());
    }

    @Test
    protected void aBranchThatWasNeverPushedIsRejected() {
        assertRejected(() -> forge().open(proposal(BRANCH).build()));
    }

    @Test
    protected void aReadLeavesOutWhatDoesNotExist() {
        PullRequest opened = open(BRANCH);

        assertThat(forge().read(Set.of(opened.number(), 9999L)))
                .extracting(PullRequest::number)
                .containsExactly(opened.number());
        assertThat(forge().read(Set.of())).isEmpty();
    }

    @Test
    protected void theHeadFollowsAPush() {
        PullRequest opened = open(BRANCH);

        String pushed = commit(BRANCH, "more.txt", "more\n");

        assertThat(read(opened).head()).isEqualTo(pushed);
    }

    @Test
    protected void aClosedPullRequestIsNeitherMergedNorAdopted() {
        PullRequest closed = open(BRANCH);
        closeByHand(closed.number());

        assertRejected(() -> merge(closed));
        assertThat(read(closed).state()).isEqualTo(State.CLOSED);
        assertThat(read(closed).mergeCommit()).isEmpty();
        assertThat(forge().open(proposal(BRANCH).build()).number()).isGreaterThan(closed.number());
    }

    @Test
    protected void aMergeIsOneCommitWithExactlyTheGivenMessage() {
        needs(Extra.MERGING);
        commit(BRANCH, "first.txt", "first\n");
        PullRequest opened = open(BRANCH);
        String before = commit(BASE, "meanwhile.txt", "meanwhile\n");

        eventually(() ->
                forge().merge(opened.number(), opened.head(), "Add a basket", "Refs T-1\n\n# Not a comment: naïve"));

        PullRequest merged = read(opened);
        assertThat(merged.state()).isEqualTo(State.MERGED);
        assertThat(merged.head()).isEqualTo(opened.head());
        assertThat(merged.mergeCommit()).isEqualTo(tip(BASE));
        assertThat(git().run("log", "-1", "--format=%P", BASE)).isEqualTo(before);
        assertThat(git().message(BASE)).isEqualTo("Add a basket\n\nRefs T-1\n\n# Not a comment: naïve");
        assertThat(git().files(BASE)).contains("first.txt", "meanwhile.txt", "agent-t-1.txt");
    }

    @Test
    protected void aMergeIsRejectedOnceTheHeadHasMoved() {
        PullRequest reviewed = open(BRANCH);
        commit(BRANCH, "unreviewed.txt", "unreviewed\n");
        Optional<String> base = tip(BASE);

        assertRejected(() -> merge(reviewed));

        assertThat(tip(BASE)).isEqualTo(base);
        assertThat(read(reviewed).state()).isEqualTo(State.OPEN);
    }

    @Test
    protected void aConflictIsReportedAndNotMerged() {
        needs(Extra.MERGING);
        PullRequest opened = open(BRANCH);
        String base = commit(BASE, "agent-t-1.txt", "something else\n");

        eventually(() -> assertThat(read(opened).mergeability()).isEqualTo(Mergeability.CONFLICTING));
        assertRejected(() -> merge(opened));
        assertThat(tip(BASE)).contains(base);
    }

    @Test
    protected void aReusedBranchGetsANewPullRequestBesideItsMergedOne() {
        needs(Extra.MERGING, Extra.DELETING_BRANCHES);
        PullRequest old = open(BRANCH);
        eventually(() -> merge(old));
        forge().deleteBranch(BRANCH, old.head());
        commit(BRANCH, "again.txt", "again\n");

        PullRequest fresh = forge().open(proposal(BRANCH).build());

        assertThat(fresh.number()).isGreaterThan(old.number());
        assertThat(forge().onBranch(BRANCH))
                .extracting(PullRequest::number, PullRequest::state)
                .containsExactlyInAnyOrder(tuple(old.number(), State.MERGED), tuple(fresh.number(), State.OPEN));
        assertThat(read(old).head()).isEqualTo(old.head());
    }

    @Test
    protected void deletingABranchTwiceIsHarmlessAndSparesItsNamesakes() {
        needs(Extra.MERGING, Extra.DELETING_BRANCHES);
        PullRequest opened = open(BRANCH);
        String namesake = commit(BRANCH + "2", "b.txt", "b\n");
        eventually(() -> merge(opened));

        forge().deleteBranch(BRANCH, opened.head());
        forge().deleteBranch(BRANCH, opened.head());

        assertThat(tip(BRANCH)).isEmpty();
        assertThat(tip(BRANCH + "2")).contains(namesake);
    }

    @Test
    protected void aBranchThatMovedAfterTheMergeIsKept() {
        needs(Extra.MERGING);
        PullRequest opened = open(BRANCH);
        eventually(() -> merge(opened));
        String later = commit(BRANCH, "later.txt", "later\n");

        forge().deleteBranch(BRANCH, opened.head());

        assertThat(tip(BRANCH)).contains(later);
    }

    @Test
    protected void aCommentIsAddedOncePerId() {
        long number = open(BRANCH).number();
        UUID id = UUID.randomUUID();

        forge().comment(number, id, "Reviewed ✓");
        forge().comment(number, id, "Reviewed ✓");
        forge().comment(number, UUID.randomUUID(), "Reviewed ✓");

        assertThat(comments(number)).hasSize(2).allMatch(comment -> comment.contains("Reviewed ✓"));
    }

    @Test
    protected void addingAndRemovingALabelCanBeRepeated() {
        needs(Extra.LABELS);
        PullRequest opened = open(BRANCH);
        forge().addLabel(opened.number(), "keep");

        forge().addLabel(opened.number(), "echo:merge-ready");
        forge().addLabel(opened.number(), "echo:merge-ready");
        assertThat(read(opened).labels()).containsExactlyInAnyOrder("keep", "echo:merge-ready");

        forge().removeLabel(opened.number(), "echo:merge-ready");
        forge().removeLabel(opened.number(), "echo:merge-ready");
        assertThat(read(opened).labels()).containsExactly("keep");
    }

    @Test
    protected void anUntouchedPullRequestHasNothingToRework() {
        PullRequest opened = open(BRANCH);

        assertThat(read(opened).changeRequests()).isEmpty();
        assertThat(forge().unresolvedThreads(opened.number())).isEmpty();
        assertThat(forge().failingOutput(opened.head())).isEmpty();
    }

    @Test
    protected void withNoChecksAndNoQueueThereIsNothingToRerunOrLeave() {
        PullRequest opened = open(BRANCH);

        forge().rerunChecks(opened.number(), opened.head());
        forge().dequeue(opened.number());

        assertRejected(() -> forge().enqueue(opened.number(), opened.head()));
        assertThat(read(opened).state()).isEqualTo(State.OPEN);
        assertThat(read(opened).mergeQueue()).isEmpty();
        assertThat(read(opened).obstacle()).isEmpty();
        assertThat(forge().baseChecks(BASE, tip(BASE).orElseThrow())).isEmpty();
    }

    private BareRepository git() {
        return new BareRepository(repository());
    }

    private void needs(Extra... extras) {
        for (Extra extra : extras) {
            assumeFalse(lacks().contains(extra), "this forge lacks " + extra);
        }
    }

    private PullRequest open(String branch) {
        commit(branch, branch.replace('/', '-') + ".txt", "work\n");
        return forge().open(proposal(branch).build());
    }

    private PullRequest read(PullRequest pullRequest) {
        return forge().read(Set.of(pullRequest.number())).get(0);
    }

    private void merge(PullRequest pullRequest) {
        forge().merge(pullRequest.number(), pullRequest.head(), "Add a basket", "Refs T-1");
    }

    private static Proposal.Builder proposal(String branch) {
        return Proposal.builder()
                .branch(branch)
                .base(BASE)
                .title("Add a basket")
                .body("Refs T-1");
    }

    private static void assertRejected(Runnable call) {
        assertThatExceptionOfType(ServiceException.class)
                .isThrownBy(call::run)
                .extracting(ServiceException::kind)
                .isEqualTo(ServiceException.Kind.REJECTED);
    }
}
