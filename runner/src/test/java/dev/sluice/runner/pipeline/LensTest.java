package dev.sluice.runner.pipeline;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Verdict;
import dev.sluice.testing.Puppet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A project's own lenses, each one more review of the same commit. */
class LensTest extends PipelineCase {
    private String key;

    @BeforeEach
    void passTheBuiltInReview() throws IOException {
        Path changelog = Files.writeString(dir.resolve("changelog.md"), "Is {{key}} in the changelog?");
        Path api = Files.writeString(dir.resolve("api.md"), "Is the API kept?");
        rig.restart(project -> project.putLenses("changelog", changelog).putLenses("api", api));
        key = Tickets.reviewing(rig);
        pass();
    }

    private void pass() {
        rig.answer(key, REVIEW, Puppet.says(Verdict.PASS));
    }

    private List<String> lenses() {
        return rig.agent.calls().stream()
                .filter(call -> call.stage() == REVIEW)
                .map(call -> call.lens().orElse("built-in"))
                .toList();
    }

    @Test
    void thePullRequestOpensOnlyOnceEachHasPassed() {
        assertThat(rig.agent.lastPrompt(key, REVIEW)).contains("Is " + key + " in the changelog?");
        pass();
        assertThat(rig.status(key).pullRequest()).isEmpty();
        pass();

        assertThat(lenses()).containsExactly("built-in", "changelog", "api");
        assertThat(rig.pr(key).draft()).isFalse();
    }

    @Test
    void aFindingOfOneIsReworkedAndEveryReviewSeesTheRework() {
        rig.answer(key, REVIEW, Puppet.finds("No entry for the basket"));
        assertThat(rig.agent.lastPrompt(key, DEVELOP)).contains("No entry for the basket");

        rig.agent.always(REVIEW, Puppet.says(Verdict.PASS));
        rig.answer(key, DEVELOP, Puppet.develops());

        assertThat(lenses()).containsExactly("built-in", "changelog", "built-in", "changelog", "api");
        assertThat(rig.pr(key).draft()).isFalse();
    }

    @Test
    void aPushBetweenTwoStartsTheRoundAgain() {
        rig.repo.commit(rig.status(key).branch(), "by-hand.txt", "mine\n");
        rig.agent.always(REVIEW, Puppet.says(Verdict.PASS));
        pass();

        assertThat(lenses()).endsWith("built-in", "changelog", "api").hasSizeGreaterThan(4);
        assertThat(rig.pr(key).draft()).isFalse();
    }
}
