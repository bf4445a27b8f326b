package dev.sluice.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Proposal;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.github.GitHubSimulator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What people do to a pull request's title and body outlasts Sluice's pushes. Each push is by a fresh forge. */
class GitHubDescriptionTest extends Simulated {
    private static final String BRANCH = "agent/issue-1";
    private static final String FIRST = """
            Refs #1

            The review failed.

            ## Summary

            Adds a basket.

            ```
            make test
            ```

            ## Web
            - [ ] Tested
            - [x] Documented
            - [ ] Optional

            ## Mobile
            - [ ] Tested""";

    private long number;

    @BeforeEach
    void commit() {
        github.git().commit(BRANCH, "a.txt", "a\n");
    }

    @Test
    void ticksLinesAndDeletionsStayWhileSluicesPartIsRenewed() {
        UnaryOperator<String> people = text -> "Hold until Friday.\n\n"
                + text.replace("Mobile\n- [ ]", "Mobile\n- [X]")
                        .replace("[x] Documented", "[ ] Documented")
                        .replace("- [ ] Optional\n", "")
                        .replace("## Summary\n", "## Summary\n\n```\nmake demo\n```\n")
                        .replace("## Web", "See the design.\n\n## Web");
        push("Title", FIRST);
        edit(text -> people.apply(text).replace("\n", "\r\n") + "\r\n\r\nP.S. Thanks!");
        String second = FIRST.replace("failed", "passed")
                .replace("a basket", "a blue basket")
                .replace("make test", "make check");

        push("Title", second);

        assertThat(shown()).isEqualTo(people.apply(second) + "\n\nP.S. Thanks!");
        assertThat(github.requestsDuring(() -> push("Title", second))).noneMatch(Request::isWrite);
    }

    @Test
    void aLineThatBothChangedIsThereTwiceAndAMovedOneIsStillSluices() {
        push("Title", "The review failed.\n\nAdds a basket.\n\nRefs #1");
        edit(text -> text.replace("The review failed.\n\n", "")
                .replace("basket", "trolley")
                .replace("#1", "#1\n\nThe review failed."));

        push("Title", "The review passed.\n\nAdds a cart.\n\nRefs #1");

        assertThat(shown())
                .contains("Adds a trolley.", "Adds a cart.", "passed")
                .doesNotContain("failed", "basket");
    }

    @Test
    void aPersonsTickOutlastsSluicesOwnTicksAndTheBoxItself() {
        push("Title", "- [ ] Tested\n- [ ] Documented");
        edit(text -> text.replace("[ ] Tested", "[x] Tested"));

        push("Title", "- [x] Tested\n- [x] Documented");
        assertThat(shown()).isEqualTo("- [x] Tested\n- [x] Documented");
        push("Title", "- [ ] Tested\n- [ ] Documented");
        assertThat(shown()).isEqualTo("- [x] Tested\n- [ ] Documented");
        push("Title", "No boxes.");
        assertThat(shown()).isEqualTo("- [x] Tested\n\nNo boxes.");
        push("Title", "- [ ] Tested");
        assertThat(shown()).isEqualTo("- [x] Tested");
    }

    @Test
    void aTitleFollowsSluicesUntilAPersonChangesIt() {
        push("First", FIRST);
        push("Second", FIRST);
        assertThat(github.pulls().get(number).title()).isEqualTo("Second");

        github.project().rename(number, GitHubSimulator.MAINTAINER, "Mine");
        push("Second", FIRST);
        push("Third", FIRST);

        assertThat(github.pulls().get(number).title()).isEqualTo("Mine");
    }

    @Test
    void anAdoptedBodyStaysAndNothingInItIsRepeated() {
        number = github.pulls().open(BRANCH, "Old title", "Mine.\n\nRefs #1\n\n- [x] Tested");

        push("Title", "Refs #1\n\nAdds a basket.\n\n- [ ] Tested");

        assertThat(shown()).isEqualTo("Mine.\n\nRefs #1\n\nAdds a basket.\n\n- [x] Tested");
    }

    @Test
    void onlySluicesPartIsCutToFit() {
        String note = "n".repeat(30_000);
        push("Title", "Short.");
        edit(text -> text + "\n\n" + note);

        push("Title", "s".repeat(60_000));

        assertThat(github.pulls().get(number).body()).hasSizeLessThanOrEqualTo(65_536);
        assertThat(shown()).startsWith("sss").contains("too long").endsWith(note);
    }

    private void push(String title, String body) {
        Proposal proposal = Proposal.builder()
                .branch(BRANCH)
                .base("main")
                .title(title)
                .body(body)
                .build();
        number = forge(github).build().open(proposal).number();
    }

    private void edit(UnaryOperator<String> change) {
        github.project()
                .editBody(
                        number,
                        GitHubSimulator.MAINTAINER,
                        change.apply(github.pulls().get(number).body()));
    }

    private String shown() {
        return github.pulls().get(number).body().replaceAll("\\s*<!--.*-->", "");
    }
}
