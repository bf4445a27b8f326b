package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.Project;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConventionSettingsTest extends ConfigFixture {
    @Test
    void theyAreReadAsPeopleTypeThem() throws IOException {
        Project project = project(
                "repo: .",
                "BranchPrefix: ' team/feat/ '",
                "commitType: Chore",
                "operators: ['@Octocat', ' ada+sluice@example.com', 2f6b0c1e-8f0a-4d55-9c57-0a3c4c7e1b11]");

        assertThat(project.branchPrefix()).isEqualTo("team/feat/");
        assertThat(project.commitType()).contains("Chore");
        assertThat(project.operators())
                .containsExactly("@Octocat", "ada+sluice@example.com", "2f6b0c1e-8f0a-4d55-9c57-0a3c4c7e1b11");
    }

    @Test
    void aKeyWithNoValueIsLeftOut() throws IOException {
        Project project = project("repo: .", "branchPrefix:", "commitType:", "operators:");

        assertThat(project.branchPrefix()).isEqualTo("agent/");
        assertThat(project.commitType()).isEmpty();
        assertThat(project.operators()).isEqualTo(List.of());
    }

    @Test
    void aPrefixCannotLieUnderTheBase() {
        assertThatThrownBy(() -> project("repo: .", "base: develop", "branchPrefix: develop"))
                .hasMessageContainingAll("line 5: projects.shop.branchPrefix", "can't start with develop/");
    }
}
