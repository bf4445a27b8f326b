package dev.sluice.adapters.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.sluice.port.Attachment;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An @@ stands for the board's own host. */
class LinksTest {
    private static final String HOST = "https://files.example";

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '^', textBlock = """
            ![The basket](@@/a/1) => The basket => /a/1
            ![](@@/a/shot%201.png "A title") => shot 1.png => /a/shot%201.png
            [log\\_1 [old\\]x].txt]( @@/a\\_b ) => log_1 [old]x].txt => /a_b
            [notes](<@@/my notes.txt>) => notes => /my%20notes.txt
            [copy](@@/a(1).png) => copy => /a(1).png
            See <@@/a.png>. => a.png => /a.png
            (See **@@/a.png?sig=1**.) => a.png => /a.png?sig=1
            |@@/a/|b| => a => /a/
            [@@/a.png](@@/a.png) => a.png => /a.png
            [![small](@@/a.png)](@@/a.png#top) => small => /a.png
            <img width="9" alt="Tom &amp; I" src="@@/a?x=1&amp;y=2" /> => Tom & I => /a?x=1&y=2
            <IMG SRC='@@/a' ALT='after'> => after => /a
            <img src=@@/a.png><img alt="another"> => a.png => /a.png
            {"href":"@@/a.pdf","size":3} => a.pdf => /a.pdf
            """)
    void findsALinkAndItsName(String markdown, String name, String path) {
        assertThat(find(markdown)).containsExactly(new Attachment(name, HOST + path));
    }

    @Test
    void linksAreDistinctAndInTheOrderOfTheirUse() {
        String markdown = """
                @@/1 ![second][Shot] [third] ![first](@@/1) @@/4

                [third]: <@@/3>
                [shot]: @@/2 "Title"
                """.replace("\n", "\r\n");

        assertThat(find(markdown)).extracting(Attachment::name).containsExactly("first", "second", "third", "4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://elsewhere.example/?next=@@/a",
                "@@.elsewhere.example/a",
                "@@@elsewhere.example/a",
                "https://me:word@files.example/a",
                "@@/a/../b",
                "![](@@/a/..)",
                "@@/a/./b",
                "@@/a/%2E%2e/b",
                "@@/a%2f..%5cb",
                "@@/a/..;/b",
                "@@/%zz",
                "@@:99999/a",
                "ftp://files.example/a",
                "https:///a https://..."
            })
    void anAddressThatLeadsElsewhereIsNotAccepted(String markdown) {
        assertThat(find(markdown)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[", "![a](", "[a][", "(<@@/", "@@/(", "()", "\\_", ".", "<img src=\"@@/a ", "]](@@/a)", " "})
    void aMegabyteOfHostileTextIsQuick(String piece) {
        String unit = piece.replace("@@", HOST);
        String markdown = "@@/" + unit.repeat(1_000_000 / unit.length()) + "\n\n![last](@@/last)";

        assertThat(assertTimeoutPreemptively(Duration.ofSeconds(10), () -> find(markdown)))
                .contains(new Attachment("last", HOST + "/last"));
    }

    private static List<Attachment> find(String markdown) {
        return Links.attachments(markdown.replace("@@", HOST), uri -> "files.example".equals(uri.getHost()));
    }
}
