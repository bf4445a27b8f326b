package dev.sluice.gitea;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Check;
import dev.sluice.port.Comment;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.gitea.GiteaMirror;
import dev.sluice.simulators.gitea.GiteaRepository;
import dev.sluice.simulators.gitea.GiteaUser;
import dev.sluice.workflow.internal.Prose;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reviews, statuses and protection. */
class GiteaForgeTest {
    private static final String BRANCH = "agent/issue-1";

    private GiteaRepository repository;
    private GiteaUser owner;
    private GiteaMirror mirror;
    private GiteaForge forge;
    private String head;
    private long number;

    @BeforeEach
    void openPullRequest(@TempDir Path folder) {
        repository = GiteaRepository.withCommit();
        owner = repository.owner();
        mirror = new GiteaMirror(repository, folder);
        forge = Adapters.forge(repository).build();
        head = mirror.commit(BRANCH, "a.txt", "a\n");
        number = forge.open(proposal("Add a basket", "Refs #1").build()).number();
    }

    @Test
    void theNewestStatusOfEachNameCountsOnEveryPage() {
        assertThat(read().checks()).isEmpty();
        repository.report(head, "build", "failure", "old");
        repository.report(head, "build", "success", "");
        repository.report(head, "deploy", "skipped", "");
        repository.report(head, "e2e", "pending", "");
        repository.report(head, "lint", "warning", "2 warnings");
        repository.report(head, "test", "error", "3 failed");
        IntStream.range(0, 50).forEach(shard -> repository.report(head, "unit " + shard, "success", ""));

        assertThat(read().checks())
                .hasSize(55)
                .isEqualTo(forge.baseChecks("main", head))
                .startsWith(
                        new Check("build", Check.State.PASSED),
                        new Check("deploy", Check.State.SKIPPED),
                        new Check("e2e", Check.State.PENDING),
                        new Check("lint", Check.State.FAILED),
                        new Check("test", Check.State.FAILED));
        assertThat(forge.failingOutput(head)).isEqualTo(Map.of("lint", "2 warnings", "test", "3 failed"));
    }

    @Test
    void aWritersRequestStandsUntilItIsDismissedOrTheyApprove() {
        repository.review(repository.stranger(), number, "REQUEST_CHANGES", "Mine coins", Map.of("a.txt", "Here"));
        long request = repository.review(owner, number, "REQUEST_CHANGES", "Rename it", Map.of("a.txt", "This one"));
        repository.review(owner, number, "COMMENT", "No hurry", Map.of());
        repository
                .bot()
                .post(
                        repository.at("/pulls/" + number + "/requested_reviewers"),
                        Map.of("reviewers", List.of(owner.login())));
        assertThat(read().changeRequests())
                .containsExactly(new ChangeRequest(Long.toString(request), owner.login(), "Rename it"));
        assertThat(forge.unresolvedThreads(number)).containsExactly("a.txt:1\n" + owner.login() + ": This one");

        owner.post(
                repository.at("/pulls/" + number + "/reviews/" + request + "/dismissals"),
                Map.of("message", "Never mind"));
        assertThat(read().changeRequests()).isEmpty();

        repository.review(owner, number, "REQUEST_CHANGES", "Still", Map.of());
        assertThat(read().changeRequests()).extracting(ChangeRequest::text).containsExactly("Still");
        repository.review(owner, number, "APPROVED", "", Map.of());
        repository.review(owner, number, "PENDING", "Unsent", Map.of("a.txt", "Unsent"));
        assertThat(read().changeRequests()).isEmpty();
        assertThat(forge.unresolvedThreads(number)).singleElement().asString().doesNotContain("Unsent");
    }

    @Test
    void aNewCommentOnALineWithAResolvedConversationIsUnresolved() throws IOException, InterruptedException {
        long review = repository.review(owner, number, "REQUEST_CHANGES", "Rename it", Map.of("a.txt", "Old"));
        JsonNode comments = owner.get(repository.at("/pulls/" + number + "/reviews/" + review + "/comments"));
        owner.submit(
                "/" + repository.name() + "/issues/resolve_conversation",
                "origin=timeline&action=Resolve&comment_id=" + comments.at("/0/id"));
        assertThat(forge.unresolvedThreads(number)).isEmpty();

        repository.review(owner, number, "REQUEST_CHANGES", "Once more", Map.of("a.txt", "New"));

        assertThat(forge.unresolvedThreads(number)).containsExactly("a.txt:1\n" + owner.login() + ": New");
    }

    @Test
    void mergingIsRefusedWhereSquashesAreOff() {
        owner.patch(repository.at(""), Map.of("has_pull_requests", true, "allow_squash_merge", false));

        Adapters.assertFails(Kind.REJECTED, "Squash merges", () -> forge.checkMerging(Optional.empty()));
    }

    @Test
    void evenAnAdministratorsTokenWaitsForApprovalsAndChecks() {
        repository.grant(repository.bot(), "admin");
        repository.protect(Map.of(
                "required_approvals",
                1,
                "enable_status_check",
                true,
                "status_check_contexts",
                List.of("ci / *", "{lint,style}")));
        repository.review(repository.stranger(), number, "APPROVED", "", Map.of());
        assertBlocked(Optional.empty());

        repository.review(owner, number, "APPROVED", "", Map.of());
        repository.report(head, "ci / test (a/b)", "failure", "");
        assertBlocked(Optional.of(
                "the required check ci / test (a/b) has failed, and the required check {lint,style} hasn't reported"));

        repository.report(head, "ci / test (a/b)", "success", "");
        repository.report(head, "style", "success", "");
        awaitMergeability(Mergeability.MERGEABLE);
        merge();
        assertThat(read().state()).isEqualTo(PullRequest.State.MERGED);
    }

    @Test
    void aRuleAgainstOutdatedBranchesIsReadOrElseLearntFromARefusal() {
        repository.protect(Map.of("block_on_outdated_branch", true));
        head = mirror.commit("outdated", "c.txt", "c\n");
        mirror.commit("main", "b.txt", "b\n");
        number = forge.open(proposal("Add a basket", "").branch("outdated").build())
                .number();
        Adapters.eventually(() -> {
            Adapters.assertFails(Kind.REJECTED, "behind", this::merge);
            assertThat(read().mergeability()).isEqualTo(Mergeability.BEHIND);
        });

        repository.grant(repository.bot(), "admin");
        forge = Adapters.forge(repository).build();
        awaitMergeability(Mergeability.BEHIND);
    }

    @Test
    void anApprovalOfAnEarlierCommitIsLearntNotToCount() {
        repository.protect(Map.of("required_approvals", 1, "ignore_stale_approvals", true));
        repository.review(owner, number, "APPROVED", "", Map.of());
        head = mirror.commit(BRANCH, "a.txt", "changed\n");

        Adapters.eventually(() -> assertThat(owner.get(repository.at("/pulls/" + number + "/reviews"))
                        .at("/0/stale")
                        .asBoolean())
                .isTrue());
        Adapters.eventually(() -> Adapters.assertFails(Kind.REJECTED, "approvals", this::merge));
        assertBlocked(Optional.empty());
    }

    @Test
    void aBaseThatMovesCleanlyIsNeverAConflictAndStopsAPinnedMerge() {
        String before = mirror.fetch().tip("main").orElseThrow();
        mirror.commit("main", "b.txt", "b\n");
        Adapters.assertFails(Kind.REJECTED, "has moved", () -> forge.merge(number, head, before, "Title", "Body"));

        // Gitea's answer during its check, which is too brief to catch.
        JsonNode pull = repository.pull(number);
        Instant pushed = GiteaApi.instant(pull.at("/base/repo/updated_at"));
        assertThat(new Conflicts().judge(pull, pushed.plusSeconds(3))).isEqualTo(Mergeability.UNKNOWN);
        assertThat(new Conflicts().judge(pull, pushed.plusSeconds(600))).isEqualTo(Mergeability.CONFLICTING);
    }

    @Test
    void aMergedPullRequestKeepsItsHeadAndItsBranchsName() {
        owner.patch(repository.at(""), Map.of("default_delete_branch_after_merge", true));
        Adapters.eventually(this::merge);
        String later = mirror.commit(BRANCH, "later.txt", "later\n");
        assertThat(read().head()).isEqualTo(head);

        forge.deleteBranch(BRANCH, later);

        assertThat(Adapters.forge(repository).build().onBranch(BRANCH))
                .extracting(PullRequest::branch, PullRequest::head)
                .containsExactly(tuple(BRANCH, head));
    }

    @Test
    void anAgentsWordsNeitherCloseNorReopenAnIssue() {
        List<Long> issues = IntStream.range(0, 4)
                .mapToObj(any -> repository.file(owner, "Another", ""))
                .toList();
        repository.close(issues.get(1));
        String agents = Prose.inert(
                "Fixes !%d, reopens #%d, closes %s/%s/pulls/%d"
                        .formatted(
                                issues.get(0), issues.get(1), repository.endpoint(), repository.name(), issues.get(2)),
                "#9");

        Adapters.eventually(() -> forge.merge(number, head, "Add a basket", agents + "\n\nCloses #" + issues.get(3)));

        Adapters.eventually(() -> assertThat(issues)
                .extracting(issue -> repository.issue(issue).path("state").asText())
                .containsExactly("open", "closed", "open", "closed"));
    }

    @Test
    void aForksPullRequestIsNeverTheBranchsOwn() {
        GiteaUser stranger = repository.stranger();
        stranger.post(repository.at("/forks"), Map.of());
        stranger.post(
                repository.at("/pulls"),
                Map.of("head", stranger.login() + ":" + BRANCH, "base", "main", "title", "Mine"));

        assertThat(forge.onBranch(BRANCH)).extracting(PullRequest::number).containsExactly(number);
    }

    @Test
    void aPullRequestThatWasPushedWithNoBranchIsNoBranchsOwn() {
        mirror.fetch().run("push", "--quiet", repository.ownersUrl(), BRANCH + ":refs/for/main/issue-2");

        assertThat(repository.pull(number + 1).path("state").asText()).isEqualTo("open");
        assertThat(forge.onBranch(owner.login() + "/issue-2")).isEmpty();
    }

    @Test
    void peoplesEditsOutlastAnUpdateAndATitleMakesNoDraft() {
        String path = repository.at("/pulls/" + number);
        assertThat(forge.open(proposal("[wip] " + "é".repeat(300), "Refs #1").build())
                        .draft())
                .isFalse();
        forge.open(proposal("Add a cart", "Refs #1").draft(true).build());
        assertThat(repository.pull(number).path("title").asText()).isEqualTo("WIP: Add a cart");
        assertBlocked(Optional.of("it is a draft"));
        owner.patch(
                path,
                Map.of(
                        "title",
                        "WIP: My title",
                        "body",
                        "My note\r\n" + repository.pull(number).path("body").asText()));

        forge.open(proposal("Add a trolley", "Refs #2").build());

        assertThat(repository.pull(number).path("title").asText()).isEqualTo("My title");
        assertThat(repository.pull(number).path("body").asText())
                .contains("My note", "Refs #2")
                .doesNotContain("Refs #1");
    }

    @Test
    void theConversationShowsInARead() {
        repository.review(owner, number, "COMMENT", "Not in the conversation", Map.of("a.txt", "Nor this"));
        long comment = repository.comment(owner, number, "/sluice retry");

        assertThat(read().latestComment()).contains(Long.toString(comment));
        assertThat(forge.discussion(number)).extracting(Comment::source).containsExactly(Comment.Source.TEAMMATE);
    }

    @Test
    void diagnosisNamesWhatWouldStopAMerge() {
        assertThat(forge.diagnose()).isEmpty();
        forge.checkMerging(Optional.of("main"));
        owner.patch(repository.at(""), Map.of("has_pull_requests", true, "allow_squash_merge", false));
        repository.grant(repository.bot(), "admin");
        repository.protect(Map.of(
                "enable_merge_whitelist",
                true,
                "require_signed_commits",
                true,
                "dismiss_stale_approvals",
                true,
                "protected_file_patterns",
                "*.lock"));

        assertThat(String.join("\n", forge.diagnose()))
                .contains("merge allowlist", "signed commits", "drops approvals", "protected files", "Squash merges");
        Adapters.assertFails(Kind.REJECTED, "merge allowlist", () -> forge.checkMerging(Optional.empty()));
        assertThat(forge.diagnose("trunk")).anyMatch(warning -> warning.contains("no branch trunk"));
        assertBlocked(Optional.of("Sluice's account may not merge into main"));
    }

    private void assertBlocked(Optional<String> obstacle) {
        Adapters.eventually(() -> assertThat(read())
                .extracting(PullRequest::mergeability, PullRequest::obstacle)
                .containsExactly(Mergeability.BLOCKED, obstacle));
        Adapters.assertFails(Kind.REJECTED, "won't merge", this::merge);
    }

    private void awaitMergeability(Mergeability expected) {
        Adapters.eventually(() -> assertThat(read().mergeability()).isEqualTo(expected));
    }

    private void merge() {
        forge.merge(number, head, "Add a basket", "Refs #1");
    }

    private PullRequest read() {
        return forge.read(Set.of(number)).get(0);
    }

    private static Proposal.Builder proposal(String title, String body) {
        return Proposal.builder().branch(BRANCH).base("main").title(title).body(body);
    }
}
