package dev.sluice.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.simulators.github.PullRequests;
import dev.sluice.testing.Puppet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConventionsOnGitHubTest extends OnGitHub {
    @Test
    void theLifecycleKeepsToThemInEveryCommit() {
        start(WorkflowType.LIFECYCLE);
        rig.restart(project -> project.branchPrefix("feat/"));
        github.git().commit("main", "pull_request_template.md", "## Summary\n\nFixes #\n\n## Checklist\n- [ ] Tests\n");
        rig.agent.waitAt(Stage.REVIEW).always(Stage.LESSONS, Puppet.writes("AGENTS.md", "Test it.\n"));
        long issue = queue("Feat(cart): Add a basket.");
        String key = "#" + issue;
        String title = "feat(cart): add a basket (" + key + ")";

        pollUntil("it is under review", () -> rig.agent.waitingAt(key).isPresent());
        github.git().commit("main", "meanwhile.txt", "more\n");
        rig.agent.always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        rig.answer(key, Stage.REVIEW, Puppet.says(Verdict.PASS));
        pollUntilIn(issue, "Done");

        PullRequests.View pull = github.pulls().all().get(0);
        assertThat(pull.branch()).isEqualTo("feat/issue-" + issue);
        assertThat(pull.title()).isEqualTo(title);
        assertThat(pull.body())
                .contains("## Summary\n\nWrote issue-", "- [ ] Tests")
                .doesNotContain("Fixes");
        assertThat(github.git()
                        .run("log", "--first-parent", "--format=%s", "main.." + pull.head())
                        .lines())
                .containsOnly(title, "docs: record what was learnt (" + key + ")", "Merge branch 'main'");
        assertThat(github.git().message("main").strip())
                .isEqualTo(title + "\n\nRefs " + key + "\n\nWrote issue-" + issue + ".txt");
    }

    @ParameterizedTest
    @CsvSource({"agent/, feat/, sluice.db", "agent/, feat/, ''", "feat-, agent/, ''", "feat/, feat/, ''"})
    void anIssueFindsItsPullRequestThoughThePrefixChangedAndTheStateWasLost(String before, String after, String lost) {
        start(WorkflowType.PIPELINE);
        rig.restart(project -> project.branchPrefix(before));
        long issue = queue("feat: add a basket");
        String key = "#" + issue;
        pollUntil("it is open", () -> !github.pulls().all().isEmpty());
        String work = github.pulls().all().get(0).head();

        rig.restart(project -> {
            Disk.delete(rig.state.resolve(lost));
            return project.branchPrefix(after);
        });
        polls(1);
        pollUntil("it is open again", () -> rig.state(key).equals("pr_open"));

        assertThat(github.pulls().all()).hasSize(1);
        assertThat(rig.pr(key).branch()).isEqualTo(before + "issue-" + issue);
        assertThat(github.git().contains(rig.pr(key).head(), work)).isTrue();
    }

    @Test
    void aCardThatRanUnderAFormerPrefixIsNotTakenForAPersons() {
        start(WorkflowType.LIFECYCLE);
        rig.restart(project -> project.branchPrefix("feat/"));
        github.settings().requireApproval();
        long issue = queue("Add a basket");
        pollUntil(
                "the label is on",
                () -> github.pulls().all().stream()
                        .anyMatch(pull -> pull.labels().contains("echo:merge-ready")));

        rig.restart(project -> {
            Disk.delete(rig.state.resolve("sluice.db"));
            return project.branchPrefix("bot/");
        });

        pollUntilIn(issue, "Needs Human");
    }
}
