package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Finding;
import dev.sluice.runner.Diff;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileViewTest {
    private static final String HEADER = "--- a/before\n+++ b/after\n";

    private static List<String> lines(String hunk) {
        return DiffLine.of(HEADER + hunk).stream()
                .map(line -> line.before() + " " + line.after() + " "
                        + line.code().pieces().stream()
                                .map(piece -> switch (piece.look()) {
                                    case PLAIN -> piece.text();
                                    case CHANGED -> "[" + piece.text() + "]";
                                    case STAND_IN -> "<" + piece.text() + ">";
                                })
                                .collect(Collectors.joining()))
                .toList();
    }

    private static PlacedFinding at(int line, boolean outdated) {
        var raised = new ReviewRounds.Raised(new Finding("At " + line, "", true), Optional.empty(), false);
        return new PlacedFinding(0, raised, 0, OptionalInt.of(line), outdated);
    }

    @Test
    void linesAreNumberedAndTheirChangedWordsMarkedWhateverTheyLookLike() {
        assertThat(lines("""
                @@ -1,4 +1,4 @@
                \s
                -total = a + b
                --- x
                +total = a - b
                 @@ -1 +1 @@
                +++ y
                \\ No newline at end of file
                """))
                .containsExactly(
                        "1 1 ",
                        "2 0 total = a [+] b",
                        "3 0 -- x",
                        "0 2 total = a [-] b",
                        "4 3 @@ -1 +1 @@",
                        "0 4 ++ y");
        assertThat(lines("@@ -0,0 +1 @@\n+new\n")).containsExactly("0 1 new");
        assertThat(lines("@@ -1 +0,0 @@\n-gone\n")).containsExactly("1 0 gone");
    }

    @Test
    void whatCouldHideCodeIsSpelledOut() {
        assertThat(lines("@@ -0,0 +1,2 @@\n+a\u202Eb\u200B\u001B\rc\n+" + "x".repeat(2005) + "\n"))
                .containsExactly(
                        "0 1 a<U+202E>b<U+200B><U+001B><CR>c", "0 2 " + "x".repeat(2000) + "<5 more characters>");
        assertThat(lines("@@ -1 +1 @@\n-one\r\n+one\n")).containsExactly("1 0 one<CR>", "0 1 one");
        assertThat(lines("@@ -1 +1,2 @@\n one\r\n+two\r\n")).containsExactly("1 1 one", "0 2 two");
    }

    @Test
    void aFindingUnfoldsItsLineAndOneThatFitsNoneIsStillShown() {
        var patch = new Diff.Patch(HEADER + "@@ -1,100 +1,101 @@\n+new\n" + " same\n".repeat(100), List.of());

        FileView view = FileView.of(patch, List.of(at(50, false), at(900, false), at(2, true)));

        assertThat(view.stretches()).extracting(FileView.Stretch::size).containsExactly(4, 42, 7, 48);
        assertThat(view.at(view.stretches().get(2).lines().get(3))).containsExactly(at(50, false));
        assertThat(view.apart()).containsExactly(at(900, false), at(2, true));
    }

    @Test
    void aLongFileSaysWhatIsLeftOut() {
        FileView view = FileView.of(
                new Diff.Patch(HEADER + "@@ -0,0 +1,6000 @@\n" + "+new\n".repeat(6000), List.of()), List.of());

        assertThat(view.stretches()).extracting(FileView.Stretch::size).containsExactly(FileView.MOST_LINES);
        assertThat(view.notes()).singleElement().asString().contains("1,000 changed lines");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            src/cart.py        | 3 | Elsewhere, a.txt:9              | 1:3
            ./src/cart.py      |   | See a.txt:9 and src/cart.py:4   | 1:4
            src\\cart.py       |   | The whole file                  | 1
            src/cart.py:7      |   | In the name                     | 1:7
                               |   | In `/home/me/shop/a.txt:2`, too | 0:2
                               |   | (cart.py, line 12)              | 1:12
                               |   | app/[id]/my page.tsx#L5         | 2:5
                               |   | other/a.txt:1 and data.txt:1    |
                               |   | index.js:1 is one of two        |
            """)
    void aFindingIsPlacedByItsFileOrElseByItsText(String file, Integer line, String detail, String expected) {
        var finding = new Finding(
                "Wrong",
                detail,
                true,
                Optional.ofNullable(file),
                line == null ? OptionalInt.empty() : OptionalInt.of(line));
        var paths = List.of("a.txt", "src/cart.py", "app/[id]/my page.tsx", "x/index.js", "y/index.js");

        assertThat(PlacedFinding.place(finding, paths)
                        .map(place -> place.file()
                                + (place.line().isPresent() ? ":" + place.line().getAsInt() : "")))
                .isEqualTo(Optional.ofNullable(expected));
    }
}
