package dev.sluice.runner.internal.dashboard;

import static dev.sluice.runner.internal.dashboard.Browser.MARKUP;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogBrowserTest extends InBrowser {
    private static final String BOX = "const box = document.querySelector('#log .log-box');";

    @Test
    void aGrowingLogKeepsItsPlaceAndSelectionAndAllOfItCanBeRead() throws IOException {
        Files.writeString(dir.resolve("script"), "{\"type\":\"thread.started\"}\n" + lines(1, 30_000));
        String agent = """
                cd '%s'
                tail -n +1 -f script &
                until [ -e fail ]; do sleep 0.1; done
                echo 'Error: gave up' >&2
                exit 1
                """.formatted(dir);
        site = Served.scripted(dir, agent, "TEST_PASSED");
        String page = "/tickets/shop/" + site.add("Talk", "Todo");
        site.awaitText(page, "line 30000 ");
        browser.open(site.link(page));

        print(item("started", "\"command\":" + TextNode.valueOf(MARKUP)));
        browser.awaitText("#log [data-state=open]", MARKUP);
        assertThat(below()).as("it follows at the end").isLessThan(4);
        assertThat(browser.texts("#log").get(0)).doesNotContain("line 1 ");

        browser.run(BOX + """
                    box.scrollTop -= 3000;
                    window.line = box.querySelector('samp').firstChild;
                    getSelection().setBaseAndExtent(line, line.length - 4000, line, line.length - 3000);
                    """);
        String seen = view();
        print(lines(30_001, 31_000)
                + item("completed", "\"exit_code\":3,\"aggregated_output\":\"a-listed-value\"")
                + "{\"type\":\"item.completed\",\"item\":{\"type\":\"agent_message\",\"text\":"
                + TextNode.valueOf("**Bold** " + MARKUP) + "}}\n" + MARKUP + "\n");
        browser.awaitText("#log .log-said strong", "Bold");
        Files.createFile(dir.resolve("fail"));
        browser.awaitText("#log .log-failure", "Failed: Error: gave up");

        assertThat(view()).isEqualTo(seen);
        assertThat(browser.texts("#log [data-step]"))
                .singleElement()
                .asString()
                .contains(MARKUP, "exit 3", "$TEST_PASSED");
        browser.assertNoMarkupTookEffect();

        browser.run("getSelection().removeAllRanges(); document.querySelector('#log .log-start').click()");
        browser.awaitText("#log .log-box", "line 1 ");
        Rig.until(() -> browser.run(
                        BOX + "box.scrollTop = box.scrollHeight; return box.textContent.includes('line 31000 ')")
                .asBoolean());
        Rig.until(() -> browser.run(BOX + "box.scrollTop = 0; return box.textContent.includes('line 1 ')")
                .asBoolean());

        assertThat(site.get(page + "/jobs/1/raw").body())
                .isEqualTo(Files.readString(dir.resolve("script")).replace("a-listed-value", "$TEST_PASSED")
                        + "Error: gave up\n");
        assertThat(site.get(page + "/jobs/2/raw").statusCode()).isEqualTo(404);
        assertThat(site.get(page + "/jobs/1/files/stdout?after=x").statusCode()).isEqualTo(400);
    }

    /** What is selected, and where it stands in the box. */
    private String view() {
        return browser.run(BOX + """
                const top = getSelection().getRangeAt(0).getBoundingClientRect().top - box.getBoundingClientRect().top;
                return Math.round(top) + ' ' + getSelection();
                """).asText();
    }

    private double below() {
        return browser.run(BOX + "return box.scrollHeight - box.scrollTop - box.clientHeight")
                .asDouble();
    }

    private void print(String text) throws IOException {
        Files.writeString(dir.resolve("script"), text, APPEND);
    }

    private static String item(String stage, String members) {
        return "{\"type\":\"item.%s\",\"item\":{\"id\":\"1\",\"type\":\"command_execution\",%s}}\n"
                .formatted(stage, members);
    }

    private static String lines(int from, int to) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(number -> "line " + number + " of what a talkative agent has to print\n")
                .collect(Collectors.joining());
    }
}
