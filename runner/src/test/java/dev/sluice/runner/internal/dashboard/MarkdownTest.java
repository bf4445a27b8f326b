package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class MarkdownTest {
    private static String html(String text) {
        StringOutput html = new StringOutput();
        Markdown.of(text).writeTo(new OwaspHtmlTemplateOutput(html));
        return html.toString();
    }

    @Test
    void rendersWhatAgentsWrite() {
        assertThat(html("\uFEFF# Done\r\none\r\n~~two~~\r\n\r\n- [x] tested\r\n\r\n| a |\r\n|---|\r\n| `b` |"))
                .contains("<h3>Done</h3>", "one<br>\n<del>two</del>", "type=\"checkbox\"", "<td><code>b</code></td>");
    }

    @Test
    void markupStaysText() {
        assertThat(html("<script>\nalert(1)\n</script>\n\nA <img src=x onerror=alert(1)> <!-- b -->\n```toast\nc\n```"))
                .contains("&lt;script&gt;<br>\nalert(1)", "&lt;img src=x", "&lt;!-- b --&gt;", "<pre><code>c")
                .doesNotContain("<script", "<img", "toast");
    }

    @Test
    void onlyWebAndMailAddressesAreLinksAndImagesLoadNothing() {
        assertThat(html("[a](javascript:alert(1)) [b](/pause) [c](//host) <data:text/html,d> [e](JAVA&#115;CRIPT:x)"))
                .isEqualTo("<p>a b c data:text/html,d e</p>\n");
        assertThat(html("![shot](https://a.example/s.png) <me@a.example> [![b](http://b.example)](HTTP://c.example)"))
                .isEqualTo("<p><a href=\"https://a.example/s.png\" rel=\"noreferrer\">shot</a> "
                        + "<a href=\"mailto:me@a.example\" rel=\"noreferrer\">me@a.example</a> "
                        + "<a href=\"HTTP://c.example\" rel=\"noreferrer\">b</a></p>\n");
    }

    @Test
    @Timeout(60)
    void hugeAndDeepTextsAreShownInBoundedTimeAndSpace() {
        int n = Markdown.LONGEST / 10;
        for (String text : List.of(
                ">".repeat(9 * n),
                "- ".repeat(4 * n),
                "*a ".repeat(n) + " a*".repeat(n),
                "*".repeat(4 * n) + "a" + "*".repeat(4 * n),
                "~~a ".repeat(n) + " a~~".repeat(n),
                "![".repeat(n) + "a" + "](b)".repeat(n),
                "[".repeat(4 * n) + "]".repeat(4 * n),
                "[a](<b".repeat(n),
                "[a](".repeat(2 * n),
                "a <!--".repeat(n),
                "|a".repeat(n) + "\n" + "|-".repeat(n) + "\n" + "|b\n".repeat(n),
                "[a]: http://" + "b".repeat(4 * n) + "\n\n" + "[a] ".repeat(n),
                "<b>".repeat(30 * n))) {
            assertThat(html(text + "\n\nThe end"))
                    .hasSizeLessThan(20 * text.length())
                    .contains("The end")
                    .doesNotContain("<b>");
        }
    }
}
