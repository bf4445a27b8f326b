package dev.sluice.workflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProseTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Fix x86-64 build of @acme/ui",
                "Fix UTF-8, SHA-256 and gpt-4 handling for COVID-19 data (CVE-2024-12345)",
                "Fixes CVE-2024-12345",
                "Write to first.last+shop@example.com or first_@example.com, and pin lodash@4.17.21",
                "See https://github.com/acme/shop/issues/12, #12 and [the thread](https://github.com/acme/shop/pull/3#r1)",
                "See https://linear.app/acme/issue/ENG-7/basket and https://example.com/@acme?q=ENG-7",
                "The border is #123456. Fix #1a2b3c too",
                "Add `@Override`, ``@Test `x` `` and `ENG-7`",
                "Before:\n```java\n@Test\nvoid a() {}\n\n@Test\n```\nAfter.",
                "Use rows[skip_count], [skip to content](#main) and a - [x] list",
                "/api/users now pages, and /health is unchanged",
                "Refs ENG-1. The prefix #4 and agent/eng-7 stay",
                "sort-by: name\nmanaged-by: helm\ndepends-on: db",
                "Fix RS-232 timing, and fix UTC-5",
                "Note: sorted-by date\n\nBREAKING CHANGE: no more XML",
                "\uD83D\uDC69\u200D\uD83D\uDCBB \u0645\u06CC\u200C\u0631\u0648\u0645 costs $1 \\o/",
            })
    void ordinaryTextAndLinksAreUnchanged(String text) {
        assertThat(Prose.inertDescription(text, "ENG-1")).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Docs [skip ci]                          | Docs (skip ci)
            [CI SKIP][No CI] [skip actions]         | (CI SKIP)(No CI) (skip actions)
            a[actions skip](b) `[skip-ci]`          | a(actions skip)(b) `(skip-ci)`
            [skip netlify] [CF-Pages-Skip]          | (skip netlify) (CF-Pages-Skip)
            [skip some-service]                     | (skip some-service)
            ***NO_CI***                             | (NO CI)
            Skip-Checks:true                        | Skip Checks =true
            /approve                                | `/approve`
            /deploy production                      | `/deploy` production
            bors r+                                 | `bors` r+
            Reviewed-by: A <a@example.com>          | Reviewed by A <a@example.com>
            Release-As: 9.0.0                       | Release As 9.0.0
            This fixes #12.                         | This fixes # 12.
            CLOSES: GH-12, resolved acme/shop#3     | CLOSES: GH 12, resolved acme/shop# 3
            `Fixes #12` and **Closes:**#3           | `Fixes # 12` and **Closes:**# 3
            Fixes #12 and DES-7                     | Fixes # 12 and DES 7
            Fixes [#1](https://a.b/c/d/issues/1)    | Fixes ticket [#1](https://a.b/c/d/issues/1)
            Fix https://github.com/a/b/issues/12    | Fix ticket https://github.com/a/b/issues/12
            Part of https://linear.app/a/issue/B-2  | Part of ticket https://linear.app/a/issue/B-2
            Fixes ENG-1, DES-5 and eng-256          | Fixes ENG 1, DES 5 and eng 256
            Like ENG-7, unlike ENG-1                | Like ENG 7, unlike ENG-1
            Thanks, @octocat. Add @Override         | Thanks, `@octocat`. Add `@Override`
            A stray ` and @octocat                  | A stray ` and (at)octocat
            `@claude` or @dependabot merge          | `(at)claude` or (at)dependabot merge
            """)
    void whatAServiceWouldActOnIsVisiblyReworded(String text, String expected) {
        assertThat(Prose.inert(text, "ENG-1")).isEqualTo(expected);
    }

    @Test
    void aCommitKeepsItsSignOffsButADescriptionCannotForgeAny() {
        String text = "Add it\n\nSigned-off-by: A <a@example.com>\nCo-Authored-By: B <1+b@users.example.com>";

        assertThat(Prose.inert(text, "ENG-1")).isEqualTo(text);
        assertThat(Prose.inertDescription(text, "ENG-1"))
                .isEqualTo("Add it\n\nSigned off by A <a@example.com>\nCo Authored By B <1+b@users.example.com>");
    }

    @Test
    void invisibleCharactersAreDroppedAndHideNothing() {
        assertThat(Prose.inert("\uFEFFx86-\u206064 [skip\u200B ci]\u202E\r\n/mer\u200Dge", ""))
                .isEqualTo("x86-64 (skip ci)\n`/merge`");
    }

    @Test
    void noMixtureLeavesADirectiveOrChangesAgain() {
        List<String> pieces = List.of(
                "[",
                "]",
                "[skip ci]",
                "skip ci",
                " ",
                " ",
                "\n",
                "`",
                "```",
                "***",
                "NO_CI",
                "fixes",
                ":",
                "#12",
                "ENG-7",
                "@octocat",
                "/merge",
                "skip-checks",
                "true",
                "\u2060",
                "$1",
                "\\");
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            String text = random.ints(8, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());

            String safe = Prose.inert(text, "ENG-1");

            assertThat(safe)
                    .as(text)
                    .doesNotContain("[skip ci]", "***NO_CI***", "skip-checks:", "\u2060")
                    .doesNotContainPattern("\\bfixes:?\\s+(#12|ENG-7)\\b(?!-)|(?m)^ */merge(\\s|$)")
                    .isEqualTo(Prose.inert(safe, "ENG-1"));
        }
    }

    @Test
    void aMegabyteOfAnythingIsTaken() {
        for (String piece : List.of("a", "`", " ", "[", "fix ", "@a ", "A-1, ")) {
            assertThat(Prose.inert(piece.repeat((1 << 20) / piece.length()), ""))
                    .isNotEmpty();
        }
    }

    @Test
    void aLongFailureKeepsItsStartAndItsLastWords() {
        assertThat(Prose.bothEnds("failed:\n" + "😀".repeat(50) + "\nno disk", 20))
                .isEqualTo("failed: 😀…😀😀 no disk");
        assertThat(Prose.bothEnds("failed:\nno disk", 15)).isEqualTo("failed: no disk");
    }
}
