package dev.sluice.repositories;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Agent;
import dev.sluice.port.Proposal;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import dev.sluice.testing.TestRepository;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Titles and the pull request template, on the local board and forge. */
class TitlesAndTemplatesTest {
    private static final String TEMPLATE = """
            \uFEFF## Summary
            <!-- Be brief. -->
            Say what changed.

            Closes #

            ## Checklist
            - [x] I ran the tests
            """.replace("\n", "\r\n");

    @TempDir
    Path dir;

    private Rig rig;

    @BeforeEach
    void open() {
        rig = Rig.local(dir);
        rig.agent.always(Stage.DEVELOP, says("Added it.")).always(Stage.REVIEW, Puppet.says(Verdict.PASS));
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aConventionalTitleStaysConventional() {
        rig.agent.always(Stage.DEVELOP, says("It adds a basket. ".repeat(20)));

        String key = rig.add("feat: add a basket", "Todo");

        assertThat(List.of(subjects("main..agent/t-1"), proposal(key).title()))
                .containsOnly("feat: add a basket (T-1)");
        assertThat(squash(key).lines())
                .startsWith("feat: add a basket (T-1)", "", "Refs T-1")
                .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(100));
    }

    @Test
    void aProjectMayGiveOtherTitlesAType() {
        rig.restart(project -> project.commitType("chore"));

        String key = rig.add("Checkout: button is broken", "Todo");

        assertThat(List.of(subjects("main..agent/t-1"), proposal(key).title()))
                .containsOnly("chore: checkout: button is broken (T-1)");
        assertThat(squash(key)).startsWith("chore: checkout: button is broken (T-1)\n");
    }

    @ParameterizedTest
    @CsvSource({"test: cover it, test: cover it", "Cover it, feat: add a basket (T-1)"})
    void theAgentsOwnCommitsAreFoldedUnlessTheyAreConventionalToo(String message, String subject) {
        rig.agent.always(Stage.DEVELOP, call -> {
            Puppet.writes("a.txt", "a\n").run(call);
            TestRepository.gitIn(call.worktree(), "add", "a.txt");
            TestRepository.gitIn(call.worktree(), "commit", "-m", message);
            return Puppet.says(Verdict.DONE).run(call);
        });

        rig.add("feat: add a basket", "Todo");

        assertThat(subjects("main..agent/t-1")).isEqualTo(subject);
        assertThat(rig.repo.git("log", "-1", "--format=%B", "agent/t-1")).contains(message);
    }

    @Test
    void theAgentFillsInTheBasesTemplate() {
        rig.repo.commit("main", ".github/PULL_REQUEST_TEMPLATE.md", TEMPLATE);
        String filled = "## Summary\nAdded it.\n\n## Checklist\n- [x] I ran the tests";
        rig.agent.always(Stage.DEVELOP, call -> {
            Puppet.writes(".github/PULL_REQUEST_TEMPLATE.md", "## Mine\n").run(call);
            return says(filled).run(call);
        });

        String key = rig.add("Add a basket", "Todo");

        assertThat(rig.agent.lastPrompt(key, Stage.DEVELOP)).contains("## Summary\n<!-- Be brief. -->\n", "Refs T-1");
        assertThat(proposal(key).body())
                .startsWith("Refs T-1\n\nAn agent reviewed")
                .endsWith("passed it.\n\n" + filled);
        assertThat(squash(key)).endsWith("## Summary\nAdded it.");
    }

    @Test
    void anAgentThatIgnoresItStillGetsItWithNothingTicked() {
        rig.repo.commit("main", "docs/pull_request_template.md", TEMPLATE);
        rig.agent.always(Stage.REVIEW, Puppet.finds("No test"));

        String key = rig.add("Add a basket", "Todo");

        assertThat(proposal(key).draft()).isTrue();
        assertThat(proposal(key).body())
                .startsWith("Refs T-1\n\n**This change did not pass review**")
                .contains("## Summary\n\nAdded it.\n", "## Checklist\n- [ ] I ran the tests\n\nOpen findings")
                .doesNotContain("Closes", "<!--", "\r", "\uFEFF");
    }

    @Test
    void aJobThatIsSentBackIsNotAskedForTheFormAgain() {
        rig.repo.commit("main", "pull_request_template.txt", TEMPLATE);
        rig.agent.waitAt(Stage.DEVELOP);
        String key = rig.add("Add a basket", "Todo");

        rig.answer(key, Stage.DEVELOP, call -> {
            Puppet.writes(".env", "A=1\n").run(call);
            return says("## Summary\nAdded it.").run(call);
        });
        assertThat(rig.agent.lastPrompt(key, Stage.DEVELOP)).doesNotContain("## Checklist");
        rig.answer(key, Stage.DEVELOP, call -> {
            TestRepository.gitIn(call.worktree(), "rm", ".env");
            return says("Removed the file.").run(call);
        });

        assertThat(proposal(key).body()).containsOnlyOnce("## Summary").contains("Removed the file.", "- [ ] I ran");
    }

    @Test
    void ofSeveralTemplatesTheTitleChoosesAndOneThatIsTooLongIsPassedOver() {
        rig.repo.commit("main", ".github/pull_request_template.md", "## Long\n" + "x".repeat(20_000));
        rig.repo.commit("main", ".github/PULL_REQUEST_TEMPLATE/bug_fix.md", "## The bug\n");
        rig.repo.commit("main", ".github/PULL_REQUEST_TEMPLATE/feature.md", "## The feature\n");

        assertThat(proposal(rig.add("fix: mend the total", "Todo")).body()).endsWith("Added it.\n\n## The bug");
        assertThat(proposal(rig.add("Add a basket", "Todo")).body()).doesNotContain("##");
    }

    private static Agent says(String text) {
        return call -> Puppet.develops().run(call).toBuilder().text(text).build();
    }

    private Proposal proposal(String key) {
        return rig.forge().proposal(rig.pr(key).number());
    }

    private String subjects(String range) {
        return rig.repo.git("log", "--format=%s", range);
    }

    private String squash(String key) {
        rig.desk.merge(rig.pr(key).number());
        return rig.repo.git("log", "-1", "--format=%B", "main");
    }
}
