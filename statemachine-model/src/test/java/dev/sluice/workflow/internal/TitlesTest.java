package dev.sluice.workflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TitlesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "feat: add a basket | feat: add a basket (ENG-1)",
                "feat(cart)!: drop coupons | feat(cart)!: drop coupons (ENG-1)",
                "'  Feat ( Cart ) ! :  Add   a basket. ' | feat(Cart)!: add a basket (ENG-1)",
                "'\uFEFFfix:\u00A0mend it\r' | fix: mend it (ENG-1)",
                "FIX: MEND THE TOTAL | fix: mend the total (ENG-1)",
                "docs():explain it | docs: explain it (ENG-1)",
                "fix: OAuth login hangs | fix: `OAuth` login hangs (ENG-1)",
                "feat: add a basket (eng-1) | feat: add a basket (ENG-1)",
                "revert: undo the fix | revert: undo the fix (refs ENG-1)",
                "fix: #12 again | fix: # 12 again (ENG-1)",
                "fix: as in ENG-7 | fix: as in ENG 7 (ENG-1)",
                "ci: go faster [skip ci] | ci: go faster (skip ci) (ENG-1)"
            })
    void aConventionalTitleStaysOne(String typed, String expected) {
        String title = Titles.of("ENG-1", typed);

        assertThat(title).isEqualTo(expected);
        assertThat(Titles.keyOf(title)).isEqualTo("ENG-1");
        assertThat(Prose.inert(title, "ENG-1")).isEqualTo(title);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Note: something",
                "Checkout: button is broken",
                "checkout(cart): broken",
                "Feature: a basket",
                "Fix the total: it is wrong",
                "test::run panics",
                "fix:",
                "Add a basket (soon)"
            })
    void anyOtherTitleFollowsTheKey(String typed) {
        String title = Titles.of("T-1", typed);

        assertThat(title).isEqualTo("T-1: " + typed);
        assertThat(Titles.keyOf(title)).isEqualTo("T-1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"word ", "x", "🧺", "fix "})
    void aLongTitleIsCutBeforeItsKey(String part) {
        String title = Titles.of("#12", "feat(cart): " + part.repeat(2000));

        assertThat(title).startsWith("feat(cart): " + part).endsWith("… (#12)").hasSizeBetween(70, 92);
        assertThat(title.codePoints()).noneMatch(point -> Character.getType(point) == Character.SURROGATE);
        assertThat(Titles.passesLint(title)).isTrue();
    }

    @Test
    void onlyATitleWithoutATypeIsGivenOne() {
        assertThat(Titles.of("T-1", Titles.typed("Add a basket", Optional.of(" Chore"))))
                .isEqualTo("chore: add a basket (T-1)");
        assertThat(Titles.typed("fix: mend it", Optional.of("chore"))).isEqualTo("fix: mend it");
    }

    @Test
    void longLinesAreWrappedAndNoWordIsCut() {
        String link = "https://example.com/" + "a".repeat(100);
        String text = "Short.\n\n  - " + "some words ".repeat(30) + link + " end\n";

        String wrapped = Prose.wrapped(text);

        assertThat(wrapped).startsWith("Short.\n\n  - some").isEqualToIgnoringWhitespace(text);
        assertThat(wrapped.lines().filter(line -> line.length() > 72)).containsExactly(link);
    }
}
