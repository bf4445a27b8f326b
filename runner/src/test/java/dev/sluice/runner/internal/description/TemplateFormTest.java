package dev.sluice.runner.internal.description;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateFormTest {
    private static final String TEMPLATE = """
            <!-- Thanks!
            ## Not a heading
            -->
            ## Type of change
            - [x] Feature <!-- the usual -->

            ## What changed
            Tell the reviewers what to look at.

            Fixes # (issue)

            ## Checklist
            - [ ] Tests pass,
              also the slow ones
            """;

    @Test
    void aCommentThatNeverClosesCostsTheSummaryNothing() {
        String summary = "The parser now drops <!-- at the start.\n\nBREAKING CHANGE: the API changed.";

        assertThat(describe(TEMPLATE, summary)).contains(summary);
    }

    @Test
    void aPlainSummaryGoesUnderTheHeadingThatAsksForIt() {
        assertThat(describe(TEMPLATE, "Added a basket.")).isEqualTo("""
                Refs ENG-1

                It passed.

                ## Type of change
                - [ ] Feature

                ## What changed

                Added a basket.

                Tell the reviewers what to look at.

                Refs ENG-1

                ## Checklist
                - [ ] Tests pass,
                  also the slow ones""");
    }

    @Test
    void aFilledFormIsKeptAndGetsBackWhatItLeftOut() {
        String summary = "### type of change\n* [x] Feature\n\n## What changed:\nAdded a basket.";

        assertThat(describe(TEMPLATE, summary))
                .isEqualTo("Refs ENG-1\n\nIt passed.\n\n" + summary
                        + "\n\n## Checklist\n- [ ] Tests pass,\n  also the slow ones");
    }

    @ParameterizedTest
    @ValueSource(strings = {"**What this does**:", "Description\n---", "# Why?"})
    void headingsComeInSeveralSpellings(String heading) {
        assertThat(describe("Read this first.\n\n" + heading + "\n\n## Notes", "Added it."))
                .endsWith("Read this first.\n\n" + heading + "\n\nAdded it.\n\n## Notes");
    }

    @Test
    void withNoFittingHeadingTheSummaryComesFirst() {
        assertThat(describe("- [ ] Tests\n```sh\n# Description\n<!-- kept -->", "Added it."))
                .endsWith("Added it.\n\n- [ ] Tests\n```sh\n# Description\n<!-- kept -->\n```");
    }

    @Test
    void withNoSummaryTheFormIsBlank() {
        assertThat(new TemplateForm("## Summary\n<!-- never closed\n", "ENG-1").describe("Refs ENG-1", ""))
                .isEqualTo("Refs ENG-1\n\n## Summary");
    }

    @Test
    void theFormClosesCallsAndOrdersNothing() {
        String form = "See how it fixes <!-- such as -->#12 and resolves ENG-7.\n/approve\ncc @ada\n\n## What it fixes";

        assertThat(describe(form, "#13 was wrong"))
                .doesNotContain("#12", "#13", "ENG-7", "\n/approve", " @ada")
                .contains("was wrong");
    }

    @Test
    void aSquashCommitKeepsOnlyWhatWasWritten() {
        assertThat(SquashMessage.of("ENG-1", "ENG-1: Add", describe(TEMPLATE, "Added it."), Optional.of(TEMPLATE)))
                .isEqualTo("Refs ENG-1\n\nIt passed.\n\n## What changed\n\nAdded it.");
    }

    @Test
    void aCodeBlockReachesTheSquashCommitOnlyIfItWasWrittenIn() {
        String form = "## Kind\n```\n[ ] Fix\n```\n## Usage\n```sh\nshop\n```";
        String filled = "## Kind\n```\n[x] Fix\n```\n## Usage\n```sh\nshop\nshop add\n```";

        assertThat(SquashMessage.of("T-1", "T-1: Add", filled, Optional.of(form)))
                .isEqualTo("## Usage\n```sh\nshop\nshop add\n```");
    }

    @Test
    void wrappingMakesNoDirectiveOfAWord() {
        String body = "x".repeat(70) + " /deploy " + "and more ".repeat(9);

        assertThat(SquashMessage.of("T-1", "feat: add (T-1)", body, Optional.empty()))
                .contains("\n`/deploy` and");
        assertThat(SquashMessage.of("T-1", "T-1: Add", body, Optional.empty())).isEqualTo(body);
    }

    private static String describe(String template, String summary) {
        return new TemplateForm(template, "ENG-1").describe("Refs ENG-1\n\n" + summary + "\n\nIt passed.", summary);
    }
}
