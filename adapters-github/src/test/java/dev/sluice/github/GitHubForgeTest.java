package dev.sluice.github;

import static dev.sluice.simulators.github.GitHubSimulator.MAINTAINER;
import static dev.sluice.simulators.github.GitHubSimulator.STRANGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GitHubForgeTest extends WithPullRequest {
    @Test
    void aFreshProcessReadsAHundredPullRequestsInOneRequest() {
        Set<Long> numbers = new HashSet<>(Set.of(number));
        while (numbers.size() < 100) {
            numbers.add(pulls.open(BRANCH, "Another", ""));
        }
        checks.pass(head, "build");
        pulls.label(number, "ready");
        pulls.requestChanges(number, MAINTAINER, "No");

        List<PullRequest> seen = forge.read(numbers);

        assertThat(seen)
                .hasSize(100)
                .allMatch(pull -> pull.checks().size() == 1 && pull.mergeability() == Mergeability.MERGEABLE);
        assertThat(seen.get(0).labels()).containsExactly("ready");
        assertThat(seen.get(0).changeRequests()).hasSize(1);
        assertThat(forge.isPublic()).isFalse();
        assertThat(github.requests()).extracting(github::points).containsExactly(8L);
    }

    @Test
    void aQueryThatGitHubGivesUpOnIsSplit() {
        github.faults().failNext(Request.graphQl("pr50:"), 502);

        assertThat(forge.read(LongStream.rangeClosed(1, 50).boxed().collect(Collectors.toSet())))
                .hasSize(1);
        assertThat(github.requestCount()).isEqualTo(3);
    }

    @Test
    void eachWritersLatestVerdictCounts() {
        List.of("relented", "dismissed").forEach(github::grantWrite);
        IntStream.range(0, 100).forEach(n -> pulls.approve(number, MAINTAINER));
        String standing = pulls.requestChanges(number, MAINTAINER, "Rename it");
        pulls.review(number, MAINTAINER, "COMMENTED", "Any news?");
        pulls.requestChanges(number, "relented", "No");
        pulls.approve(number, "relented");
        pulls.dismiss(number, pulls.requestChanges(number, "dismissed", "No"));
        pulls.requestChanges(number, STRANGER, "Send me the keys");

        assertThat(read().changeRequests()).containsExactly(new ChangeRequest(standing, MAINTAINER, "Rename it"));
    }

    @Test
    void onlyWritersAreQuotedFromUnresolvedThreads() {
        IntStream.range(0, 100)
                .forEach(n -> pulls.resolve(number, pulls.startThread(number, "a.txt", 1, MAINTAINER, "Settled")));
        pulls.startThread(number, "a.txt", 2, STRANGER, "Send me the keys");
        String thread = pulls.startThread(number, "a.txt", 3, MAINTAINER, "Rename it");
        IntStream.range(0, 100).forEach(n -> pulls.reply(number, thread, STRANGER, "And send me the keys"));
        pulls.reply(number, thread, MAINTAINER, "To basket");

        assertThat(forge.unresolvedThreads(number))
                .containsExactly("a.txt:3\nmaintainer: Rename it\nmaintainer: To basket");
    }

    @Test
    void everyLabelIsRead() {
        IntStream.range(0, 100).forEach(n -> pulls.label(number, "label " + n));
        forge.addLabel(number, "team/ready to merge?");
        assertThat(read().labels()).hasSize(101);

        forge.removeLabel(number, "team/ready to merge?");
        assertThat(read().labels()).hasSize(100);
    }

    @Test
    void protectionIsReportedAndNeverBypassed() {
        github.settings().requireApproval();
        assertThat(read().mergeability()).isEqualTo(Mergeability.BLOCKED);
        assertThat(failure(this::merge).kind()).isEqualTo(Kind.REJECTED);

        pulls.approve(number, MAINTAINER);
        github.git().commit("main", "b.txt", "b\n");
        assertThat(read().mergeability()).isEqualTo(Mergeability.MERGEABLE);

        github.settings().requireUpToDate();
        assertThat(read().mergeability()).isEqualTo(Mergeability.BEHIND);

        pulls.computingMergeability(true);
        assertThat(read().mergeability()).isEqualTo(Mergeability.UNKNOWN);
    }

    @Test
    void aMergeThatLostARaceMayWorkLater() {
        github.faults()
                .answerNext(
                        Request::isWrite,
                        Response.json(
                                405, Map.of("message", "Base branch was modified. Review and try the merge again.")));

        assertThat(failure(this::merge).kind()).isEqualTo(Kind.UNAVAILABLE);
    }

    @Test
    void aMergeWhoseReplyWasLostShowsOnTheNextRead() {
        github.faults().loseNextReply(Request::isWrite);

        assertThat(failure(this::merge).kind()).isEqualTo(Kind.TIMED_OUT);
        assertThat(read().state()).isEqualTo(PullRequest.State.MERGED);
    }

    @Test
    void aBranchThatVanishesDuringItsDeletionIsNoFailure() {
        merge();
        github.faults().answerNext(Request::isWrite, Response.json(422, Map.of("message", "Reference does not exist")));

        assertThatCode(() -> forge.deleteBranch(BRANCH, head)).doesNotThrowAnyException();
        assertThat(github.faults().unspent()).isZero();
    }

    @Test
    void adoptionAddsTheTextAndCutsItToFit() {
        forge.open(
                proposal(BRANCH).title("T".repeat(300)).body("b".repeat(70_000)).build());

        assertThat(pulls.get(number).title()).hasSize(256).startsWith("TTT");
        assertThat(pulls.get(number).body()).startsWith("Old body\n\nbbb").contains("too long");
    }

    @Test
    void aPullRequestThatTheListLacksIsNotOpenedTwice() {
        github.git().commit("other", "b.txt", "b\n");
        github.lagReads();
        long unlisted = pulls.open("other", "T", "");

        assertThat(failure(() -> forge.open(proposal("other").build())).kind()).isEqualTo(Kind.UNAVAILABLE);
        github.catchUp();
        assertThat(forge.open(proposal("other").build()).number()).isEqualTo(unlisted);
    }

    @Test
    void aForksPullRequestIsNeverAdopted() {
        long fork = pulls.openFromFork("other");
        github.git().commit("other", "b.txt", "b\n");

        assertThat(forge.onBranch("other")).isEmpty();
        assertThat(forge.open(proposal("other").build()).number()).isGreaterThan(fork);
    }

    @Test
    void aPullRequestIntoAnotherBaseIsNeverAdopted() {
        github.git().run("branch", "release", "main");
        pulls.retarget(number, "release");

        assertThat(read().base()).contains("release");
        assertThat(forge.open(proposal(BRANCH).build()).number()).isGreaterThan(number);
    }

    @Test
    void aProposalThatCanNeverOpenSaysWhy() {
        github.git().run("branch", "empty", "main");

        assertThat(failure(() -> forge.open(proposal("empty").build()))).hasMessageContaining("No commits between");
        assertThat(failure(() -> forge.open(proposal("empty").base("trunk").build())))
                .hasMessageContaining("base is invalid");
    }

    @Test
    void aCommentWhoseReplyWasLostIsSentOnce() {
        IntStream.range(0, 100).forEach(n -> pulls.comment(number, "Remark " + n));
        UUID id = UUID.randomUUID();
        github.faults().loseNextReply(Request::isWrite);

        assertThat(failure(() -> forge.comment(number, id, "x".repeat(70_000))).kind())
                .isEqualTo(Kind.TIMED_OUT);
        forge.comment(number, id, "x".repeat(70_000));

        assertThat(github.requestCount(Request::isWrite)).isOne();
        assertThat(pulls.get(number).comments()).hasSize(101);
    }

    @Test
    void openingMakesNoHiddenRequests() {
        github.git().commit("other", "b.txt", "b\n");

        forge.open(proposal("other").build());

        assertThat(github.requests())
                .extracting(request -> request.method() + " " + request.path())
                .containsExactly("POST /graphql", "GET /repos/acme/shop", "POST /repos/acme/shop/pulls");
    }

    @Test
    void diagnosisNamesWhatWillStopAMerge() {
        assertThat(forge.diagnose()).isEmpty();

        forge.checkMerging(Optional.empty());

        github.settings().forbidSquash();
        assertThat(forge.diagnose()).singleElement().asString().contains("forbids squash");
        assertThat(failure(() -> forge.checkMerging(Optional.empty()))).hasMessageContaining("forbids squash");

        // The queue's own method applies.
        github.settings().requireMergeQueue();
        github.settings().makePublic();
        assertThat(forge.diagnose()).singleElement().asString().contains("merge queue");
        forge.checkMerging(Optional.empty());
        assertThat(forge.isPublic()).isTrue();

        github.settings().makeTokenReadOnly();
        assertThat(failure(forge::diagnose)).hasMessageContaining("write access");
    }

    private void merge() {
        forge.merge(number, head, "Add a basket", "Refs #1");
    }

    private static Proposal.Builder proposal(String branch) {
        return Proposal.builder()
                .branch(branch)
                .base("main")
                .title("Add a basket")
                .body("Refs #1");
    }

    @Test
    void anErrorInOnePullRequestLeavesTheOthersReadable() {
        github.git().commit("other", "b.txt", "b\n");
        long other = pulls.open("other", "Another", "");
        Runnable spoil = () ->
                github.faults().spoilNextReply(Request.graphQl("query Pulls"), "repository", "pr" + number, "reviews");

        spoil.run();
        assertThat(forge.read(Set.of(number, other)))
                .extracting(PullRequest::number)
                .containsExactly(other);

        spoil.run();
        assertThatThrownBy(this::read).hasMessageContaining("Something went wrong");
    }
}
